// Reads samples.txt line by line, and makes each sample's code as it goes.
#include "author/samples.h"

#include "author/remarks.h"
#include "base/files.h"
#include "base/source.h"
#include "base/spelling.h"

#include <string.h>

#define SAMPLES_FORMAT "1"

typedef struct {
    const Exercise *exercise;
    GString *remarks;
    const char *path;
    char **lines;
    unsigned next;      // the index of the next line, and so the number of the last one taken
    GPtrArray *samples; // the last is being read
    GPtrArray *unused;  // the paths in samples/ that no sample has started from yet

    // Of the sample that is being read.
    Sample *sample;
    bool has_fault;
    bool differs; // from the textbook solution
    char *quote;  // of the finding's line, which is looked for after the last edit
    unsigned quote_line;
} Reader;

// Only a sample's first fault is told, since the others tend to follow from it.
static void fault(Reader *reader, unsigned line, const char *format, ...) G_GNUC_PRINTF(3, 4);
static void fault(Reader *reader, unsigned line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!reader->has_fault)
        remark(reader->remarks, REMARK_PROBLEM, "%s:%u: %s", reader->path, line, message);
    reader->has_fault = true;
}

// The index of `word` among `words`. If it is not there, that is a fault.
static unsigned choose(Reader *reader, const char *what, const char *word, const char *const *words)
{
    for (unsigned i = 0; words[i] != NULL; i++)
        if (g_str_equal(words[i], word))
            return i;
    const char *meant = spelling_nearest(word, words);
    g_autofree char *list = g_strjoinv(", ", (char **)words);
    if (meant != NULL)
        fault(reader, reader->next, "there is no %s `%s`. Is it `%s`?", what, word, meant);
    else
        fault(reader, reader->next, "there is no %s `%s`. It can be one of %s.", what, word, list);
    return 0;
}

// A lone file is the main one, and a folder has files by their names. The textbook has the others.
static void start_from_path(Reader *reader, const char *given)
{
    const Exercise *exercise = reader->exercise;
    const bool is_folder = given != NULL && g_file_test(given, G_FILE_TEST_IS_DIR);
    char **texts = reader->sample->texts = g_new0(char *, g_strv_length(exercise->files) + 1);
    for (size_t i = 0; exercise->files[i] != NULL && !reader->has_fault; i++) {
        g_autofree char *own = is_folder ? g_build_filename(given, exercise->files[i], NULL)
                                         : g_strdup(i == 0 ? given : NULL);
        g_autofree char *textbook = exercise_solution_path(exercise, SOLUTION_TEXTBOOK, i);
        const char *path = own != NULL && g_file_test(own, G_FILE_TEST_EXISTS) ? own : textbook;
        g_autoptr(GError) error = NULL;
        texts[i] = path != NULL ? source_read(path, &error) : NULL;
        if (error != NULL)
            fault(reader, reader->next, "%s", error->message);
        reader->has_fault |= texts[i] == NULL; // a missing textbook is told elsewhere, and once
    }
    reader->differs = given != NULL;
    guint index = 0;
    if (given != NULL &&
        g_ptr_array_find_with_equal_func(reader->unused, given, g_str_equal, &index))
        g_ptr_array_remove_index(reader->unused, index);
}

static void start_from(Reader *reader, const char *name)
{
    const Exercise *exercise = reader->exercise;
    const Sample *base = samples_find(reader->samples, name);
    g_autofree char *path = g_str_equal(name, "stub")
                                ? g_build_filename(exercise->grading_folder, name, NULL)
                                : g_canonicalize_filename(name, exercise->solutions_folder);
    if (reader->sample->texts != NULL) {
        fault(reader, reader->next, "`from` comes once, and before the edits");
    } else if (base != NULL && base != reader->sample) {
        reader->sample->texts = g_strdupv(base->texts);
        reader->has_fault |= base->texts == NULL;
        reader->differs = true;
    } else if (*name != '\0' && g_file_test(path, G_FILE_TEST_EXISTS)) {
        start_from_path(reader, path);
    } else {
        fault(reader, reader->next, "`%s` is not an earlier sample, `stub`, or a file in %s", name,
              exercise->solutions_folder);
    }
}

// With no `from`, a sample starts as samples/NAME.cu or samples/NAME/, or else as the textbook.
static void ensure_start(Reader *reader)
{
    if (reader->sample->texts != NULL)
        return;
    g_autofree char *folder =
        g_build_filename(reader->exercise->solutions_folder, "samples", reader->sample->name, NULL);
    g_autofree char *file = g_strconcat(folder, ".cu", NULL);
    start_from_path(reader, g_file_test(file, G_FILE_TEST_EXISTS)     ? file
                            : g_file_test(folder, G_FILE_TEST_IS_DIR) ? folder
                                                                      : NULL);
}

