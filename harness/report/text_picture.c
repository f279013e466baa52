// Draws a warp's request, an output map and a table of counts, in plain ASCII.
#include "report/text_picture.h"

#include "report/diagram.h"
#include "report/wording.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    INDENT = 4,
    GRID_COLUMN = 21,
    NOTE_COLUMN = GRID_COLUMN + WARP_LANES + 2,
    NOTE_WIDTH = 25,
    MOST_ROWS = 6,
    LANES_A_TICK = 8,
    MAP_COLUMNS = 64,
    MAP_ROWS = 8,
    TALL_MAP_ROWS = 16,
    FEATURELESS_MAP_ROWS = 2,
    ARRAY_MAP_ROWS = 4,
    LABEL_WIDTH = 22,
    VALUE_WIDTH = 12,
};

// Ends a row with a remark, which goes below it in a narrow terminal.
static void end_row(Writer *writer, const char *note)
{
    if (writer->style.columns < NOTE_COLUMN + NOTE_WIDTH)
        writer_end_line(writer);
    writer_pad(writer, writer->column ? NOTE_COLUMN : INDENT + 2);
    writer_put(writer, INK_PLAIN, "%s", note);
    writer_end_line(writer);
}

static void write_diagram_row(Writer *writer, const WarpPicture *picture, const DiagramRow *row)
{
    writer_pad(writer, INDENT);
    writer_put(writer, INK_PLAIN, picture->is_shared ? "bank %" PRIu64 : "byte %" PRIu64,
               row->place);
    writer_pad(writer, GRID_COLUMN);
    for (uint32_t lane = 0; lane < WARP_LANES; lane++) {
        const bool touches = row->lanes >> lane & 1;
        const bool is_active = picture->active_lanes >> lane & 1;
        writer_put(writer, touches ? INK_YELLOW : INK_DIM, "%c",
                   touches ? '#' : (is_active ? '.' : ' '));
    }
    g_autofree char *note = diagram_row_note(picture, row);
    end_row(writer, note);
}

static void write_bar(Writer *writer, const char *label, Ink ink, double share, const char *note)
{
    g_autofree char *bar = g_strnfill((size_t)ceil(share * (double)WARP_LANES), '=');
    writer_pad(writer, INDENT);
    writer_put(writer, INK_PLAIN, "%s", label);
    writer_pad(writer, GRID_COLUMN);
    writer_put(writer, ink, "%s", bar);
    end_row(writer, note);
}

void write_warp_picture(Writer *writer, const WarpPicture *picture)
{
    const WarpDiagram diagram = warp_diagram(picture);
    g_autofree char *caption = warp_caption(picture);
    writer_wrap(writer, 2, INK_PLAIN, "%s", caption);
    writer_gap(writer);

    writer_pad(writer, INDENT);
    writer_put(writer, INK_DIM, "%-*s lane", GRID_COLUMN - INDENT - (int)strlen(" lane "),
               picture->is_shared ? "" : "sector at");
    for (uint32_t lane = 0; lane < WARP_LANES; lane += LANES_A_TICK) {
        writer_pad(writer, GRID_COLUMN + lane);
        writer_put(writer, INK_DIM, "%u", lane);
    }
    writer_end_line(writer);

    for (size_t i = 0; i < diagram.row_count; i++) {
        if (i == MOST_ROWS - 1 && diagram.row_count > MOST_ROWS + 1) {
            writer_wrap(writer, INDENT, INK_DIM, "... %zu more %s", diagram.row_count - MOST_ROWS,
                        picture->is_shared ? "banks" : "sectors");
            i = diagram.row_count - 1;
        }
        write_diagram_row(writer, picture, &diagram.rows[i]);
    }
    writer_gap(writer);

    g_autofree char *cost = warp_cost(picture);
    g_autofree char *textbook_cost = warp_textbook_cost(picture);
    writer_wrap(writer, 2, INK_PLAIN, "%s", warp_legend(picture));
    write_bar(writer, "this request", INK_YELLOW, warp_bar_share(picture, picture->cost), cost);
    if (textbook_cost)
        write_bar(writer, "the textbook's", INK_GREEN,
                  warp_bar_share(picture, picture->textbook_cost), textbook_cost);
}

