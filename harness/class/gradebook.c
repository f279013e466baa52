// Finds each student's cells in an export, and changes nothing else.
#include "class/gradebook.h"

#include "class/export.h"
#include "grade/course.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int column;
    double maximum; // 0 if the export gives none
    char decimal_mark;
} Target;

struct Gradebook {
    char *path;
    Export export;
    GArray *targets;    // of Target: one for the total, or one for each chapter
    Student **students; // for each row, or NULL
};

// Lower-case words in order, so that "One, Student" is "student_one".
static int compare_words(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static char *sorted_words(const char *text)
{
    g_autofree char *lower = g_utf8_casefold(text, -1);
    g_auto(GStrv) words = g_strsplit_set(lower, " ,_-.", -1);
    qsort(words, g_strv_length(words), sizeof *words, compare_words);
    return g_strstrip(g_strjoinv(" ", words));
}

static bool has_title(const char *header, const char *title)
{
    g_autofree char *escaped = g_regex_escape_string(title, -1);
    g_autofree char *pattern =
        g_strdup_printf("%s( *\\(\\d+\\)| *\\[.*| *\\|\\d+| Points Grade.*)?", escaped);
    return cells_find((char *[]){(char *)header, NULL}, pattern) == 0;
}

static bool names_chapter(const char *header, const Chapter *chapter)
{
    g_autofree char *topic = g_strdelimit(g_strdup(strchr(chapter->name, '_') + 1), "_", '.');
    g_autofree char *title = g_regex_escape_string(chapter->title, -1);
    g_autofree char *pattern = g_strdup_printf("%s|%s", topic, title);
    return g_regex_match_simple(pattern, header, G_REGEX_CASELESS, 0);
}

// The one column with that title; or the one assignment that names the chapter; or, given neither,
// the one assignment.
static int only_column(const Export *export, const char *title, const Chapter *chapter)
{
    char *const *header = table_row(export->table, 0);
    int found = NO_COLUMN;
    for (int column = 0; header[column] != NULL; column++) {
        const bool fits = title != NULL ? has_title(header[column], title) && column != export->key
                                        : export_is_assignment(export, column) &&
                                              (!chapter || names_chapter(header[column], chapter));
        if (fits && found != NO_COLUMN)
            return NO_COLUMN;
        found = fits ? column : found;
    }
    return found;
}

static bool refuse_columns(const Gradebook *gradebook, const char *title, GError **error)
{
    char *const *header = table_row(gradebook->export.table, 0);
    g_autoptr(GString) message = g_string_new(NULL);
    if (title != NULL)
        g_string_printf(message, "has no one column called \"%s\"", title);
    else
        g_string_assign(message, "does not show which column takes the marks");
    g_string_append(message, ". Name it with --column. Its assignments are:");
    const size_t empty_length = message->len;
    for (int column = 0; header[column] != NULL; column++)
        if (export_is_assignment(&gradebook->export, column))
            g_string_append_printf(message, "\n  %s", header[column]);
    g_set_error(error, WORKBOOK_ERROR, 0, "%s %s%s", gradebook->path, message->str,
                message->len == empty_length ? " none with an id" : "");
    return false;
}

static bool add_target(Gradebook *gradebook, int column, const char *title, GError **error)
{
    for (guint i = 0; i < gradebook->targets->len; i++)
        if (g_array_index(gradebook->targets, Target, i).column == column)
            column = NO_COLUMN;
    if (column == NO_COLUMN)
        return refuse_columns(gradebook, title, error);
    const Table *table = gradebook->export.table;
    g_autofree char *maximum = export_maximum(&gradebook->export, column);
    g_autoptr(GString) number = g_string_new(maximum);
    const char *comma = strrchr(maximum, ',');
    const char *point = strrchr(maximum, '.');
    // With both, as in 1,000.00, the last is the decimal mark.
    const bool has_decimal_comma = comma != NULL ? point == NULL || comma > point
                                                 : point == NULL && table_separator(table) == ';';
    if (comma != NULL && point != NULL)
        g_string_replace(number, has_decimal_comma ? "." : ",", "", 0);
    Target target = {column, 0, has_decimal_comma ? ',' : '.'};
    if (*maximum != '\0' && !decimal_parse(number->str, &target.maximum)) {
        g_set_error(error, WORKBOOK_ERROR, 0,
                    "%s: the maximum for \"%s\" is \"%s\". Write it as a plain number, such as "
                    "1000 or 12.5.",
                    gradebook->path, table_cell(table, 0, column), maximum);
        return false;
    }
    g_array_append_val(gradebook->targets, target);
    return true;
}

static bool find_targets(Gradebook *gradebook, const GPtrArray *chapters, char *const *titles,
                         GError **error)
{
    const Export *export = &gradebook->export;
    const guint named = titles != NULL ? g_strv_length((char **)titles) : 0;
    if (named > 1 && named != chapters->len) {
        g_set_error(error, WORKBOOK_ERROR, 0,
                    "give --column once, for the total, or once for each of the %u chapters",
                    chapters->len);
        return false;
    }
    for (guint i = 0; i < named; i++)
        if (!add_target(gradebook, only_column(export, titles[i], NULL), titles[i], error))
            return false;
    if (named > 0)
        return true;
    const int sole = only_column(export, NULL, NULL);
    if (sole != NO_COLUMN)
        return add_target(gradebook, sole, NULL, error);
    for (guint i = 0; i < chapters->len; i++)
        if (!add_target(gradebook, only_column(export, NULL, chapters->pdata[i]), NULL, error))
            return false;
    return true;
}

Gradebook *gradebook_read(const char *path, const GPtrArray *chapters, char *const *columns,
                          GError **error)
{
    g_autoptr(Gradebook) gradebook = g_new0(Gradebook, 1);
    gradebook->path = g_strdup(path);
    gradebook->targets = g_array_new(FALSE, FALSE, sizeof(Target));
    if (!export_read(path, &gradebook->export, error) ||
        !find_targets(gradebook, chapters, columns, error))
        return NULL;
    gradebook->students = g_new0(Student *, table_rows(gradebook->export.table));
    return g_steal_pointer(&gradebook);
}

void gradebook_destroy(Gradebook *gradebook)
{
    if (gradebook == NULL)
        return;
    g_free(gradebook->path);
    table_destroy(gradebook->export.table);
    g_array_unref(gradebook->targets);
    g_free(gradebook->students);
    g_free(gradebook);
}

// Ways to tell that a row is a student's, the surest first.
typedef enum { BY_GROUP, BY_ID, BY_ALIAS, BY_NAME, MATCH_KINDS } MatchKind;

// What a row is known by, for each kind of match.
typedef struct {
    char **keys[MATCH_KINDS];
} RowKeys;

static void row_keys_clear(void *pointer)
{
    for (MatchKind kind = 0; kind < MATCH_KINDS; kind++)
        g_strfreev(((RowKeys *)pointer)->keys[kind]);
}

static RowKeys row_keys(const Export *export, size_t row)
{
    g_autofree char *id = export_id(export, row);
    if (id == NULL)
        return (RowKeys){0};
    g_autofree char *name = export_name(export, row);
    g_autofree char *words = sorted_words(name);
    return (RowKeys){{
        [BY_GROUP] = g_strdupv((char *[]){(char *)export_group(export, row), NULL}),
        [BY_ID] = g_strdupv((char *[]){id, NULL}),
        [BY_ALIAS] = export_aliases(export, row),
        [BY_NAME] = g_strdupv((char *[]){words, NULL}),
    }};
}

static bool has_key(char *const *keys, const char *key)
{
    for (; keys != NULL && *keys != NULL && *key != '\0'; keys++)
        if (g_ascii_strcasecmp(*keys, key) == 0)
            return true;
    return false;
}

static bool match_student(Gradebook *gradebook, const GArray *rows, Student *student,
                          MatchKind kind)
{
    // An LMS's own ids are exact: a namesake with another id is another person. Brightspace's
    // download has no id that its export has.
    const bool has_own_id =
        student->lms == gradebook->export.lms && student->lms != LMS_BRIGHTSPACE;
    const bool may_match = kind == BY_GROUP ? student->lms == LMS_MOODLE
                           : kind == BY_NAME
                               ? !has_own_id
                               : student->lms == LMS_NONE || (has_own_id && kind == BY_ID);
    if (!may_match)
        return false;
    g_autofree char *words = sorted_words(student->name);
    const char *key = kind == BY_GROUP ? student->name : kind == BY_NAME ? words : student->id;
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint row = 0; row < rows->len; row++)
        if (has_key(g_array_index(rows, RowKeys, row).keys[kind], key))
            g_array_append_val(found, row);
    if (found->len > 1 && kind >= BY_ALIAS)
        return false;
    bool matched = false;
    for (guint i = 0; i < found->len; i++) {
        const guint row = g_array_index(found, guint, i);
        if (gradebook->students[row] == NULL) {
            gradebook->students[row] = student;
            matched = true;
        }
    }
    return matched;
}

