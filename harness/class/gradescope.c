// Makes the autograder bundle, and turns outcomes into Gradescope's results.json.
#include "class/gradescope.h"

#include "class/handout.h"
#include "class/solo.h"
#include "class/store.h"
#include "class/walk.h"
#include "report/text.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

bool gradescope_bundle(const Workspace *workspace, const Course *course, const GPtrArray *chapters,
                       const char *zip_path, GError **error)
{
    Scratch *scratch = scratch_create(error);
    if (scratch == NULL)
        return false;
    const char *root = scratch->path;
    g_autofree char *workbook = g_build_filename(root, "workbook", NULL);
    g_autofree char *version = g_build_filename(root, "cuda-version", NULL);
    const bool made =
        handout_stage(workspace, course, chapters, workbook, error) &&
        handout_template(workspace, "setup.sh", root, "setup.sh", error) &&
        handout_template(workspace, "run_autograder", root, "run_autograder", error) &&
        store_bytes(version, workspace->toolchain.cuda_version, -1, error) &&
        zip_folder(root, zip_path, error);
    scratch_destroy(scratch);
    return made;
}

static json_t *test_json(const Classroom *classroom, const Outcome *outcome)
{
    enum { COLUMNS = 100 };
    g_autoptr(GString) output = g_string_new(NULL);
    const bool has_mark = !isnan(outcome->marks.earned);
    if (!has_mark)
        g_string_append(output, "This has no mark, which is not a zero. Mend what is named below "
                                "and submit again, or tell your instructor.\n");
    for (guint i = 0; i < outcome->choice.notes->len; i++)
        g_string_append_printf(output, "%s\n", (char *)outcome->choice.notes->pdata[i]);
    if (outcome->result != NULL) {
        g_autofree char *report = result_to_text(outcome->result, (TextStyle){false, COLUMNS});
        g_autofree char *replay = outcome_replay(classroom, outcome, NULL);
        g_string_append_printf(output, "%s\nReplay it with: %s\n", report, replay);
    }
    const double weight = course_chapter_weight(classroom->options.course, outcome->chapter);
    const bool passed = outcome->result != NULL && outcome->result->verdict == VERDICT_PASS;
    // json_real gives NULL for NAN, which "o*" leaves out.
    return json_pack("{ss so* sf ss ss ss ss}", "name", outcome->chapter->name, "score",
                     json_real(weight * outcome->marks.earned), "max_score",
                     weight * outcome->marks.out_of, "status", passed ? "passed" : "failed",
                     "output", output->str, "output_format", "text", "visibility", "visible");
}

bool gradescope_run(const Workspace *workspace, const Course *course, const GPtrArray *chapters,
                    const char *root, GError **error)
{
    const gint64 start = g_get_monotonic_time();
    g_autofree char *submission = g_build_filename(root, "submission", NULL);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < chapters->len; i++)
        g_string_append_printf(list, "%s,", ((const Chapter *)chapters->pdata[i])->name);
    // One at a time: nvcc alone can take most of the container's memory.
    const ClassOptions options = {workspace,
                                  course,
                                  chapters,
                                  submission,
                                  .chapter_list = list->str,
                                  .backend = BACKEND_SIM,
                                  .at_once = 1};
    g_auto(Solo) solo = {0};
    // Only root can keep a student from the results without bubblewrap.
    if (!solo_grade(&solo, options, geteuid() == 0 ? ISOLATION_OTHER_USER : ISOLATION_BUBBLEWRAP,
                    error))
        return false;
    json_t *tests = json_array();
    double score = 0;
    bool is_whole = true;
    for (guint i = 0; i < solo.outcomes->len; i++) {
        json_t *test = test_json(solo.classroom, &g_array_index(solo.outcomes, Outcome, i));
        score += json_number_value(json_object_get(test, "score"));
        is_whole &= json_object_get(test, "score") != NULL;
        json_array_append_new(tests, test);
    }
    g_autoptr(json_t) results =
        json_pack("{sf sI ss ss so s{sb sI ss ss}}", "score", score, "execution_time",
                  (json_int_t)((g_get_monotonic_time() - start) / G_USEC_PER_SEC), "output",
                  is_whole ? "" : "A chapter could not be judged, so this score is not final.",
                  "output_format", "text", "tests", tests, "extra_data", "needs_review", !is_whole,
                  "seed", (json_int_t)solo.classroom->rules.seed, "workbook", workspace->version,
                  "cuda", workspace->toolchain.cuda_version);
    g_autofree char *path = g_build_filename(root, "results/results.json", NULL);
    char *text = json_dumps(results, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
    const bool stored = store_bytes(path, text, -1, error);
    free(text);
    return stored;
}
