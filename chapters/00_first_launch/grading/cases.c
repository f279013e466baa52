// Chapter 0's oracle and trials.
#include "trials.h"

enum { BLOCKS, THREADS };

static size_t describe(const int64_t *sizes, Buffer *buffers)
{
    const size_t count = (size_t)(sizes[BLOCKS] * sizes[THREADS]);
    buffers[0] = (Buffer){"d_out", ROLE_OUTPUT, PLACE_DEVICE, ELEMENT_I32, count, 1};
    return 1;
}

static void oracle(const Call *call)
{
    int32_t *out = call->buffers[0];
    for (int64_t i = 0; i < call->sizes[BLOCKS] * call->sizes[THREADS]; i++)
        out[i] = (int32_t)i;
}

static void thread_index(const Call *call)
{
    int32_t *out = call->buffers[0];
    for (int64_t i = 0; i < call->sizes[BLOCKS] * call->sizes[THREADS]; i++)
        out[i] = (int32_t)(i % call->sizes[THREADS]);
}

static void block_index(const Call *call)
{
    int32_t *out = call->buffers[0];
    for (int64_t i = 0; i < call->sizes[BLOCKS] * call->sizes[THREADS]; i++)
        out[i] = (int32_t)(i / call->sizes[THREADS]);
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
    .oracle = oracle,
    .mistakes = mistakes,
    .mistake_count = COUNT_OF(mistakes),
};

const Trial trials[] = {
    {&first_launch, {0, 4}, SMALL},
    {&first_launch, {4, 0}, SMALL},
    {&first_launch, {1, 1}, SMALL},
    {&first_launch, {1, 4}, SMALL},
    {&first_launch, {3, 4}, SMALL | UNOPTIMISED},
    {&first_launch, {5, 1}, SMALL | UNOPTIMISED},
    {&first_launch, {7, 33}, SMALL | UNOPTIMISED | LAUNCHES_FAIL},
    {&first_launch, {3, 1024}, SMALL}, // the largest blocks
    {&first_launch, {1031, 3}, SMALL}, // more blocks than a block has threads
    {&first_launch, {259, 256}, SMALL},
    {&first_launch, {70001, 479}, LARGE}, // more than 65,535 blocks
    {&first_launch, {16, 256}, COUNTED},
    {&first_launch, {1 << 16, 256}, PROBE},
    {&first_launch, {1 << 17, 256}, TIMED},
    {&first_launch, {1 << 18, 1024}, EXTREME},
    {&first_launch, {1 << 28, 1}, EXTREME},
};
