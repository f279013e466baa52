// Picks nvcc's warnings out of what it printed, and shows them in a result.
#include "report/build_warnings.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_KEPT = 200, MOST_SHOWN = 6, LONGEST_WORDS = 300 };

// nvcc's numbers.
enum { NO_EFFECT = 174, NEVER_REFERENCED = 177, NEVER_USED = 550, MISSING_RETURN = 940 };

static void warning_destroy(void *pointer)
{
    Warning *warning = pointer;
    g_free(warning->file);
    g_free(warning->words);
    g_free(warning);
}

GPtrArray *warnings_create(void)
{
    return g_ptr_array_new_with_free_func(warning_destroy);
}

static gboolean is_same(const void *left, const void *right)
{
    const Warning *one = left;
    const Warning *other = right;
    return one->line == other->line && g_str_equal(one->file, other->file) &&
           g_str_equal(one->words, other->words);
}

static bool is_among(const GPtrArray *sources, const char *name)
{
    for (guint i = 0; i < sources->len; i++)
        if (g_str_equal(((const Source *)sources->pdata[i])->name, name))
            return true;
    return false;
}

static uint32_t fetch_number(const GMatchInfo *found, int group)
{
    g_autofree char *digits = g_match_info_fetch(found, group);
    return (uint32_t)strtoul(digits, NULL, 10);
}

// nvcc reads a file once for the host and once for the device, so it says most things twice.
void warnings_from_build_output(const char *output, const GPtrArray *sources, GPtrArray *warnings)
{
    g_autoptr(GRegex) form =
        g_regex_new("^(?! )(?:.*/)?([^/\\n]+?)\\((\\d+)\\): warning(?: #(\\d+)-D)?: (.*)",
                    G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    for (g_regex_match(form, output, 0, &found);
         g_match_info_matches(found) && warnings->len < MOST_KEPT; g_match_info_next(found, NULL)) {
        g_autofree char *words = g_match_info_fetch(found, 4);
        Warning *warning = g_new(Warning, 1);
        *warning =
            (Warning){g_match_info_fetch(found, 1), fetch_number(found, 2), fetch_number(found, 3),
                      g_utf8_make_valid(words, (gssize)strnlen(words, LONGEST_WORDS))};
        if (is_among(sources, warning->file) &&
            !g_ptr_array_find_with_equal_func(warnings, warning, is_same, NULL))
            g_ptr_array_add(warnings, warning);
        else
            warning_destroy(warning);
    }
}

bool warning_is_of_missing_return(const Warning *warning)
{
    return warning->number == MISSING_RETURN;
}

static bool is_of_something_unused(const Warning *warning)
{
    return warning->number == NEVER_REFERENCED || warning->number == NEVER_USED;
}

static char *line_of(const Source *source, uint32_t line)
{
    g_auto(GStrv) lines = g_strsplit(source != NULL ? source->text : "", "\n", -1);
    return g_strdup(line > 0 && line <= g_strv_length(lines) ? lines[line - 1] : "");
}

void warnings_excuse_stub(GPtrArray *warnings, const Source *source, const char *stub)
{
    for (guint i = warnings->len; i-- > 0;) {
        const Warning *warning = warnings->pdata[i];
        if (!is_of_something_unused(warning) || !g_str_equal(warning->file, source->name))
            continue;
        g_autofree char *line = line_of(source, warning->line);
        if (strstr(stub, line) != NULL)
            g_ptr_array_remove_index(warnings, i);
    }
}

// The name that stands alone as a statement on the warning's line, or NULL.
static char *uncalled_name(const Warning *warning, const Result *result)
{
    g_autofree char *line = line_of(result_find_source(result, warning->file), warning->line);
    g_autoptr(GRegex) statement =
        g_regex_new("(?:^|[;{}])\\s*((?:__|cuda)\\w+|\\w+\\.sync)\\s*;", 0, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    return warning->number == NO_EFFECT && g_regex_match(statement, line, 0, &found)
               ? g_match_info_fetch(found, 1)
               : NULL;
}

static char *describe(const Warning *warning, const Result *result)
{
    g_autofree char *name = uncalled_name(warning, result);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s:%u: nvcc warns: %s.", warning->file, warning->line, warning->words);
    if (name != NULL)
        g_string_append_printf(text, " With no parentheses, `%s` is named and not called.", name);
    return g_string_free(text, FALSE);
}

// Host code traps somewhere in the function, and device code at its closing brace.
static const Warning *missing_return_behind(const Finding *finding, const GPtrArray *warnings)
{
    const Site *site = finding->site_count > 0 ? &finding->sites[0] : NULL;
    const bool is_host_trap = strstr(finding->message, "llegal instruction") != NULL;
    const Warning *nearest = NULL;
    for (guint i = 0; finding->kind == FINDING_CRASH && i < warnings->len; i++) {
        const Warning *warning = warnings->pdata[i];
        const bool fits = site == NULL ? is_host_trap
                                       : g_str_equal(site->file, warning->file) &&
                                             (is_host_trap ? site->line <= warning->line
                                                           : site->line == warning->line);
        if (fits && warning_is_of_missing_return(warning) &&
            (nearest == NULL || warning->line < nearest->line))
            nearest = warning;
    }
    return nearest;
}

static void replace(char **text, char *newer)
{
    g_free(*text);
    *text = newer;
}

static void explain_missing_return(Finding *finding, const Warning *warning)
{
    replace(&finding->message, g_strdup("a function reaches its end without returning a value"));
    replace(&finding->detail, g_strdup_printf("nvcc warns: %s.", warning->words));
    replace(&finding->pattern, g_strdup("missing-return"));
    replace(&finding->why,
            g_strdup("C++ leaves this undefined. With one compiler the caller gets whatever a "
                     "register held, and with the next the program stops."));
    replace(&finding->next, g_strdup("What should the function give back on the way that leads "
                                     "to this brace?"));
    for (; finding->site_count > 0; finding->site_count--) {
        g_clear_pointer(&finding->sites[finding->site_count - 1].file, g_free);
        g_clear_pointer(&finding->sites[finding->site_count - 1].action, g_free);
    }
    finding_add_site(finding, warning->file, warning->line, "it ends here, with no `return`");
}

// A call that is never made is the likeliest cause of whatever comes first.
static void mention_uncalled(const Warning *warning, Result *result)
{
    g_autofree char *name = uncalled_name(warning, result);
    Finding *first = result->verdict == VERDICT_FAIL && result->findings->len > 0
                         ? result->findings->pdata[0]
                         : NULL;
    if (name != NULL && first != NULL && first->tool_output == NULL)
        first->tool_output = describe(warning, result);
}

void warnings_report(const GPtrArray *warnings, Result *result)
{
    for (guint i = 0; i < result->findings->len; i++) {
        const Warning *cause = missing_return_behind(result->findings->pdata[i], warnings);
        if (cause != NULL)
            explain_missing_return(result->findings->pdata[i], cause);
    }
    // What is merely unused comes last, so that it crowds nothing out.
    guint shown = 0;
    for (int is_unused = 0; is_unused <= 1; is_unused++) {
        for (guint i = 0; i < warnings->len && shown < MOST_SHOWN; i++) {
            const Warning *warning = warnings->pdata[i];
            if (is_of_something_unused(warning) != is_unused)
                continue;
            g_autofree char *note = describe(warning, result);
            result_add_note(result, "%s", note);
            mention_uncalled(warning, result);
            shown++;
        }
    }
    if (warnings->len > shown)
        result_add_note(result, "nvcc has %u more to warn of.", warnings->len - shown);
}
