// Brings each explained build error about with the real tools, so that a toolkit that words one
// differently shows up here.
#include "samples.h"

#include "report/advice.h"
#include "report/build_errors.h"

#include <glib/gstdio.h>
#include <string.h>

typedef struct {
    const char *pattern;
    const char *headline; // a part of it
    const char *code;     // the error is on its second line
    const char *options;  // for nvcc
} Mistake;

#define KERNEL "__global__ void k(int *p) {}\n"
#define LINK "-g --no-device-link caller.c"

static const Mistake mistakes[] = {
    {"stray-character", "looks like code", "\nconst char *s = “hi”;", "-ptx"},
    {"missing-include", "`mine.h`", "\n#include \"mine.h\"", "-ptx"},
    {"chevrons", "kernel launch", KERNEL "void f(int *p) { k<<1, 1>>(p); }", "-ptx"},
    {"chevrons", "kernel launch", KERNEL "void f(int *p) { k<<<1, 1>>(p); }", "-ptx"},
    {"no-launch-configuration", "ordinary function", KERNEL "void f() { k(0); }", "-ptx"},
    {"not-a-kernel", "not a kernel", "void h() {}\nvoid f() { h<<<1, 1>>>(); }", "-ptx"},
    {"launch-from-device", "from device", KERNEL "__global__ void f() { k<<<1, 1>>>(0); }", "-ptx"},
    {"kernel-as-member", "member", "struct S {\n__global__ void k() {} };", "-ptx"},
    {"kernel-returns-value", "return", "\n__global__ int k() { return 1; }", "-ptx"},
    {"host-call-from-device", "`h`", "int h(int);\n__global__ void k() { h(1); }", "-ptx"},
    {"device-call-from-host", "`d`", "__device__ void d() {}\nvoid f() { d(); }", "-c"},
    {"host-variable", "`g`", "int g;\n__global__ void k() { g = 1; }", "-ptx"},
    {"undefined-identifier", "`threadidx`", "\n__global__ void k(int *p) { *p = threadidx.x; }",
     "-ptx"},
    {"removed-call", "`__shfl_xor_sync` replaces",
     "\n__global__ void k(int *p) { *p = __shfl_xor(*p, 1); }", "-ptx -arch=sm_80"},
    {"removed-call", "`__ballot_sync` replaces",
     "\n__global__ void k(int *p) { *p = __ballot(*p); }", "-cubin -arch=sm_80"},
    {"removed-call", "`__any_sync` replaces", "\n__global__ void k(int *p) { *p = __any(*p); }",
     "-cubin -arch=sm_80"},
    {"removed-call", "objects replace", "\ntexture<float, 1> table;", "-ptx"},
    {"array-size", "size", "\n__global__ void k(int n) { __shared__ int t[n]; }", "-ptx"},
    {"shared-initializer", "initial", "\n__global__ void k() { __shared__ int s = 0; }", "-ptx"},
    {"too-much-shared", "`big`",
     "__global__ void small() { __shared__ volatile int s; s = 1; } __global__ void big(int i) {\n"
     "__shared__ volatile int t[20000]; t[i] = 1; }",
     "-cubin"},
    {"too-much-constant", "constant",
     "// __constant__\n__constant__ int c[20000];\n__global__ void k(int *p) { *p = c[*p]; }",
     "-cubin"},
    {"contract-mismatch", "differs", "extern \"C\" int f(int);\nextern \"C\" int f(long) {}",
     "-ptx"},
    {"contract-mismatch", "`contract`", "// contract(n) {\nint contract(int n) { return n; }",
     LINK},
    {"read-only", "cannot be changed", "\nvoid f(const int *p) { *p = 1; }", "-ptx"},
    {"void-pointer", "`void *`", "\nint *p = malloc(4);", "-ptx"},
    {"arguments", "arguments", KERNEL "void f() { k<<<1, 1>>>(); }", "-ptx"},
    {"semicolon", "semicolon", "void f(int *p) { *p = 1\nreturn; }", "-ptx"},
    {"brace", "never closed", "\nvoid f() {\n", "-ptx"},
    {"own-main", "`main`", "extern \"C\" int contract(int) { return 0; }\nint main() {}", LINK},
    {"duplicate-symbol", "`f`", "void f() {}\nvoid f() {}", "-ptx"},
    {"no-main", "no `main`", NULL, "--no-device-link"},
    {"undefined-device-function", "`scale`",
     "\nnamespace image { __device__ void scale(int); }\n__global__ void k() { image::scale(1); }",
     "-cubin"},
    {"undefined-function", "`helper`",
     "int helper(int);\nextern \"C\" int contract(int n) { return helper(n); }", LINK},
};

static void write_file(const char *folder, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

static void remove_folder(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = g_dir_read_name(listing); name; name = g_dir_read_name(listing)) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_unlink(path);
    }
    g_rmdir(folder);
}

static char *build_output(const char *code, const char *options)
{
    g_autofree char *folder = g_dir_make_tmp("workbook-errors-XXXXXX", NULL);
    write_file(folder, "mine.cu", code);
    write_file(folder, "caller.c", "int contract(int);\nint main(void) { return contract(0); }\n");

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) words = g_strsplit(options, " ", -1);
    g_strv_builder_add_many(builder, NVCC_PROGRAM, "mine.cu", NULL);
    if (*HOST_COMPILER)
        g_strv_builder_add_many(builder, "-ccbin", HOST_COMPILER, NULL);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE);

    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    assert_true(g_spawn_sync(folder, argv, environment, 0, NULL, NULL, &out, &err, NULL, NULL));
    remove_folder(folder);
    return g_strconcat(out, err, NULL);
}

