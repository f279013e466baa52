// Chapter 11's oracle and cases.
#include "grading.h"

enum { A, B, C };
enum { M, N, K };

static size_t describe(const int64_t *sizes, Buffer *buffers)
{
    const size_t m = (size_t)sizes[M];
    const size_t n = (size_t)sizes[N];
    const size_t k = (size_t)sizes[K];
    // The terms are at most 1. This covers their rounding in any order, many times over, and is far
    // below one missing term.
    const double tolerance = 1e-6 * (double)(k + 1);
    buffers[A] = (Buffer){"d_a", ROLE_INPUT, PLACE_DEVICE, ELEMENT_F32, k, m, 0};
    buffers[B] = (Buffer){"d_b", ROLE_INPUT, PLACE_DEVICE, ELEMENT_F32, n, k, 0};
    buffers[C] = (Buffer){"d_c", ROLE_OUTPUT, PLACE_DEVICE, ELEMENT_F32, n, m, tolerance};
    return 3;
}

static void fill(const Call *call, Random *random)
{
    const int64_t *sizes = call->sizes;
    random_floats(random, call->buffers[A], (size_t)(sizes[M] * sizes[K]), -1.0f, 1.0f);
    random_floats(random, call->buffers[B], (size_t)(sizes[K] * sizes[N]), -1.0f, 1.0f);
}

// How a product reads its inputs, rightly or wrongly.
typedef struct {
    bool a_by_columns;
    bool b_by_columns;
    int64_t step; // above 0: the terms after the last whole step are left out
} Reading;

enum { STRIP = 256 };

// Up to STRIP elements of one row of C. Working along the row keeps the reads of B in the cache.
static void multiply_strip(const Call *call, Reading reading, int64_t row, int64_t first)
{
    const float *a = call->buffers[A];
    const float *b = call->buffers[B];
    float *c = call->buffers[C];
    const int64_t m = call->sizes[M];
    const int64_t n = call->sizes[N];
    const int64_t k = call->sizes[K];
    const int64_t terms = reading.step > 0 ? k - k % reading.step : k;
    const int64_t count = n - first < STRIP ? n - first : STRIP;
    const int64_t b_down = reading.b_by_columns ? 1 : n;
    const int64_t b_across = reading.b_by_columns ? k : 1;

    double sums[STRIP] = {0};
    for (int64_t term = 0; term < terms; term++) {
        const double factor = a[reading.a_by_columns ? term * m + row : row * k + term];
        for (int64_t j = 0; j < count; j++)
            sums[j] += factor * b[term * b_down + (first + j) * b_across];
    }
    for (int64_t j = 0; j < count; j++)
        c[row * n + first + j] = (float)sums[j];
}

static void multiply(const Call *call, size_t row_step, Reading reading)
{
    for (int64_t first = 0; first < call->sizes[N]; first += STRIP)
        for (int64_t row = 0; row < call->sizes[M]; row += (int64_t)row_step)
            multiply_strip(call, reading, row, first);
}

static void oracle(const Call *call, size_t row_step)
{
    multiply(call, row_step, (Reading){0});
}

static void a_transposed(const Call *call, size_t row_step)
{
    multiply(call, row_step, (Reading){.a_by_columns = true});
}

static void b_transposed(const Call *call, size_t row_step)
{
    multiply(call, row_step, (Reading){.b_by_columns = true});
}

static void whole_steps_of_16(const Call *call, size_t row_step)
{
    multiply(call, row_step, (Reading){.step = 16});
}

static void whole_steps_of_32(const Call *call, size_t row_step)
{
    multiply(call, row_step, (Reading){.step = 32});
}

#define LAST_STEP_DROPPED(oracle)                                                                  \
    {"last-step-dropped",                                                                          \
     "Each sum has only the terms that fill whole steps along k: none, if k is short.",            \
     "How many steps does your loop take when k is not a multiple of the step?", (oracle)}

static const Mistake mistakes[] = {
    {"transposed", "The output is what you get by reading A column by column.",
     "A has k elements in a row. How far apart are its rows in your index?", a_transposed},
    {"transposed", "The output is what you get by reading B column by column.",
     "B has n elements in a row. How far apart are its rows in your index?", b_transposed},
    LAST_STEP_DROPPED(whole_steps_of_16),
    LAST_STEP_DROPPED(whole_steps_of_32),
};

static double flops(const int64_t *sizes)
{
    return 2.0 * (double)sizes[M] * (double)sizes[N] * (double)sizes[K];
}

// Odd, so that the sampled rows fall at every place in a tile.
static size_t sampled_row_step(const int64_t *sizes)
{
    const double affordable_flops = 2e9;
    return (size_t)(flops(sizes) / affordable_flops) | 1U;
}

static const Function product = {
    .name = "matmul",
    .size_names = {"m", "n", "k"},
    .describe = describe,
    .fill = fill,
    .oracle = oracle,
    .mistakes = mistakes,
    .mistake_count = COUNT_OF(mistakes),
    .flops = flops,
    .row_step = sampled_row_step,
};

static void check(void **state, int64_t m, int64_t n, int64_t k)
{
    check_trial(state, (Trial){&product, {m, n, k}});
}

static void empty_sides(void **state)
{
    check(state, 0, 3, 2);
    check(state, 3, 0, 2);
    check(state, 2, 3, 0);
}

static void part_of_one_tile(void **state)
{
    check(state, 1, 1, 1);
    check(state, 2, 3, 5);
}

static void several_steps_along_k(void **state)
{
    check(state, 32, 32, 32);
    check(state, 7, 5, 35);
    check(state, 4, 8, 132);
}

static void several_tiles(void **state)
{
    check(state, 131, 67, 3);
    check(state, 5, 261, 6);
}

// Rows of whole float4s, and room for a tile of 128 x 128 with no edge: the sizes of a fast path.
static void whole_and_partial_tiles(void **state)
{
    check(state, 132, 136, 16);
}

static void ragged_unoptimised(void **state)
{
    check(state, 3, 5, 2);
}

static void longest_sides(void **state)
{
    check(state, 32768, 3, 5);
    check(state, 3, 32768, 5);
    check(state, 5, 3, 32768);
}

static void large_matrices(void **state)
{
    check(state, 1024, 768, 512);
    check(state, 1021, 1283, 517);
    check(state, 4099, 8191, 19);
}

static const struct CMUnitTest small[] = {
    cmocka_unit_test(empty_sides),
    cmocka_unit_test(part_of_one_tile),
    cmocka_unit_test(several_steps_along_k),
    cmocka_unit_test(several_tiles),
    cmocka_unit_test(whole_and_partial_tiles),
};
static const struct CMUnitTest unoptimised[] = {cmocka_unit_test(ragged_unoptimised)};
static const struct CMUnitTest large[] = {
    cmocka_unit_test(longest_sides),
    cmocka_unit_test(large_matrices),
};
static const Trial extremes[] = {{&product, {32768, 8192, 8}}, {&product, {8192, 32768, 8}}};
static const Trial bench[] = {{&product, {4096, 4096, 4096}}};

const ChapterCases chapter_cases = {
    .small = LIST_OF(small),
    .unoptimised = LIST_OF(unoptimised),
    .large = LIST_OF(large),
    .counted = {&product, {128, 128, 64}},
    .probe = {&product, {4096, 4096, 1024}},
    .timed = {&product, {2048, 2048, 2048}},
    .bench = LIST_OF(bench),
    .extremes = LIST_OF(extremes),
};
