// Reads overrides.csv.
#include "class/sheets/overrides.h"

#include "base/store.h"
#include "class/sheets/table.h"
#include "course/course.h"
#include "course/exercises.h"

#include <math.h>
#include <string.h>

static void override_destroy(void *pointer)
{
    Override *override = pointer;
    g_free(override->id);
    g_free(override->file);
    g_free(override->reason);
    g_free(override);
}

static bool is_header(char *const *cells)
{
    return cells_find(cells, "id") != NO_COLUMN && cells_find(cells, "chapter") != NO_COLUMN &&
           cells_find(cells, "mark") != NO_COLUMN && cells_find(cells, "reason") != NO_COLUMN;
}

static const char *cell(const Table *table, size_t row, const char *header)
{
    return table_cell(table, row, cells_find(table_row(table, 0), header));
}

static const Override *find(const GPtrArray *overrides, const char *id, const Exercise *exercise)
{
    for (guint i = 0; i < overrides->len; i++) {
        const Override *override = overrides->pdata[i];
        if (override->exercise == exercise && g_str_equal(override->id, id))
            return override;
    }
    return NULL;
}

// Returns what is wrong with the row, or NULL.
static char *read_override(const Table *table, size_t row, const GPtrArray *exercises,
                           GPtrArray *overrides)
{
    const char *id = cell(table, row, "id");
    id += *id == '\''; // as grades.csv guards it
    const char *exercise = cell(table, row, "chapter");
    const char *mark = cell(table, row, "mark");
    const char *file = cell(table, row, "file");
    const char *reason = cell(table, row, "reason");
    // A spreadsheet may have made 1.0 of 01.
    const bool is_decimal = g_regex_match_simple("^\\d+[.,]0+$", exercise, 0, 0);
    g_autofree char *name = g_strndup(exercise, strcspn(exercise, is_decimal ? ".," : ""));
    Override override = {
        .exercise = exercises_find(exercises, name), .mark = NAN, .line = table_line(table, row)};
    const guint columns = g_strv_length((char **)table_row(table, 0));
    if (*table_cell(table, row, (int)columns) != '\0')
        return g_strdup("it has more cells than the header: put quotes around a cell with a comma");
    if (override.exercise == NULL)
        return g_strdup_printf("there is no chapter \"%s\"", exercise);
    const bool is_negative = *mark == '-';
    if (*mark != '\0' && !decimal_parse(mark + is_negative, &override.mark))
        return g_strdup_printf("the mark \"%s\" is not a plain number, such as 42.5", mark);
    override.mark = is_negative ? 0 - override.mark : override.mark;
    if (*mark == '\0' && *file == '\0')
        return g_strdup("it gives neither a mark nor a file");
    if (*reason == '\0')
        return g_strdup("it gives no reason");
    const Override *earlier = find(overrides, id, override.exercise);
    if (earlier != NULL)
        return g_strdup_printf("line %zu is for the same student and exercise", earlier->line);
    override.id = g_strdup(id);
    override.file = *file != '\0' ? g_strdup(file) : NULL;
    override.reason = g_strdup(reason);
    g_ptr_array_add(overrides, g_memdup2(&override, sizeof override));
    return NULL;
}

GPtrArray *overrides_read(const char *path, const GPtrArray *exercises, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS) &&
        !store_bytes(path, "id,chapter,mark,reason,file\n", -1, error))
        return NULL;
    g_autoptr(Table) table = table_read(path, is_header, "id, chapter, mark and reason", error);
    if (table == NULL)
        return NULL;
    g_autoptr(GPtrArray) overrides = g_ptr_array_new_with_free_func(override_destroy);
    for (size_t row = 1; row < table_rows(table); row++) {
        char *const *cells = table_row(table, row);
        if (cells_find(cells, ".+") == NO_COLUMN || is_header(cells))
            continue;
        g_autofree char *problem = read_override(table, row, exercises, overrides);
        if (problem != NULL) {
            g_set_error(error, WORKBOOK_ERROR, 0, "%s:%zu: %s", path, table_line(table, row),
                        problem);
            return NULL;
        }
    }
    return g_steal_pointer(&overrides);
}

const Override *overrides_find(const GPtrArray *overrides, const Student *student,
                               const Exercise *exercise)
{
    return find(overrides, student->id, exercise);
}

static bool has_file(const Student *student, const Override *override)
{
    for (guint i = 0; i < student->candidates->len; i++) {
        const Candidate *candidate = student->candidates->pdata[i];
        if (g_str_equal(candidate->path, override->file) &&
            g_str_equal(candidate->exercise, override->exercise->name))
            return true;
    }
    return false;
}

// Returns what is wrong with the override, or NULL.
static char *check_override(const GPtrArray *overrides, Override *override, const GPtrArray *roster)
{
    const Student *student = roster_find_typed(roster, override->id);
    if (student == NULL)
        return g_strdup_printf("no student has the id \"%s\"", override->id);
    const Override *other = find(overrides, student->id, override->exercise);
    if (other != NULL && other != override)
        return g_strdup_printf("line %zu is for the same student and exercise", other->line);
    g_free(override->id);
    override->id = g_strdup(student->id);
    if (override->file != NULL && !has_file(student, override))
        return g_strdup_printf("%s has no file \"%s\" for %s", override->id, override->file,
                               override->exercise->name);
    return NULL;
}

bool overrides_check(GPtrArray *overrides, const GPtrArray *roster, GError **error)
{
    for (guint i = 0; i < overrides->len; i++) {
        Override *override = overrides->pdata[i];
        g_autofree char *problem = check_override(overrides, override, roster);
        if (problem != NULL) {
            g_set_error(error, WORKBOOK_ERROR, 0, "overrides.csv:%zu: %s", override->line, problem);
            return false;
        }
    }
    return true;
}
