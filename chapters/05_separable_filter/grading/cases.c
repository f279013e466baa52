// Chapter 5's oracle and cases.
#include "grading.h"

#include <float.h>

enum { IN, OUT, SCRATCH, TAPS };
enum { WIDTH, HEIGHT, RADIUS };
enum { MAX_RADIUS = 16 };

// Pixels lie in [-1, 1] and the taps' sizes add up to at most this, so no sum passes its square.
static const float MOST_GAIN = 2.0f;

static size_t describe(const int64_t *sizes, Buffer *buffers)
{
    const size_t width = (size_t)sizes[WIDTH];
    const size_t height = (size_t)sizes[HEIGHT];
    const size_t taps = 2 * (size_t)sizes[RADIUS] + 1;
    // The worst that rounding can do to two passes, in any order of summing, with room to spare for
    // one sum over the whole window. One wrong tap or pixel is hundreds of times more.
    const double tolerance = 2.0 * (double)(taps + 2) * FLT_EPSILON * MOST_GAIN * MOST_GAIN;
    buffers[IN] = (Buffer){"d_in", ROLE_INPUT, PLACE_DEVICE, ELEMENT_F32, width, height, 0};
    buffers[OUT] =
        (Buffer){"d_out", ROLE_OUTPUT, PLACE_DEVICE, ELEMENT_F32, width, height, tolerance};
    buffers[SCRATCH] =
        (Buffer){"d_scratch", ROLE_SCRATCH, PLACE_DEVICE, ELEMENT_F32, width, height, 0};
    buffers[TAPS] = (Buffer){"taps", ROLE_INPUT, PLACE_HOST, ELEMENT_F32, taps, 1, 0};
    return 4;
}

// The taps are not symmetric, some are negative, and none is so small that it could be left out.
static void fill(const Call *call, Random *random)
{
    random_floats(random, call->buffers[IN], (size_t)(call->sizes[WIDTH] * call->sizes[HEIGHT]), -1,
                  1);
    float *taps = call->buffers[TAPS];
    const size_t count = 2 * (size_t)call->sizes[RADIUS] + 1;
    const float largest = MOST_GAIN / (float)count;
    random_floats(random, taps, count, 0.6f * largest, largest);
    for (size_t k = 2; k < count; k += 5)
        taps[k] = -taps[k];
}

typedef enum { BORDER_CLAMP, BORDER_ZERO, BORDER_WRAP, BORDER_MIRROR } Border;

// How to filter. All zeros is the contract's way.
typedef struct {
    Border border;
    bool flips_taps;
    bool drops_last_tap;
    bool skips_rows;
    bool skips_columns;
} Method;

// The element that stands in for index `i` of a line, or -1 for a zero.
static int64_t resolve(int64_t i, int64_t length, Border border)
{
    if (i >= 0 && i < length)
        return i;
    if (border == BORDER_ZERO)
        return -1;
    if (border == BORDER_WRAP)
        return (i % length + length) % length;
    if (border == BORDER_MIRROR)
        i = i < 0 ? -i : 2 * (length - 1) - i;
    if (i < 0)
        return 0;
    return i < length ? i : length - 1;
}

// One direction's weights.
typedef struct {
    double weight[2 * MAX_RADIUS + 1];
    int64_t radius;
} Pass;

static Pass make_pass(const Call *call, Method method, bool skipped)
{
    if (skipped)
        return (Pass){.weight = {1.0}};
    const float *taps = call->buffers[TAPS];
    Pass pass = {.radius = call->sizes[RADIUS]};
    const int64_t last = 2 * pass.radius;
    for (int64_t k = 0; k <= last - method.drops_last_tap; k++)
        pass.weight[k] = taps[method.flips_taps ? last - k : k];
    return pass;
}

