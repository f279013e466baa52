// Compares an output with the oracle's, and describes how a wrong one is wrong.
#include "grade/judge/compare.h"

#include <math.h>
#include <string.h>

enum { MAX_BLOCK_THREADS = 1024, MAX_TILE_SIDE = 64, MAX_BORDER = 16, MAP_SIDE = 64 };
enum { STRETCH = 256 }; // elements that are compared at once

typedef enum { ELEMENT_RIGHT, ELEMENT_WRONG, ELEMENT_UNWRITTEN } ElementState;

Comparison comparison_of(const Workload *workload, size_t index, const void *actual)
{
    return (Comparison){
        &workload->buffers[index],    actual,           workload->reference.buffers[index],
        workload->reference.row_step, workload->poison, workload->given[index]};
}

static long double value_at(const Buffer *buffer, const void *values, size_t index)
{
    return element_value(buffer->type, values, index);
}

static bool is_as_before(const Comparison *comparison, size_t index)
{
    const size_t size = element_bytes(comparison->buffer->type);
    const uint64_t poison = comparison->poison * UINT64_C(0x0101010101010101);
    const void *before = comparison->buffer->role == ROLE_IN_PLACE
                             ? (const char *)comparison->given + index * size
                             : (const void *)&poison;
    return memcmp((const char *)comparison->actual + index * size, before, size) == 0;
}

static long double allowed_error(const Buffer *buffer, long double expected)
{
    return isfinite(expected) ? buffer->tolerance + buffer->relative_tolerance * fabsl(expected)
                              : 0;
}

static ElementState state_at(const Comparison *comparison, bool row_is_known, size_t index)
{
    const Buffer *buffer = comparison->buffer;
    if (!row_is_known) {
        // A narrow element may rightly equal the poison, and one in place its input.
        const bool can_tell =
            element_bytes(buffer->type) >= sizeof(float) && buffer->role != ROLE_IN_PLACE;
        return can_tell && is_as_before(comparison, index) ? ELEMENT_UNWRITTEN : ELEMENT_RIGHT;
    }
    const long double actual = value_at(buffer, comparison->actual, index);
    const long double expected = value_at(buffer, comparison->expected, index);
    if (actual == expected || fabsl(actual - expected) <= allowed_error(buffer, expected) ||
        (isnan(actual) && isnan(expected)))
        return ELEMENT_RIGHT;
    return is_as_before(comparison, index) ? ELEMENT_UNWRITTEN : ELEMENT_WRONG;
}

static ElementState state_of(const Comparison *comparison, size_t x, size_t y)
{
    return state_at(comparison, y % comparison->row_step == 0, y * comparison->buffer->width + x);
}

// The next two loops have a fixed length and no branch, so that the compiler vectorises them.

// In single precision, with a margin for its rounding: what it doubts is looked at again.
static bool floats_are_surely_close(const Buffer *buffer, const float *actual,
                                    const float *expected)
{
    const double margin = 1 - 0x1p-20;
    const float absolute = (float)(buffer->tolerance * margin);
    const float relative = (float)(buffer->relative_tolerance * margin);
    int32_t close = 0;
    for (size_t i = 0; i < STRETCH; i++)
        close += (actual[i] == expected[i]) |
                 (fabsf(actual[i] - expected[i]) < absolute + relative * fabsf(expected[i]));
    return close == STRETCH;
}

static bool words_lack(const uint32_t *words, uint32_t value)
{
    int32_t found = 0;
    for (size_t i = 0; i < STRETCH; i++)
        found += words[i] == value;
    return found == 0;
}

// Of the STRETCH elements from `index` on. False says only that each needs a look of its own.
static bool stretch_is_surely_right(const Comparison *comparison, bool row_is_known, size_t index)
{
    const Buffer *buffer = comparison->buffer;
    const size_t size = element_bytes(buffer->type);
    const void *actual = (const char *)comparison->actual + index * size;
    const void *expected = (const char *)comparison->expected + index * size;
    if (!row_is_known)
        return size == sizeof(uint32_t) && words_lack(actual, comparison->poison * 0x01010101u);
    return memcmp(actual, expected, STRETCH * size) == 0 ||
           (buffer->type == ELEMENT_F32 && floats_are_surely_close(buffer, actual, expected));
}

