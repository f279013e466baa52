// Says where an output is wrong, in words that hold for every one of its errors, and draws that.
#include "grade/judge/error_pattern.h"

#include "grade/judge/spread.h"

#include <math.h>
#include <string.h>

enum { MAX_BLOCK_THREADS = 1024, MAX_TILE_SIDE = 64, MIN_TILE_SIDE = 16, MAX_BORDER = 16 };
enum { MAP_SIDE = 64 };

typedef struct {
    const Comparison *comparison;
    const uint8_t *states;
    const char *name;
    size_t width, height, count;
    Spread spread; // of the output as one line
} Survey;

static size_t divide_up(size_t count, size_t divisor)
{
    return (count + divisor - 1) / divisor;
}

static bool has_state(const uint8_t *states, size_t count, ElementState state)
{
    return memchr(states, (int)state, count) != NULL;
}

static bool has_error(const uint8_t *states, size_t count)
{
    return has_state(states, count, ELEMENT_WRONG) || has_state(states, count, ELEMENT_UNWRITTEN);
}

static bool part_is_right(const Survey *survey, size_t left, size_t top, size_t width,
                          size_t height)
{
    for (size_t y = top; y < top + height; y++)
        if (has_error(survey->states + y * survey->width + left, width))
            return false;
    return true;
}

static bool has_nan(const Survey *survey)
{
    const ElementType type = survey->comparison->buffer->type;
    for (size_t i = survey->spread.first; element_is_float(type) && i <= survey->spread.last; i++)
        if (survey->states[i] == ELEMENT_WRONG &&
            isnan(element_value(type, survey->comparison->actual, i)))
            return true;
    return false;
}

// One past the last element of a row that has changed.
static size_t written_length(const Survey *survey, size_t y)
{
    size_t length = survey->width;
    for (size_t i = (y + 1) * survey->width; i-- > y * survey->width; length--)
        if (survey->states[i] != ELEMENT_UNWRITTEN && !output_is_as_before(survey->comparison, i))
            break;
    return length;
}

static ErrorPattern unwritten_edges(const Survey *survey, size_t width, size_t height)
{
    g_autofree char *rows = g_strdup_printf("%zu of the %zu rows", height, survey->height);
    g_autofree char *columns = g_strdup_printf("%zu of the %zu columns", width, survey->width);
    g_autofree char *both = g_strdup_printf("%s and %s", rows, columns);
    const char *part = width == survey->width ? rows : height == survey->height ? columns : both;
    const bool is_one_tile = width < survey->width && height < survey->height &&
                             MAX(width, height) <= MAX_TILE_SIDE &&
                             width * height * 4 < survey->count;
    return (ErrorPattern){
        is_one_tile ? "one-block-only" : "edges-unwritten",
        g_strdup_printf("only the first %s of `%s` were written", part, survey->name)};
}

// For an output in which all that was written is right.
static ErrorPattern unwritten_pattern(const Survey *survey, uint64_t block_threads)
{
    size_t width = 0, height = 0, end = 0; // of all that was written
    for (size_t y = 0; y < survey->height; y++) {
        const size_t length = written_length(survey, y);
        width = MAX(width, length);
        height = length > 0 ? y + 1 : height;
        end = length > 0 ? y * survey->width + length : end;
    }
    if (end == 0)
        return (ErrorPattern){"nothing-written",
                              g_strdup_printf(survey->comparison->buffer->role == ROLE_IN_PLACE
                                                  ? "nothing in `%s` has changed"
                                                  : "nothing was written to `%s`",
                                              survey->name)};
    if (survey->height > 1 && part_is_right(survey, 0, 0, width, height))
        return unwritten_edges(survey, width, height);
    if (end > survey->spread.first)
        return (ErrorPattern){0};
    const bool is_one_block =
        end * 2 < survey->count &&
        (block_threads != 0 ? end == block_threads : end <= MAX_BLOCK_THREADS);
    return (ErrorPattern){
        is_one_block ? "one-block-only" : "tail-unwritten",
        g_strdup_printf("only the first %zu of the %zu elements of `%s` were written", end,
                        survey->count, survey->name)};
}

static ErrorPattern errors_in(const Survey *survey, const char *name, const char *place)
{
    const bool are_unwritten = !has_state(survey->states, survey->count, ELEMENT_WRONG);
    return (ErrorPattern){name, g_strdup_printf("`%s` is %s only in %s (%zu of its %zu elements)",
                                                survey->name, are_unwritten ? "unwritten" : "wrong",
                                                place, survey->spread.errors, survey->count)};
}

static ErrorPattern line_pattern(const Survey *survey, const Spread *spread, const char *noun)
{
    g_autofree char *place = spread_describe(spread, noun);
    return place != NULL ? errors_in(survey, spread->period != 0 ? "periodic" : NULL, place)
                         : (ErrorPattern){0};
}

// The narrowest border that holds every error, or 0 if no narrow one does.
static size_t border_of(const Survey *survey)
{
    for (size_t border = 1;
         border <= MAX_BORDER && MIN(survey->width, survey->height) > 2 * border + 4; border++)
        if (part_is_right(survey, border, border, survey->width - 2 * border,
                          survey->height - 2 * border))
            return border;
    return 0;
}

// The largest side of a tile such that every whole tile is right, or 0.
static size_t right_tile_side(const Survey *survey)
{
    for (size_t side = MAX_TILE_SIDE; side >= MIN_TILE_SIDE; side /= 2)
        if (MIN(survey->width, survey->height) >= side &&
            part_is_right(survey, 0, 0, survey->width / side * side, survey->height / side * side))
            return side;
    return 0;
}