static void set_quote(Reader *reader, const char *quote)
{
    if (reader->quote != NULL)
        fault(reader, reader->next, "a label has one line: one `line`, or one `>`");
    g_free(reader->quote);
    reader->quote = g_strdup(quote);
    reader->quote_line = reader->next;
}

// The next lines that start with one of `marks`, without those and one space. NULL if none does.
static char *take_marked(Reader *reader, const char *marks)
{
    g_autoptr(GStrvBuilder) taken = g_strv_builder_new();
    for (const char *line; (line = reader->lines[reader->next]) != NULL && strspn(line, marks);) {
        reader->next++;
        g_strv_builder_add(taken, line + 1 + (line[1] == ' '));
        if (*line == '>')
            set_quote(reader, line + 1);
    }
    g_auto(GStrv) lines = g_strv_builder_end(taken);
    return *lines != NULL ? g_strjoinv("\n", lines) : NULL;
}

// edit: ("-" CODE)* (("+" | ">") CODE)*
static void read_edit(Reader *reader)
{
    const unsigned line = reader->next + 1;
    g_autofree char *before = take_marked(reader, "-");
    g_autofree char *after = take_marked(reader, "+>");
    ensure_start(reader);
    reader->differs = true;
    if (reader->has_fault)
        return;
    g_autoptr(GError) error = NULL;
    Span span = {0}; // new lines that replace nothing go at the top of the main file
    g_autofree char *code = g_strconcat(after ? after : "", before ? "" : "\n", NULL);
    if (before == NULL || quote_find(reader->sample->texts, before, &span, &error))
        span_replace(reader->sample->texts, span, code);
    else
        fault(reader, line, "%s", error->message);
}

// label: VERDICT [KIND [RULE]]
static void read_label(Reader *reader, const char *text)
{
    const char *verdicts[VERDICT_ERROR + 2] = {NULL};
    for (Verdict verdict = 0; verdict <= VERDICT_ERROR; verdict++)
        verdicts[verdict] = verdict_name(verdict);
    const char *kinds[FINDING_KINDS + 1] = {NULL};
    for (FindingKind kind = 0; kind < FINDING_KINDS; kind++)
        kinds[kind] = finding_kind_name(kind);
    g_auto(GStrv) words = g_regex_split_simple("\\s+", text, 0, 0);
    const guint count = g_strv_length(words);
    Label *label = &reader->sample->label;
    if (label->is_given || count == 0 || count > 3) {
        fault(reader, reader->next, "a sample has one `expect = VERDICT [KIND [RULE]]`");
        return;
    }
    label->is_given = true;
    label->verdict = choose(reader, "verdict", words[0], verdicts);
    label->kind = count > 1 ? choose(reader, "kind of finding", words[1], kinds) : FINDING_KINDS;
    label->rule = count > 2 ? g_strdup(words[2]) : NULL;
}

// setting: KEY "=" VALUE
static void read_setting(Reader *reader, const char *key, const char *value)
{
    enum { FROM, EXPECT, LINE, BACKEND, MISTAKE, SAYS };
    static const char *const keys[] = {"from",    "expect", "line", "backend",
                                       "mistake", "says",   NULL};
    static const char *const backends[] = {
        [BACKEND_AUTO] = "any", [BACKEND_SIM] = "sim", [BACKEND_GPU] = "gpu", NULL};
    const unsigned chosen = choose(reader, "key", key, keys);
    if (chosen == FROM)
        start_from(reader, value);
    else if (chosen == EXPECT)
        read_label(reader, value);
    else if (chosen == LINE)
        set_quote(reader, value);
    else if (chosen == BACKEND)
        reader->sample->backend = choose(reader, "back end", value, backends);
    else if (*value == '\0')
        fault(reader, reader->next, "`%s` quotes no words", key);
    else if (chosen == SAYS)
        g_ptr_array_add(reader->sample->label.says, g_strdup(value));
    else if (reader->sample->mistake == NULL)
        reader->sample->mistake = g_strdup(value);
    else
        fault(reader, reader->next, "a sample shows one `mistake`");
}

static void sample_destroy(void *pointer)
{
    Sample *sample = pointer;
    g_free(sample->name);
    g_free(sample->place);
    g_strfreev(sample->texts);
    g_free(sample->mistake);
    g_free(sample->label.rule);
    g_ptr_array_unref(sample->label.says);
    g_free(sample);
}

