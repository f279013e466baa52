// Chapter 0's oracle and cases.
#include "grading.h"

enum { BLOCKS, THREADS };

static size_t describe(const int64_t *sizes, Buffer *buffers)
{
    const size_t count = (size_t)(sizes[BLOCKS] * sizes[THREADS]);
    buffers[0] = (Buffer){"d_out", ROLE_OUTPUT, PLACE_DEVICE, ELEMENT_I32, count, 1, 0};
    return 1;
}

static void no_inputs(const Call *call, Random *random)
{
    (void)call;
    (void)random;
}

// Each thread writes `per_block * its block + per_thread * its place in the block`.
static void write_values(const Call *call, int64_t per_block, int64_t per_thread)
{
    int32_t *out = call->buffers[0];
    for (int64_t block = 0; block < call->sizes[BLOCKS]; block++)
        for (int64_t thread = 0; thread < call->sizes[THREADS]; thread++)
            *out++ = (int32_t)(per_block * block + per_thread * thread);
}

static void oracle(const Call *call, size_t row_step)
{
    (void)row_step;
    write_values(call, call->sizes[THREADS], 1);
}

static void thread_index(const Call *call, size_t row_step)
{
    (void)row_step;
    write_values(call, 0, 1);
}

static void block_index(const Call *call, size_t row_step)
{
    (void)row_step;
    write_values(call, 1, 0);
}

static const Mistake mistakes[] = {
    {"index-in-block", "The values start again from 0 in every block.",
     "Is the value that a thread stores its index in the block, or in the whole grid?",
     thread_index},
    {"index-of-block", "Every thread of a block stores that block's number.",
     "What tells two threads of one block apart?", block_index},
};

static const Function first_launch = {
    .name = "first_launch",
    .size_names = {"blocks", "threads_per_block"},
    .describe = describe,
    .fill = no_inputs,
    .oracle = oracle,
    .mistakes = mistakes,
    .mistake_count = COUNT_OF(mistakes),
};

static void check(void **state, int64_t blocks, int64_t threads_per_block)
{
    check_trial(state, (Trial){&first_launch, {blocks, threads_per_block}});
}

static void no_threads(void **state)
{
    check(state, 0, 4);
    check(state, 4, 0);
}

static void one_block(void **state)
{
    check(state, 1, 1);
    check(state, 1, 4);
}

static void a_few_blocks(void **state)
{
    check(state, 3, 4);
    check(state, 5, 1);
    check(state, 7, 33);
}

static void full_blocks(void **state)
{
    check(state, 3, 1024);
}

static void many_blocks(void **state)
{
    check(state, 1031, 3);
    check(state, 259, 256);
}

static void more_than_65535_blocks(void **state)
{
    check(state, 70001, 479);
}

static const struct CMUnitTest small[] = {
    cmocka_unit_test(no_threads),  cmocka_unit_test(one_block),   cmocka_unit_test(a_few_blocks),
    cmocka_unit_test(full_blocks), cmocka_unit_test(many_blocks),
};
static const struct CMUnitTest unoptimised[] = {cmocka_unit_test(a_few_blocks)};
static const struct CMUnitTest large[] = {cmocka_unit_test(more_than_65535_blocks)};
static const Trial extremes[] = {{&first_launch, {1 << 18, 1024}}, {&first_launch, {1 << 28, 1}}};

const ChapterCases chapter_cases = {
    .small = LIST_OF(small),
    .unoptimised = LIST_OF(unoptimised),
    .large = LIST_OF(large),
    .counted = {&first_launch, {16, 256}},
    .probe = {&first_launch, {1 << 16, 256}},
    .timed = {&first_launch, {1 << 17, 256}},
    .extremes = LIST_OF(extremes),
};
