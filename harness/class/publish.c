// Writes grades.csv, the feedback, the gradebook and the summary, and finds the marks that moved.
#include "class/publish.h"

#include "class/copies.h"
#include "class/feedback.h"
#include "class/store.h"
#include "class/table.h"
#include "grade/files.h"

#include <math.h>
#include <string.h>

typedef struct {
    const Classroom *classroom;
    Summary *summary;
    const Copies *copies;
    GString *grades;
    const json_t *old_marks; // each id to each chapter to the mark as text
    json_t *new_marks;
} Publishing;

static void append_note(GString *notes, const char *chapter, const char *note)
{
    enum { MOST_LETTERS = 300 }; // a compiler's complaint can run to pages
    g_autofree char *line = g_utf8_substring(note, 0, MIN(g_utf8_strlen(note, -1), MOST_LETTERS));
    g_string_append_printf(notes, "%s%s%s%s", notes->len > 0 ? "; " : "", chapter ? chapter : "",
                           chapter ? ": " : "", g_strdelimit(line, "\r\n", ' '));
}

static char *join_notes(const Student *student, const GArray *outcomes)
{
    GString *notes = g_string_new(student->lateness);
    for (guint i = 0; i < outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(outcomes, Outcome, i);
        for (guint j = 0; j < outcome->choice.notes->len; j++)
            append_note(notes, outcomes->len > 1 ? outcome->chapter->name : NULL,
                        outcome->choice.notes->pdata[j]);
    }
    for (guint i = 0; i < student->notes->len; i++)
        append_note(notes, NULL, student->notes->pdata[i]);
    return g_string_free(notes, FALSE);
}

static void record_mark(const Publishing *publishing, const Student *student,
                        const Outcome *outcome, json_t *marks)
{
    const char *chapter = outcome->chapter->name;
    GPtrArray *const *lists = publishing->summary->lists;
    g_autofree char *mark = mark_text(outcome->marks.earned);
    csv_append(publishing->grades, mark, ',');
    json_object_set_new(marks, chapter, json_string(mark));
    const char *old = store_text(json_object_get(publishing->old_marks, student->id), chapter);
    if (old != NULL && !g_str_equal(old, mark))
        g_ptr_array_add(lists[LIST_MOVED],
                        g_strdup_printf("%s, %s: from %s to %s", student->id, chapter,
                                        *old ? old : "no mark", *mark ? mark : "no mark"));
    if (!isnan(outcome->marks.earned))
        return;
    g_autoptr(GString) why = g_string_new(NULL);
    for (guint i = 0; i < outcome->choice.notes->len; i++)
        append_note(why, NULL, outcome->choice.notes->pdata[i]);
    g_ptr_array_add(lists[LIST_UNMARKED],
                    g_strdup_printf("%s, %s: %s", student->id, chapter, why->str));
}

static bool publish_student(const Publishing *publishing, Student *student, GError **error)
{
    const Classroom *classroom = publishing->classroom;
    g_autoptr(GArray) outcomes = outcomes_load(classroom, student);
    const Marks total = outcomes_total(classroom, outcomes);
    g_autofree Marks *chapter_marks = g_new(Marks, outcomes->len);
    json_t *marks = json_object();
    json_object_set_new(publishing->new_marks, student->id, marks);
    csv_append(publishing->grades, student->id, ',');
    csv_append(publishing->grades, student->name, ',');
    for (guint i = 0; i < outcomes->len; i++) {
        chapter_marks[i] = g_array_index(outcomes, Outcome, i).marks;
        record_mark(publishing, student, &g_array_index(outcomes, Outcome, i), marks);
    }
    if (classroom->gradebook != NULL)
        gradebook_enter(classroom->gradebook, student, chapter_marks, total);
    for (guint i = 0; i < student->notes->len; i++) // so far, all are about the gradebook
        g_ptr_array_add(publishing->summary->lists[LIST_WARNINGS],
                        g_strdup_printf("%s: %s", student->id, (char *)student->notes->pdata[i]));
    for (guint i = 0; i < outcomes->len; i++)
        copies_note(publishing->copies, student, &g_array_index(outcomes, Outcome, i));
    g_autofree char *total_text = mark_text(total.earned);
    g_autofree char *notes = join_notes(student, outcomes);
    csv_append(publishing->grades, total_text, ',');
    csv_append(publishing->grades, notes, '\n');
    summary_add(publishing->summary, student, outcomes, notes);
    return feedback_write(classroom, student, outcomes, error);
}