// Returns the number of elements if there is none.
static size_t first_error(const Comparison *comparison)
{
    const Buffer *buffer = comparison->buffer;
    const size_t count = buffer->width * buffer->height;
    // Rows that are all known are taken as one, however short each is.
    const size_t row_length = comparison->row_step == 1 ? count : buffer->width;
    for (size_t y = 0, index = 0; index < count; y++) {
        const bool row_is_known = y % comparison->row_step == 0;
        for (const size_t row_end = index + row_length; index < row_end;) {
            const size_t end = MIN(index + STRETCH, row_end);
            if (end - index == STRETCH && stretch_is_surely_right(comparison, row_is_known, index))
                index = end;
            for (; index < end; index++)
                if (state_at(comparison, row_is_known, index) != ELEMENT_RIGHT)
                    return index;
        }
    }
    return count;
}

bool output_is_right(const Comparison *comparison)
{
    return first_error(comparison) == comparison->buffer->width * comparison->buffer->height;
}

char *output_describe_first_error(const Comparison *comparison)
{
    const Buffer *buffer = comparison->buffer;
    const size_t index = first_error(comparison);
    const size_t x = index % buffer->width;
    const size_t y = index / buffer->width;
    const int digits = element_digits(buffer->type);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "The first wrong element, `%s[%zu]`", buffer->name, index);
    if (buffer->height > 1)
        g_string_append_printf(text, " (row %zu, column %zu)", y, x);
    const long double actual = value_at(buffer, comparison->actual, index);
    if (state_of(comparison, x, y) == ELEMENT_UNWRITTEN)
        g_string_append_printf(text, ", still holds %s (%.*Lg)",
                               buffer->role == ROLE_IN_PLACE ? "its input" : "the grader's filler",
                               digits, actual);
    else
        g_string_append_printf(text, ", is %.*Lg", digits, actual);
    const long double expected = value_at(buffer, comparison->expected, index);
    if (y % comparison->row_step == 0)
        g_string_append_printf(text, ", and should be %.*Lg", digits, expected);
    if (allowed_error(buffer, expected) > 0)
        g_string_append_printf(text, " (within %.2Lg)", allowed_error(buffer, expected));
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

typedef struct {
    size_t written;
    size_t unwritten;
    size_t wrong;
    size_t first_unwritten;
    size_t written_end;                   // one past the last written element
    size_t written_width, written_height; // of the smallest corner that holds all of them
    size_t border;                        // the narrowest that holds every error
    bool has_nan;
} Survey;

static Survey survey_output(const Comparison *comparison)
{
    const Buffer *buffer = comparison->buffer;
    Survey survey = {.first_unwritten = SIZE_MAX};
    for (size_t y = 0, index = 0; y < buffer->height; y++) {
        for (size_t x = 0; x < buffer->width; x++, index++) {
            const ElementState state = state_of(comparison, x, y);
            if (!is_as_before(comparison, index)) {
                survey.written++;
                survey.written_end = index + 1;
                survey.written_width = MAX(survey.written_width, x + 1);
                survey.written_height = y + 1;
            }
            if (state == ELEMENT_RIGHT)
                continue;
            const size_t across = MIN(x + 1, buffer->width - x);
            const size_t down = MIN(y + 1, buffer->height - y);
            survey.border = MAX(survey.border, MIN(across, down));
            if (state == ELEMENT_UNWRITTEN) {
                survey.unwritten++;
                survey.first_unwritten = MIN(survey.first_unwritten, index);
            } else {
                survey.wrong++;
                survey.has_nan |= isnan(value_at(buffer, comparison->actual, index)) != 0;
            }
        }
    }
    return survey;
}

static bool corner_is_right(const Comparison *comparison, size_t width, size_t height)
{
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            if (state_of(comparison, x, y) != ELEMENT_RIGHT)
                return false;
    return true;
}