// The sum down column `x`, around row `y`.
static double column_sum(const Call *call, const Pass *down, Border border, int64_t x, int64_t y)
{
    const float *in = call->buffers[IN];
    const int64_t column = resolve(x, call->sizes[WIDTH], border);
    double sum = 0;
    for (int64_t k = 0; column >= 0 && k <= 2 * down->radius; k++) {
        const int64_t row = resolve(y + k - down->radius, call->sizes[HEIGHT], border);
        if (row >= 0)
            sum += down->weight[k] * in[row * call->sizes[WIDTH] + column];
    }
    return sum;
}

// The two passes commute. With the columns first, one row of output needs only one row of column
// sums, so that rows can be sampled; those are made a span at a time.
static void filter(const Call *call, size_t row_step, Method method)
{
    enum { SPAN = 1024 };
    const Pass across = make_pass(call, method, method.skips_rows);
    const Pass down = make_pass(call, method, method.skips_columns);
    const int64_t width = call->sizes[WIDTH];
    float *out = call->buffers[OUT];
    double sums[SPAN + 2 * MAX_RADIUS] = {0};

    for (int64_t y = 0; y < call->sizes[HEIGHT]; y += (int64_t)row_step) {
        for (int64_t first = 0; first < width; first += SPAN) {
            const int64_t count = width - first < SPAN ? width - first : SPAN;
            for (int64_t i = 0; i < count + 2 * across.radius; i++)
                sums[i] = column_sum(call, &down, method.border, first + i - across.radius, y);
            for (int64_t i = 0; i < count; i++) {
                double sum = 0;
                for (int64_t k = 0; k <= 2 * across.radius; k++)
                    sum += across.weight[k] * sums[i + k];
                out[y * width + first + i] = (float)sum;
            }
        }
    }
}

static void oracle(const Call *call, size_t row_step)
{
    filter(call, row_step, (Method){0});
}

static void taps_flipped(const Call *call, size_t row_step)
{
    filter(call, row_step, (Method){.flips_taps = true});
}

static void last_tap_dropped(const Call *call, size_t row_step)
{
    filter(call, row_step, (Method){.drops_last_tap = true});
}

static void rows_only(const Call *call, size_t row_step)
{
    filter(call, row_step, (Method){.skips_columns = true});
}

static void columns_only(const Call *call, size_t row_step)
{
    filter(call, row_step, (Method){.skips_rows = true});
}

static void unfiltered(const Call *call, size_t row_step)
{
    filter(call, row_step, (Method){.skips_rows = true, .skips_columns = true});
}

static void zero_borders(const Call *call, size_t row_step)
{
    filter(call, row_step, (Method){.border = BORDER_ZERO});
}

static void wrapped_borders(const Call *call, size_t row_step)
{
    filter(call, row_step, (Method){.border = BORDER_WRAP});
}

static void mirrored_borders(const Call *call, size_t row_step)
{
    filter(call, row_step, (Method){.border = BORDER_MIRROR});
}

static const Mistake mistakes[] = {
    {"taps-flipped", "The output is what the taps would give in reverse order.",
     "Does taps[0] belong to the leftmost neighbour or to the rightmost?", taps_flipped},
    {"tap-missing", "The output is what the filter would give without its last tap.",
     "How many taps are there, and how many do you copy and add?", last_tap_dropped},
    {"one-pass", "Only the rows were filtered.",
     "Which array holds the second pass's result, and which one is returned?", rows_only},
    {"one-pass", "Only the columns were filtered.",
     "Which array holds the first pass's result, and which one does the second pass read?",
     columns_only},
    {"unfiltered", "The output is a copy of the input.",
     "Does each step read the array that the step before it wrote?", unfiltered},
    {"borders-only", "Only the borders are wrong: neighbours outside the image counted as 0.",
     "Which element stands in for one past the end?", zero_borders},
    {"borders-only",
     "Only the borders are wrong: neighbours outside the image came from its far side.",
     "Which element stands in for one past the end?", wrapped_borders},
    {"borders-only", "Only the borders are wrong: the image was mirrored at its edges.",
     "Which element stands in for one past the end?", mirrored_borders},
};

