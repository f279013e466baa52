// The results of `workbook bench` as a bar chart in SVG.
#include "report/bench.h"

#include "report/html.h"

enum {
    WIDTH = 900,
    TOP = 96,
    LEFT = 290,
    FULL_BAR = 380, // the length of a bar that reaches the limit
    BAR_HEIGHT = 12,
    BAR_STEP = 14,
    ROW_HEIGHT = 56,
    MARGIN = 16,
};

enum { TEXTBOOK, TUNED, PEER, SERIES };
static const char *const colours[SERIES] = {"#9db7d5", "#1f5fa8", "#d98324"};

static void append_label(GString *svg, double x, double y, const char *style, const char *text)
{
    g_string_append_printf(svg, "<text x=\"%.0f\" y=\"%.0f\" %s>", x, y, style);
    html_append_text(svg, text);
    g_string_append(svg, "</text>\n");
}

static void append_bar(GString *svg, double x, double y, double length, size_t series)
{
    g_string_append_printf(
        svg, "<rect x=\"%.0f\" y=\"%.0f\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n", x, y,
        length, BAR_HEIGHT, colours[series]);
}

static void append_row(GString *svg, const BenchRow *row, double top)
{
    append_label(svg, MARGIN, top + BAR_STEP, "font-weight=\"bold\"", row->exercise);
    append_label(svg, MARGIN, top + 2 * BAR_STEP + 2, "fill=\"#555\"", row->example);
    const double times[SERIES] = {row->textbook_ms, row->tuned_ms, row->peer_ms};
    for (size_t series = 0; series < SERIES; series++) {
        const double share = bench_share_of_limit(row, times[series]);
        if (share <= 0)
            continue;
        const double y = top + (double)series * BAR_STEP;
        const double length = MIN(share, 1.15) * FULL_BAR;
        append_bar(svg, LEFT, y, length, series);
        g_autofree char *label = g_strdup_printf(
            "%.*f%%  %s%s", share < 0.1, 100 * share, series == PEER ? row->peer : "",
            series == PEER && row->peer_is_the_limit ? " (the limit)" : "");
        append_label(svg, LEFT + length + 6, y + BAR_HEIGHT - 2,
                     "font-size=\"11\" stroke=\"#fff\" stroke-width=\"3\" paint-order=\"stroke\"",
                     label);
    }
}

static void append_heading(GString *svg, const Bench *bench)
{
    enum { LINE = 20, LEGEND_STEP = 150 };
    static const char *const names[SERIES] = {"textbook solution", "tuned solution", "peer"};
    g_autofree char *title = g_strdup_printf("Speed as a share of the measured limit: %s, CUDA %s",
                                             bench->device, bench->cuda_version);
    append_label(svg, MARGIN, MARGIN + 10, "font-size=\"16\" font-weight=\"bold\"", title);
    append_label(
        svg, MARGIN, MARGIN + 10 + LINE, "fill=\"#555\"",
        "The dashed line is a copy of the same bytes within the device, unless a row names "
        "another limit.");
    for (size_t series = 0; series < SERIES; series++) {
        const double x = MARGIN + (double)series * LEGEND_STEP;
        append_bar(svg, x, MARGIN + 2 * LINE + 4, BAR_HEIGHT, series);
        append_label(svg, x + BAR_HEIGHT + 6, MARGIN + 2 * LINE + 14, "", names[series]);
    }
}

char *bench_to_svg(const Bench *bench)
{
    const unsigned height = TOP + bench->rows->len * ROW_HEIGHT;
    GString *svg = g_string_new(NULL);
    g_string_printf(svg,
                    "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %u\" width=\"%d\" "
                    "font-family=\"sans-serif\" font-size=\"13\">\n"
                    "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
                    "<path d=\"M%d %dV%u\" stroke=\"#333\" stroke-dasharray=\"4 3\"/>\n",
                    WIDTH, height, WIDTH, LEFT + FULL_BAR, TOP - 8, height - 8);
    append_heading(svg, bench);
    for (guint i = 0; i < bench->rows->len; i++)
        append_row(svg, &g_array_index(bench->rows, BenchRow, i), TOP + i * ROW_HEIGHT);
    return g_string_free(g_string_append(svg, "</svg>\n"), FALSE);
}
