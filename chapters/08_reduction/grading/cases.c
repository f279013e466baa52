// Chapter 8's oracle and cases.
#include "grading.h"

enum { IN, SUM };
enum { USUAL_BLOCK = 256 };

static size_t describe(const int64_t *sizes, Buffer *buffers)
{
    buffers[IN] = (Buffer){"d_in", ROLE_INPUT, PLACE_DEVICE, ELEMENT_I32, (size_t)sizes[0], 1, 0};
    buffers[SUM] = (Buffer){"d_sum", ROLE_OUTPUT, PLACE_DEVICE, ELEMENT_I32, 1, 1, 0};
    return 2;
}

// As large as the contract allows, so that a sum kept in a float loses digits. Mostly positive, so
// that the elements of a part left out do not cancel.
static void fill(const Call *call, Random *random)
{
    const int64_t n = call->sizes[0];
    const int32_t most = (int32_t)(INT32_MAX / (n + 1));
    random_ints(random, call->buffers[IN], (size_t)n, -most / 4, most);
}

// A mistake's range is empty at sizes too small to show it. The whole array is added then, so that
// no other fault is taken for that mistake.
static void add_range(const Call *call, int64_t first, int64_t end)
{
    if (first < 0 || first >= end || end > call->sizes[0]) {
        first = 0;
        end = call->sizes[0];
    }
    const int32_t *in = call->buffers[IN];
    int32_t sum = 0;
    for (int64_t i = first; i < end; i++)
        sum += in[i];
    *(int32_t *)call->buffers[SUM] = sum;
}

static void oracle(const Call *call, size_t row_step)
{
    (void)row_step;
    add_range(call, 0, call->sizes[0]);
}

static void first_element(const Call *call, size_t row_step)
{
    (void)row_step;
    add_range(call, 0, 1);
}

static void first_warp(const Call *call, size_t row_step)
{
    (void)row_step;
    add_range(call, 0, 32);
}

static void first_block(const Call *call, size_t row_step)
{
    (void)row_step;
    add_range(call, 0, USUAL_BLOCK);
}

static void whole_vectors(const Call *call, size_t row_step)
{
    (void)row_step;
    add_range(call, 0, call->sizes[0] / 4 * 4);
}

static const Mistake mistakes[] = {
    {"first-element-only", "The result is the first element alone.",
     "Which thread ends up with the tree's sum, and is its value the one that you publish?",
     first_element},
    {"first-warp-only", "The result is the sum of the first 32 elements alone.",
     "A shuffle stays inside one warp. How do the other warps' sums reach the total?", first_warp},
    {"first-block-only", "The result is the sum of the first 256 elements alone.",
     "Which threads read the elements after those, and where does their sum go?", first_block},
    {"tail-dropped", "The result leaves out the elements after the last multiple of 4.",
     "Which thread adds the elements that do not fill a group?", whole_vectors},
};

static const Function sum = {
    .name = "reduce_sum",
    .size_names = {"n"},
    .describe = describe,
    .fill = fill,
    .oracle = oracle,
    .mistakes = mistakes,
    .mistake_count = COUNT_OF(mistakes),
};

static void check(void **state, int64_t n)
{
    check_trial(state, (Trial){&sum, {n}});
}

static void empty_sum_is_zero(void **state)
{
    check(state, 0);
}

static void part_of_a_warp(void **state)
{
    check(state, 1);
    check(state, 6);
    check(state, 31);
}

static void several_warps(void **state)
{
    check(state, 97);
    check(state, 256);
}

static void several_blocks(void **state)
{
    check(state, 1027);
    check(state, 8192);
}

// More than 256 blocks of 256: a second pass cannot give each block's sum a thread.
static void more_blocks_than_a_block_has_threads(void **state)
{
    check(state, 70001);
}

static void ragged_unoptimised(void **state)
{
    check(state, 301);
}

static void millions_of_elements(void **state)
{
    check(state, 1 << 25);
    check(state, (1 << 26) + 3);
}

static const struct CMUnitTest small[] = {
    cmocka_unit_test(empty_sum_is_zero),
    cmocka_unit_test(part_of_a_warp),
    cmocka_unit_test(several_warps),
    cmocka_unit_test(several_blocks),
    cmocka_unit_test(more_blocks_than_a_block_has_threads),
};
static const struct CMUnitTest unoptimised[] = {cmocka_unit_test(ragged_unoptimised)};
static const struct CMUnitTest large[] = {cmocka_unit_test(millions_of_elements)};
static const Trial extremes[] = {{&sum, {1 << 28}}};
static const Trial bench[] = {{&sum, {1 << 28}}};

// The limits in chapter.ini are worked out for the counted size.
const ChapterCases chapter_cases = {
    .small = LIST_OF(small),
    .unoptimised = LIST_OF(unoptimised),
    .large = LIST_OF(large),
    .counted = {&sum, {1 << 19}},
    .probe = {&sum, {1 << 24}},
    .timed = {&sum, {1 << 25}},
    .bench = LIST_OF(bench),
    .extremes = LIST_OF(extremes),
};