// The findings are in a result, which the caller destroys.
static Result *explain(const char *output, const char *code)
{
    Result *result = result_create(NULL, NULL, "none", 0);
    result_add_source(result, "mine.cu", "/somewhere/else.cu", code);
    findings_from_build_output(output, result->sources, result->findings);
    assert_true(result->findings->len > 0);
    return result;
}

static void a_mistake_is_explained(void **state)
{
    const Mistake *mistake = *state;
    const char *code = mistake->code ? mistake->code : "";
    g_autofree char *output = build_output(code, mistake->options);
    g_autoptr(Result) result = explain(output, code);
    const Finding *finding = result->findings->pdata[0];
    if (g_strcmp0(finding->pattern, mistake->pattern) != 0)
        fail_msg("\"%s\" is not the meaning of:\n%s", finding->message, output);
    assert_contains(finding->message, mistake->headline);
    assert_contains(finding->next, "?");
    g_autofree char *first_line =
        g_strndup(finding->tool_output, strcspn(finding->tool_output, "\n"));
    assert_contains(output, first_line);
    if (mistake->code) {
        assert_string_equal(finding->sites[0].file, "mine.cu");
        assert_int_equal(finding->sites[0].line, 2);
    }
}

static void every_explanation_has_a_mistake_here(void **state G_GNUC_UNUSED)
{
    for (const BuildError *known = build_errors; known->pattern; known++) {
        bool is_tried = false;
        for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++)
            is_tried |= g_str_equal(mistakes[i].pattern, known->pattern);
        if (!is_tried)
            fail_msg("nothing brings about %s", known->pattern);
    }
}

static void warnings_are_skipped_and_effects_folded(void **state G_GNUC_UNUSED)
{
    g_autoptr(Result) result = explain("mine.cu(1): warning #177-D: variable \"error\" is unused\n"
                                       "mine.cu(3): error: identifier \"n\" is undefined\n"
                                       "mine.cu(3): error: expected a \")\"\n"
                                       "mine.cu(4): error: identifier \"n\" is undefined\n"
                                       "mine.cu(5): error: expected an expression\n"
                                       "mine.cu(6): error: something quite new\n",
                                       "");
    assert_int_equal(result->findings->len, 2);
    const Finding *first = result->findings->pdata[0];
    const Finding *second = result->findings->pdata[1];
    assert_int_equal(first->sites[0].line, 3);
    assert_int_equal(first->folded, 3);
    assert_contains(second->message, "something quite new");
}

// CUDA 12 still has these.
static void a_removed_name_gets_its_successor(void **state G_GNUC_UNUSED)
{
    g_autoptr(Result) result =
        explain("mine.cu(1): error: identifier \"cudaThreadSynchronize\" is undefined\n"
                "mine.cu(2): error: identifier \"cudaThreadExit\" is undefined\n"
                "mine.cu(3): error: class \"cudaDeviceProp\" has no member \"clockRate\"\n",
                "");
    const char *const successors[] = {"`cudaDeviceSynchronize`", "`cudaDeviceReset`",
                                      "`cudaDeviceGetAttribute`"};
    assert_int_equal(result->findings->len, G_N_ELEMENTS(successors));
    for (guint i = 0; i < result->findings->len; i++)
        assert_contains(((const Finding *)result->findings->pdata[i])->message, successors[i]);
}

static void an_error_in_a_header_blames_the_line_that_led_there(void **state G_GNUC_UNUSED)
{
    static const char code[] = "\n"
                               "#line 1 \"library.h\"\n"
                               "template <class T> void use(T t) { t.missing(); }\n"
                               "#line 5 \"mine.cu\"\n"
                               "void f() { use(1); }\n";
    g_autofree char *output = build_output(code, "-ptx");
    g_autoptr(Result) result = explain(output, code);
    const Finding *finding = result->findings->pdata[0];
    assert_int_equal(finding->sites[0].line, 5);
}

static void output_with_no_known_form_is_passed_on_whole(void **state G_GNUC_UNUSED)
{
    g_autoptr(Result) result = explain("Killed\n", "");
    const Finding *finding = result->findings->pdata[0];
    assert_string_equal(finding->tool_output, "Killed\n");
    assert_int_equal(finding->site_count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_explanation_has_a_mistake_here),
        cmocka_unit_test(warnings_are_skipped_and_effects_folded),
        cmocka_unit_test(a_removed_name_gets_its_successor),
        cmocka_unit_test(an_error_in_a_header_blames_the_line_that_led_there),
        cmocka_unit_test(output_with_no_known_form_is_passed_on_whole),
    };
    struct CMUnitTest real_errors[G_N_ELEMENTS(mistakes)];
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++)
        real_errors[i] = (struct CMUnitTest){.name = mistakes[i].pattern,
                                             .test_func = a_mistake_is_explained,
                                             .initial_state = (void *)&mistakes[i]};
    return cmocka_run_group_tests(tests, NULL, NULL) +
           cmocka_run_group_tests(real_errors, NULL, NULL);
}