static Ink cell_ink(char cell)
{
    if (cell == CELL_WRONG)
        return INK_RED;
    return cell == CELL_UNWRITTEN ? INK_YELLOW : INK_DIM;
}

// The share of its cells that are right.
static double right_share(const OutputMap *map)
{
    size_t right = 0;
    size_t all = 0;
    for (const char *cell = map->cells; *cell; cell++) {
        right += *cell == CELL_RIGHT;
        all += *cell != CELL_PAST_END;
    }
    return (double)right / (double)all;
}

// A merged cell shows its worst, so merging can turn a fine pattern solid. Then rows stay apart.
static OutputMap *fit_map(const OutputMap *map, uint32_t columns)
{
    uint32_t most_rows = map->height == 1 ? ARRAY_MAP_ROWS : MAP_ROWS;
    if (map->cells && !strchr(map->cells, CELL_RIGHT))
        most_rows = FEATURELESS_MAP_ROWS;
    OutputMap *small = output_map_shrink(map, columns, most_rows);
    if (!small || !map->cells || right_share(small) * 2 >= right_share(map))
        return small;
    output_map_destroy(small);
    return output_map_shrink(map, columns, map->height == 1 ? TALL_MAP_ROWS : map->rows);
}

static size_t first_row_to_show(const OutputMap *map)
{
    const size_t first_error = strspn(map->cells, (const char[]){CELL_RIGHT, '\0'});
    return map->rows > TALL_MAP_ROWS ? MIN(first_error / map->columns, map->rows - TALL_MAP_ROWS)
                                     : 0;
}

void write_output_map(Writer *writer, const OutputMap *map)
{
    OutputMap *small = fit_map(map, MIN(MAP_COLUMNS, writer->style.columns - INDENT));
    if (!small)
        return;
    const size_t top = first_row_to_show(small);
    const size_t bottom = MIN(top + TALL_MAP_ROWS, small->rows);
    g_autofree char *caption = output_map_caption(small);
    if (bottom - top < small->rows)
        writer_wrap(writer, 2, INK_PLAIN, "%s. Rows %" PRIu64 " to %" PRIu64 ":", caption,
                    top * small->cell_height, MIN(bottom * small->cell_height, small->height) - 1);
    else
        writer_wrap(writer, 2, INK_PLAIN, "%s:", caption);
    for (size_t row = top; row < bottom; row++) {
        writer_pad(writer, INDENT);
        for (size_t column = 0; column < small->columns; column++) {
            const char cell = small->cells[row * small->columns + column];
            writer_put(writer, cell_ink(cell), "%c", cell);
        }
        writer_end_line(writer);
    }
    writer_wrap(writer, INDENT, INK_DIM, "(%c right, %c wrong, %c never written)", CELL_RIGHT,
                CELL_WRONG, CELL_UNWRITTEN);
    output_map_destroy(small);
}

void write_count_table(Writer *writer, const CountColumn *columns, size_t column_count)
{
    writer_pad(writer, 2 + LABEL_WIDTH);
    for (size_t i = 0; i < column_count; i++)
        writer_put(writer, INK_BOLD, " %*s", VALUE_WIDTH, columns[i].heading);
    writer_end_line(writer);

    for (const Measure *measure = measures; measure->label; measure++) {
        bool is_counted = false;
        for (size_t i = 0; i < column_count; i++)
            is_counted |= columns[i].counts && counts_get(columns[i].counts, measure->count) > 0;
        if (!is_counted)
            continue;
        writer_pad(writer, measure->per ? INDENT : 2);
        writer_put(writer, INK_PLAIN, "%s", measure->label);
        writer_pad(writer, 2 + LABEL_WIDTH);
        for (size_t i = 0; i < column_count; i++) {
            g_autofree char *value = measure_value(measure, columns[i].counts);
            const char *nothing = columns[i].counts && !measure->per ? "0" : "-";
            writer_put(writer, INK_PLAIN, " %*s", VALUE_WIDTH, value ? value : nothing);
        }
        writer_end_line(writer);
    }
}
