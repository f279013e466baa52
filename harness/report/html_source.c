// Lists a source file, with each line's counts beside it and each finding under its line.
#include "report/html_parts.h"

#include "report/wording.h"

#include <string.h>

enum { MOST_LINES = 5000 };

typedef struct {
    const Result *result;
    const Source *source;
    GHashTable *counts; // line number to GArray of Count
} Listing;

char *html_line_id(const Result *result, const char *file, uint32_t line)
{
    g_autofree char *id =
        g_strdup_printf("%s-%s-%u", result->exercise ? result->exercise : "program", file, line);
    return g_strcanon(g_steal_pointer(&id), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-", '_');
}

static void gather_counts(Listing *listing)
{
    for (guint i = 0; i < listing->result->lines->len; i++) {
        const CountRow *row = listing->result->lines->pdata[i];
        if (g_strcmp0(row->file, listing->source->name) == 0)
            g_hash_table_insert(listing->counts, GUINT_TO_POINTER(row->line), row->counts);
    }
}

// The first measure, which nearly every line has, gets a column. Few lines have any of the others.
static void append_counts(GString *page, const GArray *counts)
{
    g_autofree char *first = measure_value(&measures[0], counts);
    g_string_append_printf(page, "<td>%s</td><td class=\"more\">", first ? first : "");
    const char *separator = "";
    for (const Measure *measure = &measures[1]; measure->label; measure++) {
        g_autofree char *value = measure_value(measure, counts);
        if (value && measure->per)
            g_string_append_printf(page, ", <b>%s</b> %s", value, measure->label);
        else if (value)
            g_string_append_printf(page, "%s%s %s", separator, value, measure->label);
        separator = value ? "<br>" : separator;
    }
    g_string_append(page, "</td>");
}

static const Site *site_on_line(const Listing *listing, const Finding *finding, uint32_t line)
{
    for (size_t i = 0; i < finding->site_count; i++)
        if (finding->sites[i].line == line &&
            g_strcmp0(finding->sites[i].file, listing->source->name) == 0)
            return &finding->sites[i];
    return NULL;
}

static void append_remark(GString *page, const Listing *listing, const Finding *finding,
                          const Site *site)
{
    g_string_append_printf(
        page, "<tr class=\"remark %s\"><td></td><td class=\"code\" colspan=\"%u\">%s: ",
        html_finding_tone(finding), g_hash_table_size(listing->counts) ? 3U : 1U,
        finding_kind_name(finding->kind));
    html_append_prose(page,
                      site != finding->sites && site->action ? site->action : finding->message);
    g_string_append(page, "</td></tr>\n");
}

static void append_line(GString *page, const Listing *listing, uint32_t line, const char *text)
{
    g_autoptr(GString) remarks = g_string_new(NULL);
    const char *tone = NULL;
    for (guint i = 0; i < listing->result->findings->len; i++) {
        const Finding *finding = listing->result->findings->pdata[i];
        const Site *site = site_on_line(listing, finding, line);
        if (site) {
            tone = tone ? tone : html_finding_tone(finding);
            append_remark(remarks, listing, finding, site);
        }
    }

    if (tone) {
        g_autofree char *id = html_line_id(listing->result, listing->source->name, line);
        g_string_append_printf(page, "<tr id=\"%s\" class=\"%s\">", id, tone);
    } else {
        g_string_append(page, "<tr>");
    }
    g_string_append_printf(page, "<td>%u</td><td class=\"code\">", line);
    html_append_text(page, text);
    g_string_append(page, "</td>");
    if (g_hash_table_size(listing->counts) > 0)
        append_counts(page, g_hash_table_lookup(listing->counts, GUINT_TO_POINTER(line)));
    g_string_append_printf(page, "</tr>\n%s", remarks->str);
}

void html_append_source(GString *page, const Result *result, const Source *source)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    Listing listing = {result, source, counts};
    gather_counts(&listing);

    g_string_append(page, "<h3><code>");
    html_append_text(page, source->name);
    g_string_append(page, "</code></h3>\n<div class=\"listing\"><table class=\"source\">\n");
    if (g_hash_table_size(counts) > 0)
        g_string_append_printf(page, "<tr><th></th><th></th><th>%s</th><th></th></tr>\n",
                               measures[0].label);
    g_autofree char *text = printable_text(source->text);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", MOST_LINES + 1);
    uint32_t count = 0;
    for (; count < MOST_LINES && lines[count]; count++)
        append_line(page, &listing, count + 1, lines[count]);
    g_string_append(page, "</table></div>\n");
    if (lines[count])
        g_string_append_printf(page, "<p class=\"dim\">Only the first %d lines are shown.</p>\n",
                               MOST_LINES);
}