// A row tells more of a student than a file's name does; a row with no student is an absentee's.
static void learn_from_row(Gradebook *gradebook, size_t row, GPtrArray *roster)
{
    const Export *export = &gradebook->export;
    g_autofree char *id = export_id(export, row);
    if (id == NULL)
        return;
    g_autofree char *name = export_name(export, row);
    Student *student = gradebook->students[row];
    if (student == NULL) {
        g_autofree char *unique =
            roster_find(roster, id) == NULL
                ? g_strdup(id)
                : g_strdup_printf("%s-line%zu", id, table_line(export->table, row));
        student = gradebook->students[row] = roster_add(roster, unique, name, export->lms);
        student->is_absent = true;
        student_add_note(student, "in the gradebook, but not in the upload");
    } else if (*name != '\0' && !g_str_equal(export_group(export, row), student->name)) {
        g_free(student->name);
        student->name = g_steal_pointer(&name);
    }
    if (student->lateness == NULL && *export_lateness(export, row) != '\0')
        student->lateness = g_strdup_printf("late (%s)", export_lateness(export, row));
}

bool gradebook_match(Gradebook *gradebook, GPtrArray *roster, GError **error)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(RowKeys));
    g_array_set_clear_func(rows, row_keys_clear);
    for (size_t row = 0; row < table_rows(gradebook->export.table); row++) {
        const RowKeys keys = row_keys(&gradebook->export, row);
        g_array_append_val(rows, keys);
    }
    g_autoptr(GPtrArray) unmatched = g_ptr_array_new();
    g_ptr_array_extend(unmatched, roster, NULL, NULL);
    for (MatchKind kind = 0; kind < MATCH_KINDS; kind++)
        for (guint i = unmatched->len; i-- > 0;)
            if (match_student(gradebook, rows, unmatched->pdata[i], kind))
                g_ptr_array_remove_index(unmatched, i);
    if (unmatched->len == roster->len) {
        g_set_error(error, WORKBOOK_ERROR, 0,
                    "%s has no row for any student in the upload (the first has the id \"%s\"). "
                    "Is it the export for this course and assignment?",
                    gradebook->path, ((const Student *)roster->pdata[0])->id);
        return false;
    }
    for (guint i = 0; i < unmatched->len; i++)
        student_add_note(unmatched->pdata[i],
                         "not in the gradebook: no row is theirs alone, so enter the mark by hand");
    for (size_t row = 0; row < rows->len; row++)
        learn_from_row(gradebook, row, roster);
    roster_sort(roster);
    return true;
}

