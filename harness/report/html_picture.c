// Draws a warp's request and an output map as inline SVG.
#include "report/html_parts.h"

#include "report/diagram.h"

#include <inttypes.h>
#include <math.h>

// In pixels.
enum {
    CELL = 12,
    BYTE_WIDTH = 4,
    GRID_LEFT = 100,
    GRID_TOP = 32,
    GAUGE_LEFT = GRID_LEFT + (WARP_LANES + 2) * CELL,
    NOTE_LEFT = GAUGE_LEFT + SECTOR_BYTES * BYTE_WIDTH + CELL,
    PICTURE_WIDTH = NOTE_LEFT + 130,
    MAP_WIDTH = 640,
    MAP_HEIGHT = 320,
    LARGEST_MAP_CELL = 20,
};

enum { LANES_A_TICK = 4, MAP_COLUMNS = 128, MAP_ROWS = 96, ARRAY_MAP_COLUMNS = 64 };

void html_append_bar(GString *page, const char *label, const char *tone, double share,
                     const char *value)
{
    g_string_append_printf(page, "<div class=\"bar %s\">", tone);
    html_append_between(page, "<span>", label, "</span>");
    g_string_append_printf(page, "<i style=\"width:%ld%%\"></i>", lround(100 * share));
    html_append_between(page, "<span>", value, "</span></div>\n");
}

static void append_box(GString *page, const char *kind, size_t x, size_t y, size_t width,
                       size_t height)
{
    g_string_append_printf(page,
                           "<rect class=\"%s\" x=\"%zu\" y=\"%zu\" width=\"%zu\" height=\"%zu\"/>",
                           kind, x, y, width, height);
}

static void append_label(GString *page, size_t x, size_t top, const char *text)
{
    g_string_append_printf(page, "<text x=\"%zu\" y=\"%zu\">%s</text>", x, top + CELL - 2, text);
}

// The gauge shows which of a sector's bytes are wanted, or how long a bank's queue is.
static void append_row(GString *page, const WarpPicture *picture, const DiagramRow *row, size_t top)
{
    g_autofree char *place =
        g_strdup_printf(picture->is_shared ? "bank %" PRIu64 : "byte %" PRIu64, row->place);
    append_label(page, 0, top, place);
    for (size_t lane = 0; lane < WARP_LANES; lane++)
        if (picture->active_lanes >> lane & 1)
            append_box(page, row->lanes >> lane & 1 ? "hit" : "idle", GRID_LEFT + lane * CELL, top,
                       CELL - 1, CELL - 1);

    append_box(page, "idle", GAUGE_LEFT, top, (size_t)SECTOR_BYTES * BYTE_WIDTH, CELL - 1);
    for (size_t i = 0; i < SECTOR_BYTES; i++)
        if (picture->is_shared ? i < row->words : row->bytes >> i & 1)
            append_box(page, "hit", GAUGE_LEFT + i * BYTE_WIDTH, top,
                       picture->is_shared ? BYTE_WIDTH - 1 : BYTE_WIDTH, CELL - 1);
    if (row->lanes) {
        g_autofree char *note = diagram_row_note(picture, row);
        append_label(page, NOTE_LEFT, top, note);
    }
    g_string_append_c(page, '\n');
}

// A page has room for all the banks, in order, and the idle ones are the point.
static WarpDiagram with_idle_banks(const WarpDiagram *busy)
{
    WarpDiagram all = {.row_count = BANKS};
    for (size_t bank = 0; bank < BANKS; bank++)
        all.rows[bank].place = bank;
    for (size_t i = 0; i < busy->row_count; i++)
        all.rows[busy->rows[i].place] = busy->rows[i];
    return all;
}

void html_append_warp_picture(GString *page, const WarpPicture *picture)
{
    const WarpDiagram diagram = warp_diagram(picture);
    const WarpDiagram drawn = picture->is_shared ? with_idle_banks(&diagram) : diagram;
    g_autofree char *caption = warp_caption(picture);
    html_append_between(page, "<figure><figcaption>", caption, "</figcaption>\n");
    g_string_append_printf(
        page, "<svg role=\"img\" aria-label=\"Lanes against %s\" width=\"%d\" height=\"%zu\">\n",
        picture->is_shared ? "banks" : "sectors", PICTURE_WIDTH, GRID_TOP + drawn.row_count * CELL);
    const size_t heading_top = GRID_TOP - CELL - 3;
    append_label(page, 0, heading_top, picture->is_shared ? "" : "sector at");
    append_label(page, GRID_LEFT, 0, "lane");
    append_label(page, GAUGE_LEFT, heading_top, picture->is_shared ? "its queue" : "its 32 bytes");
    for (size_t lane = 0; lane < WARP_LANES; lane += LANES_A_TICK) {
        g_autofree char *number = g_strdup_printf("%zu", lane);
        append_label(page, GRID_LEFT + lane * CELL, heading_top, number);
    }
    for (size_t i = 0; i < drawn.row_count; i++)
        append_row(page, picture, &drawn.rows[i], GRID_TOP + i * CELL);
    g_string_append(page, "</svg></figure>\n");

    g_autofree char *cost = warp_cost(picture);
    g_autofree char *textbook_cost = warp_textbook_cost(picture);
    html_append_between(page, "<p>", warp_legend(picture), "</p>\n");
    html_append_bar(page, "this request", "warn", warp_bar_share(picture, picture->cost), cost);
    if (textbook_cost)
        html_append_bar(page, "the textbook's", "good",
                        warp_bar_share(picture, picture->textbook_cost), textbook_cost);
}

static const char *cell_class(char cell)
{
    if (cell == CELL_RIGHT)
        return "right";
    return cell == CELL_WRONG ? "wrong" : "unwritten";
}

void html_append_output_map(GString *page, const OutputMap *map)
{
    OutputMap *fitted =
        output_map_shrink(map, map->height == 1 ? ARRAY_MAP_COLUMNS : MAP_COLUMNS, MAP_ROWS);
    if (!fitted)
        return;
    const size_t side =
        MIN(LARGEST_MAP_CELL, MIN(MAP_WIDTH / fitted->columns, MAP_HEIGHT / fitted->rows));
    g_autofree char *caption = output_map_caption(fitted);
    html_append_between(page, "<figure><figcaption>", caption, ".</figcaption>\n");
    g_string_append_printf(page,
                           "<svg role=\"img\" aria-label=\"Where the output is wrong\" "
                           "width=\"%zu\" height=\"%zu\" shape-rendering=\"crispEdges\">\n",
                           fitted->columns * side, fitted->rows * side);
    for (size_t y = 0; y < fitted->rows; y++) {
        const char *cells = fitted->cells + y * fitted->columns;
        for (size_t x = 0, run = 0; x < fitted->columns; x += run) {
            for (run = 1; x + run < fitted->columns && cells[x + run] == cells[x];)
                run++;
            if (cells[x] != CELL_PAST_END)
                append_box(page, cell_class(cells[x]), x * side, y * side, run * side, side);
        }
    }
    g_string_append(page, "</svg>\n<p class=\"dim\"><span class=\"key right\"></span>right"
                          "<span class=\"key wrong\"></span>wrong"
                          "<span class=\"key unwritten\"></span>never written</p></figure>\n");
    output_map_destroy(fitted);
}
