// Splits what the build tools printed into errors, and finds the student's line for each.
#include "report/advice.h"

#include "base/conflict.h"
#include "report/build_errors.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FINDINGS = 8, MOST_LINES = 100000, LONGEST_LINE = 1000, MOST_EXPLAINED = 30 };

// One error, as a tool put it.
typedef struct {
    char *words;    // the message alone
    GString *quote; // with its location, and the lines that go with it
    const Source *source;
    uint32_t line;
} Complaint;

// The groups are the file, the line and the message.
static const char error_forms[] =
    "(?|^(?<file>.+?)\\((?<line>\\d+)\\): (?:catastrophic )?[Ee]rror(?: #[\\w-]+)?: (.*)" // nvcc's
                                                                                          // front
                                                                                          // end
    "|^(.+?):(\\d+):(?:\\d+:)? (?:fatal )?error: (.*)"                        // the host compiler
    "|^(?:\\S*ld\\S*: )?(.+?):(\\d+):\\S* ((?:undefined ref|multiple def).*)" // the linker
    "|()()((?:undefined reference to|multiple definition of) .*)"             // with no line
    "|^()()(?:ptxas|nvlink|nvcc)\\b.*?(?:error|fatal) *: (.*)"                // the device's tools
    "|^()()(?:At end of source|[\\w+]+): (?:fatal )?error: (?!ld returned)(.*))";

static GMatchInfo *match(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_DUPNAMES, 0, NULL);
    GMatchInfo *found = NULL;
    if (regex && g_regex_match(regex, text, 0, &found))
        return found;
    g_match_info_free(found);
    return NULL;
}

static void complaint_destroy(void *data)
{
    Complaint *complaint = data;
    g_free(complaint->words);
    g_string_free(complaint->quote, TRUE);
    g_free(complaint);
}

// Takes the file and the line from the groups of those names, if the file is one of the sources.
static void locate(Complaint *complaint, const GMatchInfo *found, const GPtrArray *sources)
{
    g_autofree char *file = g_match_info_fetch_named(found, "file");
    g_autofree char *line = g_match_info_fetch_named(found, "line");
    g_autofree char *name = g_path_get_basename(file);
    for (guint i = 0; i < sources->len && !complaint->source; i++) {
        const Source *source = sources->pdata[i];
        g_autofree char *source_name = g_path_get_basename(source->name);
        if (*file && strcmp(name, source_name) == 0) {
            complaint->source = source;
            complaint->line = (uint32_t)strtoul(line, NULL, 10);
        }
    }
}

// An error inside a header or a template names the student's line only in its notes.
static void locate_by_notes(Complaint *complaint, const GPtrArray *sources)
{
    g_autoptr(GMatchInfo) found =
        match("(?<file>[^\\s(:]+)[(:](?<line>\\d+)|line (?<line>\\d+) of (?<file>\\S+)",
              complaint->quote->str);
    for (; found && g_match_info_matches(found) && !complaint->source;
         g_match_info_next(found, NULL))
        locate(complaint, found, sources);
}

