// Decides, cell by cell, between this run's mark and what the export holds.
#include "class/sheets/ledger.h"

#include "base/store.h"

#include <math.h>

bool ledger_open(Ledger *ledger, const char *path, bool overwrites, GError **error)
{
    *ledger = (Ledger){
        path, g_file_test(path, G_FILE_TEST_EXISTS) ? store_load_json(path, error) : json_object(),
        overwrites, g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free)};
    return ledger->json != NULL;
}

bool ledger_save(const Ledger *ledger, GError **error)
{
    return store_json(ledger->path, ledger->json, error);
}

void ledger_clear(Ledger *ledger)
{
    json_decref(ledger->json);
    g_clear_pointer(&ledger->changed, g_ptr_array_unref);
    g_clear_pointer(&ledger->refilled, g_ptr_array_unref);
}

// False if either is NAN.
static bool is_same(double left, double right)
{
    return fabs(left - right) < 0.006;
}

// A cell's record has "marks", those that were written, with the latest last; "found_in", the
// exports that held one; "overrides", those of the last run; and "overruled", what the cell held
// when they were first seen.
static json_t *record_of(Ledger *ledger, const Cell *cell)
{
    json_t *rows = store_object(store_object(ledger->json, "columns"), cell->column);
    json_t *record = store_object(rows, cell->row);
    if (json_object_get(record, "marks") != NULL)
        return record;
    // Release 1.0 kept no ledger, and marks may have been copied in from grades.csv.
    json_object_set_new(record, "marks",
                        isnan(cell->last_mark) ? json_array() : json_pack("[f]", cell->last_mark));
    if (is_same(cell->mark, cell->last_mark))
        json_object_set_new(record, "overrides", json_string(cell->overrides));
    return record;
}

// An export that holds a run's mark shows that it was imported, over the earlier ones. If one of
// those comes back in a new export, it was entered by hand.
static bool was_written(json_t *record, const Cell *cell)
{
    json_t *marks = json_object_get(record, "marks");
    if (json_object_get(json_object_get(record, "found_in"), cell->export) != NULL)
        return true;
    for (size_t i = 0; i < json_array_size(marks); i++) {
        if (!is_same(json_number_value(json_array_get(marks, i)), cell->old_mark))
            continue;
        for (size_t earlier = 0; earlier < i; earlier++)
            json_array_remove(marks, 0);
        json_object_set_new(store_object(record, "found_in"), cell->export, json_true());
        return true;
    }
    return false;
}

// Of an override and a mark entered by hand, the later decision stands.
static bool is_overruled(json_t *record, const Cell *cell)
{
    if (g_strcmp0(store_text(record, "overrides"), cell->overrides) != 0) {
        json_object_set_new(record, "overrides", json_string(cell->overrides));
        json_object_set_new(record, "overruled", json_string(cell->old));
    }
    return *cell->overrides != '\0' && g_strcmp0(store_text(record, "overruled"), cell->old) == 0;
}

// Blackboard and Moodle put words in a cell that has no mark.
static bool is_empty(const char *text)
{
    return g_regex_match_simple("^(-?|Needs (Grading|Marking)|In Progress)$", text,
                                G_REGEX_CASELESS, 0);
}

static void list_change(Ledger *ledger, const Cell *cell, double latest)
{
    g_autoptr(GString) line = g_string_new(cell->row);
    if (!g_str_equal(cell->row, cell->student->id))
        g_string_append_printf(line, " (%s)", cell->student->name);
    g_string_append_printf(line, ", %s: from %s to %.2f", cell->column,
                           is_empty(cell->old) ? "empty" : cell->old, cell->mark);
    if (is_empty(cell->old) && !isnan(latest) && !is_same(latest, cell->mark))
        g_string_append_printf(line, "; the last run gave %.2f", latest);
    const bool is_refill = is_empty(cell->old) && is_same(latest, cell->mark);
    g_ptr_array_add(is_refill ? ledger->refilled : ledger->changed, g_strdup(line->str));
}

bool ledger_admits(Ledger *ledger, const Cell *cell)
{
    Student *student = cell->student;
    json_t *record = record_of(ledger, cell);
    if (isnan(cell->mark) || g_ascii_strcasecmp(cell->old, "EX") == 0) {
        if (*cell->old != '\0')
            student_add_note(student, "the gradebook keeps its \"%s\"", cell->old);
        return false;
    }
    json_t *marks = json_object_get(record, "marks");
    const bool overruled = is_overruled(record, cell);
    const bool is_ours = was_written(record, cell);
    if (is_same(cell->old_mark, cell->mark))
        return false;
    // Work that went another way than the upload is no reason for a 0.
    const bool is_unseen = student->is_absent && *cell->overrides == '\0';
    const bool overwrites = ledger->overwrites && !cell->is_bystander;
    const bool is_free = is_unseen ? *cell->old == '\0' || g_str_equal(cell->old, "-")
                                   : is_empty(cell->old) || overruled || overwrites;
    if (!is_ours && !is_free) {
        student_add_note(student,
                         "the gradebook keeps its \"%s\" in %s, which was entered by hand; this "
                         "run gives %.2f",
                         cell->old, cell->column, cell->mark);
        return false;
    }
    const size_t count = json_array_size(marks);
    const double latest = count > 0 ? json_number_value(json_array_get(marks, count - 1)) : NAN;
    list_change(ledger, cell, latest);
    if (!is_same(latest, cell->mark))
        json_array_append_new(marks, json_real(cell->mark));
    return true;
}
