// Lists a source file, with each line's counts beside it and each finding under its line.
#include "report/html_parts.h"

#include "report/wording.h"

#include <string.h>

enum { MOST_LINES = 5000 };

typedef struct {
    const Result *result;
    const Source *source;
    GHashTable *counts; // line number to GArray of Count
    GPtrArray *columns; // of Measure: those that some line has
} Listing;

char *html_line_id(const Result *result, const char *file, uint32_t line)
{
    g_autofree char *id =
        g_strdup_printf("%s-%s-%u", result->chapter ? result->chapter : "program", file, line);
    return g_strcanon(g_steal_pointer(&id), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-", '_');
}

static void gather_counts(Listing *listing)
{
    for (guint i = 0; i < listing->result->lines->len; i++) {
        const CountRow *row = listing->result->lines->pdata[i];
        if (g_strcmp0(row->file, listing->source->name) == 0)
            g_hash_table_insert(listing->counts, GUINT_TO_POINTER(row->line), row->counts);
    }
    g_autoptr(GList) rows = g_hash_table_get_values(listing->counts);
    for (const Measure *measure = measures; measure->label; measure++) {
        for (const GList *row = rows; row; row = row->next) {
            if (counts_get(row->data, measure->count) > 0) {
                g_ptr_array_add(listing->columns, (void *)measure);
                break;
            }
        }
    }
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
        html_finding_tone(finding), listing->columns->len + 1, finding_kind_name(finding->kind));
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
    const GArray *counts = g_hash_table_lookup(listing->counts, GUINT_TO_POINTER(line));
    for (guint i = 0; i < listing->columns->len; i++) {
        g_autofree char *value = measure_value(listing->columns->pdata[i], counts);
        g_string_append_printf(page, "<td>%s</td>", value ? value : "");
    }
    g_string_append_printf(page, "</tr>\n%s", remarks->str);
}

void html_append_source(GString *page, const Result *result, const Source *source)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    Listing listing = {result, source, counts, columns};
    gather_counts(&listing);

    g_string_append(page, "<h3><code>");
    html_append_text(page, source->name);
    g_string_append(page, "</code></h3>\n<div class=\"listing\"><table class=\"source\">\n");
    if (columns->len > 0) {
        g_string_append(page, "<tr><th></th><th></th>");
        for (guint i = 0; i < columns->len; i++)
            g_string_append_printf(page, "<th>%s</th>", ((Measure *)columns->pdata[i])->label);
        g_string_append(page, "</tr>\n");
    }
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