// Keeps the oracle to a few hundred million products. An odd step visits every row of a tile.
static size_t row_step(const int64_t *sizes)
{
    const int64_t products = sizes[WIDTH] * sizes[HEIGHT] * 2 * (2 * sizes[RADIUS] + 1);
    return (size_t)(products >> 27) | 1;
}

static const Function separable_filter = {
    .name = "separable_filter",
    .size_names = {"width", "height", "radius"},
    .describe = describe,
    .fill = fill,
    .oracle = oracle,
    .mistakes = mistakes,
    .mistake_count = COUNT_OF(mistakes),
    .row_step = row_step,
};

static void check(void **state, int64_t width, int64_t height, int64_t radius)
{
    check_trial(state, (Trial){&separable_filter, {width, height, radius}});
}

static void empty_image(void **state)
{
    check(state, 0, 3, 1);
    check(state, 3, 0, 1);
}

// The first has an inside as well as borders, and is square, so that the commonest mistakes can be
// told apart on it. On a single pixel they would all look alike.
static void small_images(void **state)
{
    check(state, 6, 6, 1);
    check(state, 7, 4, 1);
    check(state, 5, 9, 0);
}

static void radius_past_the_image(void **state)
{
    check(state, 1, 1, 2);
    check(state, 3, 2, MAX_RADIUS);
}

// Code may take a path of its own for each radius.
static void every_radius(void **state)
{
    for (int64_t radius = 3; radius < MAX_RADIUS; radius++)
        check(state, radius + 2, 3, radius);
}

static void several_ragged_tiles(void **state)
{
    check(state, 32, 32, 2);
    check(state, 68, 35, MAX_RADIUS);
    check(state, 37, 72, 3);
}

static void sides_longer_than_a_block(void **state)
{
    check(state, 2, 1031, 3);
    check(state, 1061, 2, 9);
}

static void ragged_unoptimised(void **state)
{
    check(state, 5, 3, 2);
}

static void longest_sides(void **state)
{
    check(state, 32768, 1, MAX_RADIUS);
    check(state, 3, 32768, 7);
    check(state, 32768, 1028, 4);
    check(state, 1023, 32767, MAX_RADIUS);
}

static void more_than_65535_tiles(void **state)
{
    check(state, 8191, 8195, 1);
}

static const struct CMUnitTest small[] = {
    cmocka_unit_test(empty_image),           cmocka_unit_test(small_images),
    cmocka_unit_test(radius_past_the_image), cmocka_unit_test(every_radius),
    cmocka_unit_test(several_ragged_tiles),  cmocka_unit_test(sides_longer_than_a_block),
};
static const struct CMUnitTest unoptimised[] = {cmocka_unit_test(ragged_unoptimised)};
static const struct CMUnitTest large[] = {
    cmocka_unit_test(longest_sides),
    cmocka_unit_test(more_than_65535_tiles),
};
static const Trial bench[] = {
    {&separable_filter, {16384, 16384, 1}},  {&separable_filter, {16384, 16384, 2}},
    {&separable_filter, {16384, 16384, 4}},  {&separable_filter, {16384, 16384, 8}},
    {&separable_filter, {16384, 16384, 12}}, {&separable_filter, {16384, 16384, 16}},
};
static const Trial extremes[] = {
    {&separable_filter, {32768, 1, MAX_RADIUS}},
    {&separable_filter, {1, 32768, MAX_RADIUS}},
    {&separable_filter, {32768, 8192, MAX_RADIUS}},
    {&separable_filter, {8192, 32768, MAX_RADIUS}},
};

const ChapterCases chapter_cases = {
    .small = LIST_OF(small),
    .unoptimised = LIST_OF(unoptimised),
    .large = LIST_OF(large),
    .counted = {&separable_filter, {128, 64, MAX_RADIUS}},
    .probe = {&separable_filter, {4096, 4096, 8}},
    .timed = {&separable_filter, {8192, 4096, 8}},
    .bench = LIST_OF(bench),
    .extremes = LIST_OF(extremes),
};
