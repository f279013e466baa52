// Grades the sample submissions in one folder against its labels.tsv, and with --solutions also
// the exercise's solutions and its stub. The folder is named after its exercise.
#include "base/files.h"
#include "base/source.h"
#include "course/exercises.h"
#include "grade/grade.h"
#include "grade/run/gpu.h"
#include "report/text.h"

#include <string.h>

enum { EXIT_SKIPPED = 77, LEADING_FINDINGS = 3 };
enum { FILE_NAME, VERDICT, KINDS, LINES, BACKEND, COLUMNS };

typedef struct {
    GradeRequest request;
    int seeds;
    unsigned agreed;
    unsigned disagreed;
} Check;

static bool is_among(const char *word, const char *choices)
{
    g_auto(GStrv) words = g_strsplit(choices, "|", -1);
    return strcmp(choices, "-") == 0 || g_strv_contains((const char *const *)words, word);
}

static bool agrees(const Result *result, const char *const *label)
{
    if (strcmp(verdict_name(result->verdict), label[VERDICT]) != 0)
        return false;
    if ((result->score == result->max_score) != (result->verdict == VERDICT_PASS))
        return false;
    for (guint i = 0; i < MIN(result->findings->len, LEADING_FINDINGS); i++) {
        const Finding *finding = result->findings->pdata[i];
        g_autofree char *line = g_strdup_printf("%u", finding->sites[0].line);
        if (is_among(finding_kind_name(finding->kind), label[KINDS]) &&
            (finding->kind == FINDING_WRONG_OUTPUT || is_among(line, label[LINES])))
            return true;
    }
    return strcmp(label[KINDS], "-") == 0;
}

static void check_one(Check *check, GradeRequest request, const char *const *label)
{
    const int64_t start = g_get_monotonic_time();
    request.has_seed = true;
    for (request.seed = 1; request.seed <= (uint64_t)check->seeds; request.seed++) {
        g_autoptr(Result) result = grade(&request);
        if (!agrees(result, label)) {
            g_autofree char *text = result_to_text(result, text_style_for(stdout));
            printf("DISAGREES: %s, seed %u: expected %s, %s on line %s\n%s\n", label[FILE_NAME],
                   (unsigned)request.seed, label[VERDICT], label[KINDS], label[LINES], text);
            check->disagreed++;
            return;
        }
    }
    printf("ok: %s is %s (%.1f s)\n", label[FILE_NAME], label[VERDICT],
           (double)(g_get_monotonic_time() - start) / G_TIME_SPAN_SECOND);
    check->agreed++;
}

static void check_solutions(Check *check)
{
    GradeRequest request = check->request;
    const Exercise *exercise = request.exercise;
    request.solution = SOLUTION_TEXTBOOK;
    check_one(check, request, (const char *[]){"textbook", "pass", "-", "-"});
    request.solution = SOLUTION_TUNED;
    check_one(check, request, (const char *[]){"tuned", "pass", "-", "-"});

    g_autoptr(GPtrArray) stubs = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; exercise->files[i] != NULL; i++)
        g_ptr_array_add(stubs, exercise_stub_path(exercise, i));
    request.paths = (const char *const *)stubs->pdata;
    // A stub with nothing left to write has bugs to find.
    g_autofree char *stub = source_read(stubs->pdata[0], NULL);
    const bool is_blank = stub != NULL && strstr(stub, "cudaErrorNotYetImplemented") != NULL;
    check_one(check, request, (const char *[]){"stub", is_blank ? "todo" : "fail", "-", "-"});
}

// A sample is a lone file or a folder of files. The textbook solution supplies the others.
static void check_sample(Check *check, const char *folder, const char *const *label)
{
    GradeRequest request = check->request;
    g_autofree char *sample = g_build_filename(folder, label[FILE_NAME], NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    const bool is_folder = g_file_test(sample, G_FILE_TEST_IS_DIR);
    for (char **name = request.exercise->files; *name != NULL; name++) {
        g_autofree char *path = g_build_filename(sample, is_folder ? *name : NULL, NULL);
        const bool is_given = is_folder ? g_file_test(path, G_FILE_TEST_EXISTS) : paths->len == 0;
        g_ptr_array_add(paths, is_given ? g_steal_pointer(&path) : NULL);
    }
    request.paths = (const char *const *)paths->pdata;
    request.solution = SOLUTION_TEXTBOOK;
    check_one(check, request, label);
}

static void check_samples(Check *check, const char *folder, const char *only)
{
    g_autofree char *path = g_build_filename(folder, "labels.tsv", NULL);
    g_autofree char *table = source_read(path, NULL);
    g_auto(GStrv) rows = g_strsplit(table != NULL ? table : "", "\n", -1);
    const char *backend = check->request.policy.backend == BACKEND_GPU ? "gpu" : "sim";
    g_autoptr(GPtrArray) entries = files_list(folder, "*_*");
    unsigned labelled = 0;
    for (guint row = 1; row < g_strv_length(rows); row++) {
        g_auto(GStrv) label = g_strsplit(rows[row], "\t", -1);
        if (g_strv_length(label) < COLUMNS)
            continue;
        labelled++;
        if ((g_str_equal(label[BACKEND], "any") || g_str_equal(label[BACKEND], backend)) &&
            g_pattern_match_simple(only, label[FILE_NAME]))
            check_sample(check, folder, (const char *const *)label);
    }
    if (labelled == 0 || labelled != entries->len) {
        printf("DISAGREES: %s has %u samples and %u labels\n", folder, entries->len, labelled);
        check->disagreed++;
    }
}

int main(int argc, char **argv)
{
    Check check = {.request.policy = policy_default(), .seeds = 1};
    gboolean on_gpu = FALSE;
    gboolean with_solutions = FALSE;
    g_autofree char *only = NULL;
    const GOptionEntry entries[] = {
        {"gpu", 0, 0, G_OPTION_ARG_NONE, &on_gpu, "Use the gpu back end", NULL},
        {"solutions", 0, 0, G_OPTION_ARG_NONE, &with_solutions, "Also solutions and the stub",
         NULL},
        {"seeds", 0, 0, G_OPTION_ARG_INT, &check.seeds, "Grade each with N seeds", "N"},
        {"only", 0, 0, G_OPTION_ARG_STRING, &only, "Only the samples that match", "PATTERN"},
        {0},
    };
    g_autoptr(GOptionContext) parser = g_option_context_new("FOLDER");
    g_option_context_add_main_entries(parser, entries, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Workspace) workspace = g_option_context_parse(parser, &argc, &argv, &error)
                                         ? workspace_open(WORKBOOK_PROGRAM, &error)
                                         : NULL;
    g_autoptr(GPtrArray) exercises = workspace != NULL ? exercises_load(workspace) : NULL;
    check.request.exercise =
        exercises != NULL && argc == 2 ? exercises_find(exercises, argv[1]) : NULL;
    if (check.request.exercise == NULL) {
        fprintf(stderr, "%s\n", error != NULL ? error->message : "give one chapter's folder");
        return EXIT_FAILURE;
    }
    if (on_gpu ? !gpu_find(workspace).works : !WORKBOOK_SIMULATOR) {
        printf("skipped: no %s\n", on_gpu ? "GPU" : "simulator");
        return EXIT_SKIPPED;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    check.request.workspace = workspace;
    check.request.policy.backend = on_gpu ? BACKEND_GPU : BACKEND_SIM;
    if (with_solutions)
        check_solutions(&check);
    check_samples(&check, argv[1], only != NULL ? only : "*");
    printf("%u of %u graded as labelled\n", check.agreed, check.agreed + check.disagreed);
    return check.disagreed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
