// Finds the period of some errors, or the stretch that holds them, and puts that in words.
#include "grade/judge/spread.h"

#include <glib.h>

#include "base/divisor.h"

#include <string.h>

// Any two runs of errors have a period.
enum { LEAST_RUNS = 3 };

Spread spread_of(const uint8_t *flags, size_t length)
{
    Spread spread = {.length = length};
    size_t runs = 0, period = 0, longest = 0, last_start = 0;
    size_t leading = 0; // a run at the very start may be the end of a band, so it sets no period
    for (size_t start = 0; start < length; start++) {
        if (flags[start] == 0)
            continue;
        const uint8_t *after = memchr(flags + start, 0, length - start);
        const size_t end = after != NULL ? (size_t)(after - flags) : length;
        spread.first = runs++ == 0 ? start : spread.first;
        spread.last = end - 1;
        spread.errors += end - start;
        if (start == 0)
            leading = end;
        else
            longest = MAX(longest, end - start);
        if (last_start != 0 && period != 1)
            period =
                (size_t)greatest_common_divisor((int64_t)(start - last_start), (int64_t)period);
        last_start = start;
        start = end;
    }
    if (runs < LEAST_RUNS || longest >= period || runs * 2 < length / period)
        return spread;
    const size_t band_start = last_start % period;
    if (leading == 0 || (period - band_start) % period + leading <= longest) {
        spread.period = period;
        spread.band_start = band_start;
        spread.band_length = longest;
    }
    return spread;
}

// "the last row", "the first 3 rows", "row 5", "rows 5 to 7"
static void append_stretch(GString *text, const char *noun, size_t start, size_t count,
                           size_t length)
{
    const char *end = start == 0 ? "first" : start + count == length ? "last" : NULL;
    if (end != NULL && count == 1)
        g_string_append_printf(text, "the %s %s", end, noun);
    else if (end != NULL)
        g_string_append_printf(text, "the %s %zu %ss", end, count, noun);
    else if (count == 1)
        g_string_append_printf(text, "%s %zu", noun, start);
    else
        g_string_append_printf(text, "%ss %zu to %zu", noun, start, start + count - 1);
}

static char *describe_band(const Spread *spread, const char *noun)
{
    const size_t period = spread->period;
    const size_t start = spread->band_start;
    const size_t count = MIN(spread->band_length, period - start);
    const size_t run_on = spread->band_length - count;
    GString *text = g_string_new(NULL);
    append_stretch(text, noun, start, count, period);
    if (run_on > 0)
        append_stretch(g_string_append(text, " and "), noun, 0, run_on, period);
    const size_t tiles = spread->length / period;
    const bool is_in_each = spread->errors >= tiles * spread->band_length;
    g_string_append_printf(text, " of %s tile of %zu", is_in_each ? "each" : "a", period);
    return g_string_free(text, FALSE);
}

char *spread_describe(const Spread *spread, const char *noun)
{
    if (spread->period != 0)
        return describe_band(spread, noun);
    const size_t extent = spread->last - spread->first + 1;
    // An element may be right by luck, so a stretch need not be wrong all through.
    const bool is_narrow = extent * 2 <= spread->length;
    const bool is_dense = spread->errors * 2 > extent;
    const bool is_tail = spread->first > 0 && spread->last + 1 == spread->length;
    if (!is_narrow && !(is_dense && (is_tail || extent * 8 <= spread->length * 7)))
        return NULL;
    GString *text = g_string_new(NULL);
    if (is_tail && extent > 1)
        g_string_printf(text, "the %ss from %zu on", noun, spread->first);
    else
        append_stretch(text, noun, spread->first, extent, spread->length);
    return g_string_free(text, FALSE);
}