// The rows that have an error, or the columns.
static Spread spread_by(const Survey *survey, bool by_rows)
{
    const size_t length = by_rows ? survey->height : survey->width;
    g_autofree uint8_t *flags = g_malloc0(length);
    for (size_t y = 0; y < survey->height; y++) {
        const uint8_t *row = survey->states + y * survey->width;
        if (by_rows)
            flags[y] = has_error(row, survey->width);
        for (size_t x = 0; !by_rows && x < survey->width; x++)
            flags[x] |= row[x];
    }
    return spread_of(flags, length);
}

static ErrorPattern matrix_pattern(const Survey *survey)
{
    const Spread columns = spread_by(survey, false);
    const Spread rows = spread_by(survey, true);
    const bool is_by_rows = rows.errors * survey->width < columns.errors * survey->height;
    ErrorPattern pattern =
        line_pattern(survey, is_by_rows ? &rows : &columns, is_by_rows ? "row" : "column");
    if (pattern.name != NULL)
        return pattern;
    const size_t border = border_of(survey);
    const size_t side = border != 1 ? right_tile_side(survey) : 0;
    pattern.name = side != 0 ? "edge-tiles" : border != 0 ? "borders-only" : NULL;
    if (pattern.name == NULL || pattern.sentence != NULL)
        return pattern;
    g_autofree char *place =
        side != 0 ? g_strdup_printf("the partial tiles that tiles of %zu x %zu leave", side, side)
                  : g_strdup_printf("a border of %zu along its edges", border);
    return errors_in(survey, pattern.name, place);
}

static ErrorPattern find_pattern(const Survey *survey, uint64_t block_threads)
{
    ErrorPattern pattern = {0};
    if (!has_state(survey->states, survey->count, ELEMENT_WRONG))
        pattern = unwritten_pattern(survey, block_threads);
    else if (has_nan(survey))
        pattern = (ErrorPattern){"not-a-number", g_strdup_printf("`%s` holds NaN", survey->name)};
    if (pattern.sentence != NULL)
        return pattern;
    // Of rows that the oracle left out, nobody can say that they are right.
    const size_t step = survey->comparison->row_step;
    if (step > 1 && survey->height > 1)
        return (ErrorPattern){NULL, g_strdup_printf("one row of `%s` in %zu was compared, and that "
                                                    "showed %zu errors",
                                                    survey->name, step, survey->spread.errors)};
    if (MIN(survey->width, survey->height) > 1)
        pattern = matrix_pattern(survey);
    if (pattern.sentence == NULL)
        pattern = line_pattern(survey, &survey->spread, "element");
    if (pattern.sentence == NULL && survey->spread.errors == survey->count)
        pattern.sentence = g_strdup_printf("every element of `%s` is wrong", survey->name);
    if (pattern.sentence == NULL)
        pattern.sentence =
            g_strdup_printf("the errors cover %zu of the %zu elements of `%s`%s",
                            survey->spread.errors, survey->count, survey->name,
                            has_state(survey->states, survey->count, ELEMENT_UNWRITTEN)
                                ? ", and some of those look unwritten"
                                : "");
    return pattern;
}

ErrorPattern error_pattern_find(const Comparison *comparison, const uint8_t *states,
                                uint64_t block_threads, bool *is_dense)
{
    const Buffer *buffer = comparison->buffer;
    const size_t count = buffer->width * buffer->height;
    const Survey survey = {comparison,
                           states,
                           buffer->name,
                           buffer->width,
                           buffer->height,
                           count,
                           spread_of(states, count)};
    *is_dense = survey.spread.errors * 2 > count - survey.spread.first;
    return find_pattern(&survey, block_threads);
}

OutputMap *error_pattern_draw(const Comparison *comparison, const uint8_t *states)
{
    const Buffer *buffer = comparison->buffer;
    const bool wraps = buffer->height == 1;
    OutputMap *map = g_new(OutputMap, 1);
    *map = (OutputMap){
        .buffer = g_strdup(buffer->name),
        .width = buffer->width,
        .height = buffer->height,
        .cell_width = divide_up(buffer->width, wraps ? MAP_SIDE * MAP_SIDE / 8 : MAP_SIDE),
        // Each cell has a row that was compared.
        .cell_height = MAX(divide_up(buffer->height, MAP_SIDE), wraps ? 1 : comparison->row_step),
    };
    const size_t cells_across = divide_up(buffer->width, map->cell_width);
    map->columns = (uint32_t)MIN(cells_across, MAP_SIDE);
    map->rows = (uint32_t)(wraps ? divide_up(cells_across, MAP_SIDE)
                                 : divide_up(buffer->height, map->cell_height));
    map->cells = g_strnfill((gsize)map->columns * map->rows, CELL_PAST_END);
    for (size_t y = 0; y < buffer->height; y++) {
        char *cell = &map->cells[y / map->cell_height * map->columns];
        for (size_t x = 0; x < buffer->width; x += map->cell_width, cell++) {
            const uint8_t *part = states + y * buffer->width + x;
            const size_t length = MIN(map->cell_width, buffer->width - x);
            if (*cell == CELL_WRONG || has_state(part, length, ELEMENT_WRONG))
                *cell = CELL_WRONG;
            else if (*cell == CELL_UNWRITTEN || has_state(part, length, ELEMENT_UNWRITTEN))
                *cell = CELL_UNWRITTEN;
            else
                *cell = CELL_RIGHT;
        }
    }
    return map;
}