static GPtrArray *split_into_complaints(const char *output, const GPtrArray *sources)
{
    GPtrArray *complaints = g_ptr_array_new_with_free_func(complaint_destroy);
    g_autoptr(GRegex) error_form = g_regex_new(error_forms, 0, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(output, "\n", MOST_LINES + 1);
    Complaint *open = NULL;
    for (size_t i = 0; i < MOST_LINES && lines[i]; i++) {
        g_autofree char *line =
            g_utf8_make_valid(lines[i], (gssize)strnlen(lines[i], LONGEST_LINE));
        g_autoptr(GMatchInfo) found = NULL;
        // Warnings and what ptxas has counted may quote any words.
        const bool is_remark = strstr(line, "): warning") || g_str_has_prefix(line, "ptxas info");
        if (line[0] != ' ' && !is_remark && g_regex_match(error_form, line, 0, &found)) {
            open = g_new0(Complaint, 1);
            open->words = g_match_info_fetch(found, 3);
            open->quote = g_string_new(line);
            locate(open, found, sources);
            g_ptr_array_add(complaints, open);
        } else if (open && (line[0] == ' ' || strstr(line, ": note") || strstr(line, "): here"))) {
            g_string_append_printf(open->quote, "\n%s", line);
        } else if (line[0]) {
            open = NULL;
        }
    }
    for (guint i = 0; i < complaints->len; i++)
        locate_by_notes(complaints->pdata[i], sources);
    return complaints;
}

// The innermost name in a mangled one: `scale` for _ZN5Image5scaleEf. Others stay as they are.
static char *plain_name(const char *symbol)
{
    const char *name = symbol;
    size_t length = strlen(symbol);
    if (g_str_has_prefix(symbol, "_Z")) {
        const bool is_nested = symbol[2] == 'N';
        const char *at = symbol + strcspn(symbol, "123456789");
        while (g_ascii_isdigit(*at) && (is_nested || name == symbol)) {
            char *start = NULL;
            const size_t stated = strtoul(at, &start, 10);
            name = start;
            length = strnlen(start, stated);
            at = start + length;
        }
    }
    return g_strndup(name, length);
}

static char *with_name(const char *text, const char *name)
{
    GString *filled = g_string_new(text);
    g_string_replace(filled, "\\1", name, 0);
    return g_string_free(filled, FALSE);
}

// The source with its comments blanked, so that a search finds code.
static char *code_of(const Source *source)
{
    char *code = g_utf8_make_valid(source->text ? source->text : "", -1);
    for (char *at = code; *at; at++) {
        if (at[0] != '/' || (at[1] != '/' && at[1] != '*'))
            continue;
        const char *closing = at[1] == '*' ? strstr(at + 2, "*/") : NULL;
        const char *end = closing ? closing + 2 : strchrnul(at, '\n');
        for (; at < end; at++)
            *at = *at == '\n' ? '\n' : ' ';
        at--;
    }
    return code;
}

// The name in an #include is a file's, whatever else it may spell.
static void blank_includes(char *code)
{
    g_autofree char *copy = g_strdup(code);
    g_autoptr(GMatchInfo) found = match("^[ \\t]*#[ \\t]*include.*", copy);
    for (int start, end; found && g_match_info_matches(found); g_match_info_next(found, NULL))
        if (g_match_info_fetch_pos(found, 0, &start, &end))
            memset(code + start, ' ', (size_t)(end - start));
}

// Blames the first line of code that matches.
static bool locate_by_search(Complaint *complaint, const char *pattern, const GPtrArray *sources)
{
    for (guint i = 0; i < sources->len; i++) {
        g_autofree char *code = code_of(sources->pdata[i]);
        blank_includes(code);
        g_autoptr(GMatchInfo) found = match(pattern, code);
        int start = 0;
        if (!found || !g_match_info_fetch_pos(found, 0, &start, NULL))
            continue;
        complaint->source = sources->pdata[i];
        complaint->line = 1;
        for (int k = 0; k < start; k++)
            complaint->line += code[k] == '\n';
        return true;
    }
    return false;
}

static bool blamed_line_matches(const Complaint *complaint, const char *pattern)
{
    g_autofree char *code = code_of(complaint->source);
    g_auto(GStrv) lines = g_strsplit(code, "\n", -1);
    return complaint->line > 0 && complaint->line <= g_strv_length(lines) &&
           g_regex_match_simple(pattern, lines[complaint->line - 1], 0, 0);
}

static Finding *explain_as(const BuildError *known, Complaint *complaint, const GPtrArray *sources)
{
    g_autoptr(GMatchInfo) found = match(known->words, complaint->words);
    if (!found)
        return NULL;
    g_autofree char *symbol = g_match_info_fetch(found, 1);
    g_autofree char *name = plain_name(symbol ? symbol : "");
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    if (known->source) {
        g_autofree char *pattern = with_name(known->source, escaped);
        if (complaint->source ? !blamed_line_matches(complaint, pattern)
                              : !locate_by_search(complaint, pattern, sources))
            return NULL;
    } else if (!complaint->source && *name) {
        g_autofree char *mention = with_name("\\b\\1\\b", escaped);
        locate_by_search(complaint, mention, sources);
    }

    g_autofree char *headline = with_name(known->headline, name);
    Finding *finding = finding_create(FINDING_COMPILE_ERROR, "%s", headline);
    finding->pattern = g_strdup(known->pattern);
    finding->why = g_strdup(known->why);
    finding->next = with_name(known->next, name);
    return finding;
}

static Finding *explain(Complaint *complaint, const GPtrArray *sources)
{
    Finding *finding = NULL;
    for (const BuildError *known = build_errors; known->pattern && !finding; known++)
        finding = explain_as(known, complaint, sources);
    if (!finding)
        finding =
            finding_create(FINDING_COMPILE_ERROR, "the code does not build: %s", complaint->words);
    if (complaint->source)
        finding_add_site(finding, complaint->source->name, complaint->line, NULL);
    finding->tool_output = g_strdup(complaint->quote->str);
    finding_add_advice(finding);
    return finding;
}

// One mistake often draws several errors: on one line, or in the same words on many.
static Finding *earlier_alike(const Finding *finding, const GPtrArray *findings, guint first)
{
    for (guint i = first; i < findings->len; i++) {
        Finding *earlier = findings->pdata[i];
        const Site *a = &earlier->sites[0];
        const Site *b = &finding->sites[0];
        if (strcmp(earlier->message, finding->message) == 0 ||
            (earlier->site_count && finding->site_count && a->line == b->line &&
             strcmp(a->file, b->file) == 0))
            return earlier;
    }
    return NULL;
}

// Every error that the markers draw is beside the point: `<<<<<<<` reads as a kernel's launch.
static Finding *explain_conflict(const GPtrArray *complaints, const GPtrArray *sources)
{
    Complaint marker = {0};
    const Complaint *first = complaints->len > 0 ? complaints->pdata[0] : NULL;
    // The compiler quotes the line, also of a header that is not among the sources.
    const bool is_quoted = first && g_regex_match_simple("^[ \\d|]+" CONFLICT_MARKER,
                                                         first->quote->str, G_REGEX_MULTILINE, 0);
    if (!locate_by_search(&marker, "^[ \\t]*" CONFLICT_MARKER, sources) && !is_quoted)
        return NULL;
    Finding *finding =
        finding_create(FINDING_COMPILE_ERROR, "git left conflict markers in this file");
    finding->pattern = g_strdup("conflict-markers");
    finding->why = g_strdup("You and the course changed the same lines, so git wrote both "
                            "versions into the file: one between `<<<<<<<` and `=======`, and the "
                            "other from there to `>>>>>>>`. Nothing of yours is lost.");
    finding->next = g_strdup("Which version do you want? Keep its lines, and delete the other's "
                             "and the markers. `workbook update` brings in a newer course with "
                             "no conflicts.");
    if (marker.source)
        finding_add_site(finding, marker.source->name, marker.line, NULL);
    else
        finding->tool_output = g_strdup(first->quote->str);
    return finding;
}

void findings_from_build_output(const char *output, const GPtrArray *sources, GPtrArray *findings)
{
    g_autoptr(GPtrArray) complaints = split_into_complaints(output ? output : "", sources);
    Finding *conflict = explain_conflict(complaints, sources);
    if (conflict) {
        g_ptr_array_add(findings, conflict);
        return;
    }
    const guint first = findings->len;
    for (guint i = 0; i < complaints->len; i++) {
        Complaint *complaint = complaints->pdata[i];
        if (i > 0 && strstr(complaint->words, "aborted due to errors"))
            continue;
        if (i >= MOST_EXPLAINED || findings->len - first == MOST_FINDINGS) {
            ((Finding *)findings->pdata[first])->folded += complaints->len - i;
            break;
        }
        Finding *finding = explain(complaint, sources);
        Finding *earlier = earlier_alike(finding, findings, first);
        // A parser that has lost its place expects all sorts of things.
        if (!earlier && findings->len > first && g_str_has_prefix(complaint->words, "expected "))
            earlier = findings->pdata[findings->len - 1];
        if (earlier) {
            earlier->folded++;
            finding_destroy(finding);
        } else {
            g_ptr_array_add(findings, finding);
        }
    }
    if (findings->len == first) {
        Finding *finding = finding_create(FINDING_COMPILE_ERROR, "the code does not build");
        finding->tool_output = output && *output ? g_utf8_make_valid(output, -1) : NULL;
        finding_add_advice(finding);
        g_ptr_array_add(findings, finding);
    }
}
