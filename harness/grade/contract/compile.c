// Runs the C compiler on an exercise's cases or call, and keeps what it makes.
#include "grade/contract/compile.h"

#include "base/cache.h"
#include "base/process.h"
#include "build/build_fault.h"

enum { MOST_MILLISECONDS = 120 * 1000 };

static char **command_for(const Workspace *workspace, const Exercise *exercise, const char *path,
                          Product product)
{
    const Toolchain *toolchain = &workspace->toolchain;
    g_autofree char *common = g_build_filename(workspace->share, "common/grading", NULL);
    g_autofree char *drivers = g_build_filename(workspace->share, "common", NULL);
    g_autofree char *stubs = g_build_filename(exercise->grading_folder, "stub", NULL);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    // An oracle works through hundreds of megabytes for a GPU's trials. The released headers come
    // first: those in the chapter's folder are the student's to edit.
    g_strv_builder_add_many(command, toolchain->c_compiler, "-std=c11", "-D_GNU_SOURCE", "-O3",
                            path != NULL ? "-g" : "-g0", "-fPIC", "-I", common, "-I", stubs, "-I",
                            exercise->folder, "-iquote", drivers, NULL);
    for (char **folder = toolchain->cuda_includes; *folder != NULL; folder++)
        g_strv_builder_add_many(command, "-isystem", *folder, NULL);
    g_strv_builder_addv(command, (const char **)toolchain->cases_flags);
    // Each of these slips would make an oracle wrong, and C only warns of them.
    if (!exercise->settings->is_of_1_0)
        g_strv_builder_add_many(command, "-Werror=implicit-function-declaration",
                                "-Werror=incompatible-pointer-types", "-Werror=int-conversion",
                                "-Werror=return-type", NULL);
    if (path != NULL)
        g_strv_builder_add_many(command, "-include", path, NULL);
    if (product == PRODUCT_MODULE)
        g_strv_builder_add_many(command, "-shared", "-o", "cases.so", "end.c", "-lm", NULL);
    else
        g_strv_builder_add_many(command, "-fno-sanitize=all", "-c", "-o", "call.o", "end.c", NULL);
    return g_strv_builder_end(command);
}

static bool run_compiler(char **command, const char *path, const char *text, const Scratch *scratch,
                         GError **error)
{
    g_autofree char *source = g_build_filename(scratch->path, "end.c", NULL);
    // The compiler then blames the author's file for a table that is not there.
    g_autofree char *shown = g_strescape(path != NULL ? path : "the call of the contract", NULL);
    g_autofree char *marked = g_strdup_printf("#line 1 \"%s\"\n%s", shown, text);
    if (!g_file_set_contents(source, marked, -1, error))
        return false;
    const ProcessSpec spec = {.argv = (const char *const *)command, .folder = scratch->path};
    const ProcessEnd end = process_run(&spec, MOST_MILLISECONDS);
    g_autofree char *output = end.output;
    g_autofree char *fault = end.exit_code != 0 ? build_fault_in(output, shown) : NULL;
    if (fault != NULL)
        g_set_error(error, WORKBOOK_ERROR, 0, "the grading data did not compile: %s", fault);
    return fault == NULL;
}

char *contract_compile(const Workspace *workspace, const Exercise *exercise, const char *path,
                       const char *text, Product product, const Scratch *scratch, GError **error)
{
    if (path != NULL && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_set_error(error, WORKBOOK_ERROR, 0, "the grading data is broken: %s is missing", path);
        return NULL;
    }
    g_autofree char *made =
        g_build_filename(scratch->path, product == PRODUCT_MODULE ? "cases.so" : "call.o", NULL);
    g_auto(GStrv) command = command_for(workspace, exercise, path, product);
    g_autofree char *words = g_strjoinv("\n", command);
    g_autofree char *fingerprint = exercise_fingerprint(workspace, exercise);
    g_autofree char *key = cache_key(words, fingerprint, text, NULL);

    g_autoptr(GBytes) kept = cache_read(workspace, key);
    if (kept != NULL)
        return g_file_set_contents_full(made, g_bytes_get_data(kept, NULL),
                                        (gssize)g_bytes_get_size(kept), 0, 0644, error)
                   ? g_steal_pointer(&made)
                   : NULL;
    g_autofree char *bytes = NULL;
    gsize length = 0;
    if (!run_compiler(command, path, text, scratch, error) ||
        !g_file_get_contents(made, &bytes, &length, error))
        return NULL;
    cache_write(workspace, key, bytes, length);
    return g_steal_pointer(&made);
}