static void note_departures(const Publishing *publishing)
{
    const char *id = NULL;
    const json_t *marks = NULL;
    json_object_foreach ((json_t *)publishing->old_marks, id, marks) {
        if (json_object_get(publishing->new_marks, id) != NULL)
            continue;
        feedback_remove(publishing->classroom, id);
        g_ptr_array_add(publishing->summary->lists[LIST_MOVED],
                        g_strdup_printf("%s: was in the last run, and is not in this one", id));
    }
}

// The stubs, for a similarity checker to discount.
static bool write_base_code(const Classroom *classroom, GError **error)
{
    for (guint i = 0; i < classroom->chapters->len; i++) {
        const Chapter *chapter = classroom->chapters->pdata[i];
        for (size_t index = 0; chapter->files[index] != NULL; index++) {
            g_autofree char *stub = chapter_stub_path(chapter, index);
            g_autofree char *copy =
                classroom_path(classroom, "base/%s/%s", chapter->name, chapter->files[index]);
            if (!store_copy(stub, copy, error))
                return false;
        }
    }
    return true;
}

static bool write_gradebook(const Classroom *classroom, Summary *summary, GError **error)
{
    if (classroom->gradebook == NULL) {
        g_autoptr(GPtrArray) stale = files_list(classroom->out, "gradebook.*");
        if (stale->len > 0)
            g_ptr_array_add(summary->lists[LIST_WARNINGS],
                            g_strdup("The gradebook in this folder is from an earlier run: give "
                                     "--gradebook to bring it up to date."));
        return true;
    }
    g_autofree char *name = g_path_get_basename(classroom->options.gradebook);
    const char *ending = strrchr(name, '.');
    summary->gradebook = classroom_path(classroom, "gradebook%s", ending ? ending : ".csv");
    return gradebook_write(classroom->gradebook, summary->gradebook, error);
}

Summary *classroom_publish(const Classroom *classroom, GError **error)
{
    g_autofree char *marks_path = classroom_path(classroom, "work/marks.json");
    g_autoptr(json_t) old_marks = store_load_json(marks_path, NULL);
    g_autoptr(json_t) new_marks = json_pack("{s{}}", "marks");
    g_autoptr(Summary) summary = summary_create(classroom);
    g_autoptr(Copies) copies = copies_find(classroom);
    g_autoptr(GString) grades = g_string_new("id,name,");
    for (guint i = 0; i < classroom->chapters->len; i++)
        csv_append(grades, ((const Chapter *)classroom->chapters->pdata[i])->name, ',');
    g_string_append(grades, "total,notes\n");
    for (guint i = 0; i < classroom->warnings->len; i++)
        g_ptr_array_add(summary->lists[LIST_WARNINGS], g_strdup(classroom->warnings->pdata[i]));
    const Publishing publishing = {classroom,
                                   summary,
                                   copies,
                                   grades,
                                   json_object_get(old_marks, "marks"),
                                   json_object_get(new_marks, "marks")};
    for (guint i = 0; i < classroom->roster->len; i++)
        if (!publish_student(&publishing, classroom->roster->pdata[i], error))
            return NULL;
    note_departures(&publishing);
    copies_list(copies, summary->lists[LIST_COPIES]);
    if (!write_base_code(classroom, error) || !write_gradebook(classroom, summary, error))
        return NULL;
    g_autofree char *grades_path = classroom_path(classroom, "grades.csv");
    g_autofree char *page_path = classroom_path(classroom, "summary.html");
    g_autofree char *page = summary_page(summary);
    // The marks go last: until they do, a rerun still lists what moved.
    if (!store_bytes(grades_path, grades->str, -1, error) ||
        !store_bytes(page_path, page, -1, error) || !store_json(marks_path, new_marks, error))
        return NULL;
    return g_steal_pointer(&summary);
}