// Skips comments and blank lines. NULL at the end.
static const char *peek(Reader *reader)
{
    for (const char *line; (line = reader->lines[reader->next]) != NULL; reader->next++)
        if (*line != '\0' && *line != '#')
            return line;
    return NULL;
}

// heading: "[" NAME "]" DESCRIPTION
static void read_heading(Reader *reader)
{
    const char *line = reader->lines[reader->next++];
    Sample *sample = reader->sample = g_new0(Sample, 1);
    sample->name = g_strndup(line + (*line == '['), strcspn(line + (*line == '['), "]"));
    sample->place = g_strdup_printf("%s:%u", reader->path, reader->next);
    sample->label.kind = FINDING_KINDS;
    sample->label.says = g_ptr_array_new_with_free_func(g_free);
    reader->has_fault = reader->differs = false;
    if (!g_regex_match_simple("^\\[[-\\w]+\\]", line, G_REGEX_RAW, 0))
        fault(reader, reader->next, "expected a heading, such as `[wrong_leak] Frees nothing.`");
    else if (samples_find(reader->samples, sample->name) != NULL)
        fault(reader, reader->next, "there is an earlier sample named %s", sample->name);
    g_ptr_array_add(reader->samples, sample);
}

// sample: heading (setting | edit)*
static void read_sample(Reader *reader)
{
    read_heading(reader);
    const unsigned heading = reader->next;
    for (const char *line; (line = peek(reader)) != NULL && *line != '[';) {
        if (strchr("-+>", *line) != NULL) {
            read_edit(reader);
            continue;
        }
        reader->next++;
        g_auto(GStrv) sides = g_strsplit(line, "=", 2);
        if (sides[1] != NULL)
            read_setting(reader, g_strstrip(sides[0]), g_strstrip(sides[1]));
        else
            fault(reader, reader->next, "expected `key = value`, or code after -, + or >");
    }
    ensure_start(reader);
    Sample *sample = reader->sample;
    g_autofree char *quote = g_steal_pointer(&reader->quote);
    g_autoptr(GError) error = NULL;
    if (!reader->differs)
        fault(reader, heading, "%s has no edit, and there is no samples/%s.cu", sample->name,
              sample->name);
    if (sample->mistake != NULL && sample->label.is_given && sample->label.says->len == 0)
        fault(reader, heading,
              "%s shows a mistake, so `says` must quote the words of its report that "
              "name the cause",
              sample->name);
    if (!reader->has_fault && quote != NULL &&
        !quote_find(sample->texts, quote, &sample->label.line, &error))
        fault(reader, reader->quote_line, "%s", error->message);
    if (reader->has_fault)
        g_clear_pointer(&sample->texts, g_strfreev);
}

// file: "format = 1" sample*
static bool read_file(Reader *reader)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = source_read(reader->path, &error);
    if (text == NULL) {
        fault(reader, 1, "%s", error->message);
        return false;
    }
    g_auto(GStrv) lines = reader->lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line != NULL; line++)
        g_strstrip(*line);
    const char *first = peek(reader);
    if (first == NULL || !g_regex_match_simple("^format *= *" SAMPLES_FORMAT "$", first, 0, 0)) {
        fault(reader, reader->next + (first != NULL || reader->next == 0),
              "expected `format = " SAMPLES_FORMAT "` first: this workbook reads no other");
        return false;
    }
    for (reader->next++; peek(reader) != NULL;)
        read_sample(reader);
    return true;
}

GPtrArray *samples_load(const Exercise *exercise, GString *remarks)
{
    g_autofree char *path = g_build_filename(exercise->solutions_folder, "samples.txt", NULL);
    g_autofree char *folder = g_build_filename(exercise->solutions_folder, "samples", NULL);
    g_autoptr(GPtrArray) unused = files_list(folder, "*");
    Reader reader = {.exercise = exercise, .remarks = remarks, .path = path, .unused = unused};
    reader.samples = g_ptr_array_new_with_free_func(sample_destroy);
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !read_file(&reader))
        return reader.samples;
    for (guint i = 0; i < unused->len; i++) {
        const char *entry = unused->pdata[i];
        if (g_str_has_suffix(entry, ".cu") || g_file_test(entry, G_FILE_TEST_IS_DIR))
            remark(remarks, REMARK_PROBLEM, "%s:1: no sample in samples.txt uses this", entry);
    }
    return reader.samples;
}

const Sample *samples_find(const GPtrArray *samples, const char *name)
{
    for (guint i = 0; i < samples->len; i++)
        if (g_str_equal(((const Sample *)samples->pdata[i])->name, name))
            return samples->pdata[i];
    return NULL;
}
