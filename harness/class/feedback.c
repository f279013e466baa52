// Writes one student's feedback. Nothing in it names another student.
#include "class/feedback.h"

#include "class/store.h"
#include "class/table.h"
#include "grade/files.h"
#include "report/html.h"
#include "report/json.h"

#include <math.h>

// One folder for each chapter, with one for each student: what JPlag and `moss -d` take.
static char *sources_folder(const Classroom *classroom, const Chapter *chapter, const char *id)
{
    g_autofree char *name = store_safe_name(id);
    return classroom_path(classroom, "sources/%s/%s", chapter->name, name);
}

static void append_element(GString *page, const char *open, const char *text, const char *close)
{
    g_string_append(page, open);
    html_append_text(page, text);
    g_string_append(page, close);
}

static void append_marks(GString *page, const char *label, Marks marks)
{
    g_autofree char *earned = mark_text(marks.earned);
    append_element(page, "<tr><th>", label, "</th><td>");
    if (isnan(marks.earned))
        g_string_append(page, "no mark yet: your instructor decides");
    else
        g_string_append_printf(page, "%s of %g", earned, marks.out_of);
    g_string_append(page, "</td><td>");
}

static void append_record(GString *page, const Classroom *classroom, const Student *student,
                          const Outcome *outcome)
{
    g_autofree char *folder = sources_folder(classroom, outcome->chapter, student->id);
    g_autofree char *as_graded = outcome_replay(classroom, outcome, folder);
    g_autofree char *at_home = outcome_replay(classroom, outcome, NULL);
    append_element(page, "<h3>Replay</h3>\n<p>Your instructor replays this with:</p>\n<pre>",
                   as_graded, "</pre>\n");
    append_element(page, "<p>You do, with these files in your workbook, with:</p>\n<pre>", at_home,
                   "</pre>\n");
    for (guint i = 0; i < outcome->choice.files->len; i++) {
        const Candidate *file = outcome->choice.files->pdata[i];
        if (file == NULL)
            continue;
        append_element(page, "<p class=\"dim\">", file->path, ": SHA-256 ");
        append_element(page, "<code>", file->hash_as_sent, "</code></p>\n");
    }
}

static char *make_page(const Classroom *classroom, const Student *student, const GArray *outcomes)
{
    GString *page = g_string_new(NULL);
    g_autofree char *title =
        *student->name != '\0' && !g_str_equal(student->name, student->id)
            ? g_strdup_printf("Feedback for %s (%s)", student->name, student->id)
            : g_strdup_printf("Feedback for %s", student->id);
    html_begin_page(page, title);
    g_string_append(page, "<table>\n");
    for (guint i = 0; i < outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(outcomes, Outcome, i);
        append_marks(page, outcome->chapter->name, outcome->marks);
        for (guint j = 0; j < outcome->choice.notes->len; j++)
            append_element(page, "<div>", outcome->choice.notes->pdata[j], "</div>");
        g_string_append(page, "</td></tr>\n");
    }
    append_marks(page, "Total", outcomes_total(classroom, outcomes));
    append_element(page, "", student->lateness ? student->lateness : "", "</td></tr>\n</table>\n");
    for (guint i = 0; i < outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(outcomes, Outcome, i);
        if (outcome->result == NULL)
            continue;
        g_string_append(page, "<hr>\n");
        html_append_result(page, outcome->result);
        append_record(page, classroom, student, outcome);
    }
    const Workspace *workspace = classroom->options.workspace;
    append_element(page, "<p class=\"dim\">Graded by workbook ", workspace->version, "");
    append_element(page, " with CUDA ", workspace->toolchain.cuda_version, ".</p>\n");
    html_end_page(page);
    return g_string_free(page, FALSE);
}

static json_t *chapter_json(const Classroom *classroom, const Student *student,
                            const Outcome *outcome, const char *fingerprint)
{
    json_t *notes = json_array();
    for (guint i = 0; i < outcome->choice.notes->len; i++)
        json_array_append_new(notes, json_string(outcome->choice.notes->pdata[i]));
    json_t *files = json_array();
    for (guint i = 0; i < outcome->choice.files->len; i++) {
        const Candidate *file = outcome->choice.files->pdata[i];
        if (file != NULL)
            json_array_append_new(files, json_pack("{ss ss ss ss}", "name", file->file, "from",
                                                   file->path, "sha256", file->hash_as_sent,
                                                   "sha256_cleaned", file->hash));
    }
    g_autofree char *folder = sources_folder(classroom, outcome->chapter, student->id);
    g_autofree char *replay = outcome->job ? outcome_replay(classroom, outcome, folder) : NULL;
    g_autofree char *valid_replay = replay != NULL ? g_utf8_make_valid(replay, -1) : NULL;
    // json_real gives NULL for NAN, which "o?" makes null.
    return json_pack("{ss so? sf so so ss ss? so?}", "chapter", outcome->chapter->name, "mark",
                     json_real(outcome->marks.earned), "out_of", outcome->marks.out_of, "notes",
                     notes, "files", files, "fingerprint", fingerprint, "replay", valid_replay,
                     "result", outcome->result != NULL ? result_to_json(outcome->result) : NULL);
}

static json_t *make_json(const Classroom *classroom, const Student *student, const GArray *outcomes)
{
    json_t *chapters = json_array();
    for (guint i = 0; i < outcomes->len; i++)
        json_array_append_new(chapters,
                              chapter_json(classroom, student, &g_array_index(outcomes, Outcome, i),
                                           classroom->fingerprints->pdata[i]));
    const Workspace *workspace = classroom->options.workspace;
    const Marks total = outcomes_total(classroom, outcomes);
    return json_pack("{ss ss sb so? sf sI ss ss so}", "id", student->id, "name", student->name,
                     "late", student->lateness != NULL, "total", json_real(total.earned), "out_of",
                     total.out_of, "seed", (json_int_t)classroom->rules.seed, "workbook",
                     workspace->version, "cuda", workspace->toolchain.cuda_version, "chapters",
                     chapters);
}

static char *feedback_path(const Classroom *classroom, const char *id, const char *ending)
{
    g_autofree char *name = store_safe_name(id);
    return classroom_path(classroom, "feedback/%s.%s", name, ending);
}

bool feedback_write(const Classroom *classroom, const Student *student, const GArray *outcomes,
                    GError **error)
{
    for (guint i = 0; i < outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(outcomes, Outcome, i);
        g_autofree char *folder = sources_folder(classroom, outcome->chapter, student->id);
        files_remove(folder);
        if (outcome->job != NULL && !outcome_copy_files(classroom, outcome, folder, error))
            return false;
    }
    g_autofree char *page = make_page(classroom, student, outcomes);
    g_autofree char *page_path = feedback_path(classroom, student->id, "html");
    g_autoptr(json_t) json = make_json(classroom, student, outcomes);
    g_autofree char *json_path = feedback_path(classroom, student->id, "json");
    return store_bytes(page_path, page, -1, error) && store_json(json_path, json, error);
}

void feedback_remove(const Classroom *classroom, const char *id)
{
    g_autofree char *page = feedback_path(classroom, id, "html");
    g_autofree char *json = feedback_path(classroom, id, "json");
    files_remove(page);
    files_remove(json);
    for (guint i = 0; i < classroom->chapters->len; i++) {
        g_autofree char *folder = sources_folder(classroom, classroom->chapters->pdata[i], id);
        files_remove(folder);
    }
}