// For an output in which all that was written is right.
static const char *unwritten_pattern(const Comparison *comparison, const Survey *survey,
                                     char **sentence)
{
    const Buffer *buffer = comparison->buffer;
    const size_t count = buffer->width * buffer->height;
    const size_t width = survey->written_width;
    const size_t height = survey->written_height;
    if (survey->written == 0) {
        *sentence = g_strdup_printf("nothing was written to `%s`", buffer->name);
        return "nothing-written";
    }
    if (buffer->height > 1 && corner_is_right(comparison, width, height)) {
        g_autofree char *rows = g_strdup_printf("%zu of the %zu rows", height, buffer->height);
        g_autofree char *columns = g_strdup_printf("%zu of the %zu columns", width, buffer->width);
        g_autofree char *both = g_strdup_printf("%s and %s", rows, columns);
        const char *part = width == buffer->width     ? rows
                           : height == buffer->height ? columns
                                                      : both;
        *sentence = g_strdup_printf("only the first %s of `%s` were written", part, buffer->name);
        const bool is_one_tile = MAX(width, height) <= MAX_TILE_SIDE && width * height * 4 < count;
        return is_one_tile ? "one-block-only" : "edges-unwritten";
    }
    if (survey->written_end <= survey->first_unwritten) {
        *sentence = g_strdup_printf("only the first %zu of the %zu elements of `%s` were written",
                                    survey->written_end, count, buffer->name);
        const bool is_one_block =
            survey->written_end <= MAX_BLOCK_THREADS && survey->written_end * 2 < count;
        return is_one_block ? "one-block-only" : "tail-unwritten";
    }
    return NULL;
}

const char *output_find_pattern(const Comparison *comparison, char **sentence)
{
    const Buffer *buffer = comparison->buffer;
    const Survey survey = survey_output(comparison);
    const char *pattern =
        survey.wrong == 0 ? unwritten_pattern(comparison, &survey, sentence) : NULL;
    if (pattern != NULL)
        return pattern;
    if (survey.has_nan) {
        *sentence = g_strdup_printf("`%s` holds NaN", buffer->name);
        return "not-a-number";
    }
    if (survey.border <= MAX_BORDER && MIN(buffer->width, buffer->height) > 2 * survey.border + 4) {
        *sentence = g_strdup_printf("the inside of `%s` is right, and every wrong element is "
                                    "within %zu of an edge",
                                    buffer->name, survey.border);
        return "borders-only";
    }
    *sentence = g_strdup_printf(
        "the errors cover %zu of the %zu elements of `%s`%s", survey.wrong + survey.unwritten,
        buffer->width * buffer->height, buffer->name,
        survey.unwritten > 0 ? ", and some of those were never written" : "");
    return NULL;
}

static size_t divide_up(size_t count, size_t divisor)
{
    return (count + divisor - 1) / divisor;
}

OutputMap *output_draw_map(const Comparison *comparison)
{
    const Buffer *buffer = comparison->buffer;
    const bool wraps = buffer->height == 1;
    OutputMap *map = g_new(OutputMap, 1);
    *map = (OutputMap){
        .buffer = g_strdup(buffer->name),
        .width = buffer->width,
        .height = buffer->height,
        .cell_width = divide_up(buffer->width, wraps ? MAP_SIDE * MAP_SIDE / 8 : MAP_SIDE),
        .cell_height = divide_up(buffer->height, MAP_SIDE),
    };
    const size_t cells_across = divide_up(buffer->width, map->cell_width);
    map->columns = (uint32_t)MIN(cells_across, MAP_SIDE);
    map->rows = (uint32_t)(wraps ? divide_up(cells_across, MAP_SIDE)
                                 : divide_up(buffer->height, map->cell_height));
    map->cells = g_strnfill((gsize)map->columns * map->rows, CELL_PAST_END);
    for (size_t y = 0; y < buffer->height; y++) {
        for (size_t x = 0; x < buffer->width; x++) {
            char *cell = &map->cells[y / map->cell_height * map->columns + x / map->cell_width];
            const ElementState state = state_of(comparison, x, y);
            if (state == ELEMENT_WRONG)
                *cell = CELL_WRONG;
            else if (state == ELEMENT_UNWRITTEN && *cell != CELL_WRONG)
                *cell = CELL_UNWRITTEN;
            else if (*cell == CELL_PAST_END)
                *cell = CELL_RIGHT;
        }
    }
    return map;
}
