// Compares an output with the oracle's, and describes an element that is wrong.
#include "grade/judge/compare.h"

#include <math.h>
#include <string.h>

enum { STRETCH = 256 }; // elements that are compared at once
enum { SHORT_BITS = 16 };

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

bool output_is_as_before(const Comparison *comparison, size_t index)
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
        return can_tell && output_is_as_before(comparison, index) ? ELEMENT_UNWRITTEN
                                                                  : ELEMENT_RIGHT;
    }
    const long double actual = value_at(buffer, comparison->actual, index);
    const long double expected = value_at(buffer, comparison->expected, index);
    if (actual == expected || fabsl(actual - expected) <= allowed_error(buffer, expected) ||
        (isnan(actual) && isnan(expected)))
        return ELEMENT_RIGHT;
    return output_is_as_before(comparison, index) ? ELEMENT_UNWRITTEN : ELEMENT_WRONG;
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

// Sets the state of each error and returns the number of elements. With no `states`, it stops at
// the first error and returns its index.
static size_t find_errors(const Comparison *comparison, uint8_t *states)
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
            for (; index < end; index++) {
                const ElementState state = state_at(comparison, row_is_known, index);
                if (states != NULL)
                    states[index] = (uint8_t)state;
                else if (state != ELEMENT_RIGHT)
                    return index;
            }
        }
    }
    return count;
}

size_t output_first_error(const Comparison *comparison)
{
    return find_errors(comparison, NULL);
}

uint8_t *output_states(const Comparison *comparison)
{
    uint8_t *states = g_malloc0(comparison->buffer->width * comparison->buffer->height);
    find_errors(comparison, states);
    return states;
}

bool output_is_right(const Comparison *comparison)
{
    return output_first_error(comparison) == comparison->buffer->width * comparison->buffer->height;
}

char *output_describe_error(const Comparison *comparison, size_t index)
{
    const Buffer *buffer = comparison->buffer;
    const size_t x = index % buffer->width;
    const size_t y = index / buffer->width;
    const int digits = element_digits(buffer->type);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "The first wrong element, `%s[%zu]`", buffer->name, index);
    if (buffer->height > 1)
        g_string_append_printf(text, " (row %zu, column %zu)", y, x);
    const long double actual = value_at(buffer, comparison->actual, index);
    if (state_at(comparison, y % comparison->row_step == 0, index) == ELEMENT_UNWRITTEN)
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
    const long double wraps = (expected - actual) / (1 << SHORT_BITS);
    if (!element_is_float(buffer->type) && !output_is_as_before(comparison, index) && actual > 0 &&
        wraps >= 1 && wraps == truncl(wraps))
        g_string_append_printf(text,
                               ": it is short by %.0Lf times 2^%d, as a count of %d bits is "
                               "once it has wrapped",
                               wraps, SHORT_BITS, SHORT_BITS);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}