static void enter_cell(Gradebook *gradebook, size_t row, const Target *target, Marks marks)
{
    Table *table = gradebook->export.table;
    Student *student = gradebook->students[row];
    const char *old = table_cell(table, row, target->column);
    const bool is_excused = g_ascii_strcasecmp(old, "EX") == 0;
    // An absentee's mark came from somewhere else, unless the instructor has overridden it.
    if (isnan(marks.earned) || is_excused || (student->is_absent && marks.earned == 0 && *old)) {
        if (*old != '\0')
            student_add_note(student, "the gradebook keeps its \"%s\"", old);
        return;
    }
    double mark = marks.earned;
    if (target->maximum > 0 && marks.out_of > 0)
        mark *= target->maximum / marks.out_of;
    if (gradebook->export.lms == LMS_MOODLE && target->maximum > 0 && mark > target->maximum) {
        student_add_note(student, "Moodle takes no mark over the maximum, so the bonus is cut");
        mark = target->maximum;
    }
    g_autofree char *text = g_strdup_printf("%.2f", mark);
    table_set(table, row, target->column, g_strdelimit(text, ".", target->decimal_mark));
}

void gradebook_enter(Gradebook *gradebook, Student *student, const Marks *chapters, Marks total)
{
    const GArray *targets = gradebook->targets;
    for (size_t row = 0; row < table_rows(gradebook->export.table); row++)
        for (guint i = 0; gradebook->students[row] == student && i < targets->len; i++)
            enter_cell(gradebook, row, &g_array_index(targets, Target, i),
                       targets->len == 1 ? total : chapters[i]);
}

char *gradebook_describe(const Gradebook *gradebook)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < gradebook->targets->len; i++) {
        const Target *target = &g_array_index(gradebook->targets, Target, i);
        g_string_append_printf(text, "%s\"%s\" ", i > 0 ? ", " : "",
                               table_cell(gradebook->export.table, 0, target->column));
        if (target->maximum > 0)
            g_string_append_printf(text, "out of %g", target->maximum);
        else
            g_string_append(text, "NOT SCALED, for the export gives no maximum");
    }
    return g_string_free(text, FALSE);
}

bool gradebook_write(const Gradebook *gradebook, const char *path, GError **error)
{
    return table_write(gradebook->export.table, path, error);
}
