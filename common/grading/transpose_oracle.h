// The oracle and the CMocka cases of a transpose. Two chapters set this one task with different
// rules, and the cases.c of each defines TRANSPOSE_NAME and includes this file.
#pragma once

#include "grading.h"

enum { IN, OUT };

static size_t describe(const int64_t *sizes, Buffer *buffers)
{
    const size_t width = (size_t)sizes[0];
    const size_t height = (size_t)sizes[1];
    buffers[IN] = (Buffer){"d_in", ROLE_INPUT, PLACE_DEVICE, ELEMENT_F32, width, height, 0};
    buffers[OUT] = (Buffer){"d_out", ROLE_OUTPUT, PLACE_DEVICE, ELEMENT_F32, height, width, 0};
    return 2;
}

static void fill(const Call *call, Random *random)
{
    random_floats(random, call->buffers[IN], (size_t)(call->sizes[0] * call->sizes[1]), -100, 100);
}

// Sets out[x][y] to in[x * x_step + y * y_step].
static void gather(const Call *call, size_t row_step, size_t x_step, size_t y_step)
{
    // A few rows of the input at a time stay in the CPU's cache while every column is visited.
    enum { BAND = 16 };
    const size_t width = (size_t)call->sizes[0];
    const size_t height = (size_t)call->sizes[1];
    const float *in = call->buffers[IN];
    float *out = call->buffers[OUT];
    for (size_t top = 0; top < height; top += BAND)
        for (size_t x = 0; x < width; x += row_step)
            for (size_t y = top; y < top + BAND && y < height; y++)
                out[x * height + y] = in[x * x_step + y * y_step];
}

static void oracle(const Call *call, size_t row_step)
{
    gather(call, row_step, 1, (size_t)call->sizes[0]);
}

static void copied(const Call *call, size_t row_step)
{
    gather(call, row_step, (size_t)call->sizes[1], 1);
}

static void sides_swapped(const Call *call, size_t row_step)
{
    Call swapped = *call;
    swapped.sizes[0] = call->sizes[1];
    swapped.sizes[1] = call->sizes[0];
    (void)row_step; // it counts rows of the other shape
    oracle(&swapped, 1);
}

static void truncated(const Call *call, size_t row_step)
{
    oracle(call, row_step);
    const size_t height = (size_t)call->sizes[1];
    float *out = call->buffers[OUT];
    for (size_t x = 0; x < (size_t)call->sizes[0]; x += row_step)
        for (size_t y = 0; y < height; y++)
            out[x * height + y] = (float)(int)out[x * height + y];
}

static const Mistake mistakes[] = {
    {"copied", "The output is a plain copy of the input.",
     "Where do a row and a column change places? Do they change places twice?", copied},
    {"square-only",
     "The input was read as `width` rows of `height`, so only squares come out right.",
     "How long is a row of the input, and how long is a row of the output?", sides_swapped},
    {"truncated", "Every value is in the right place, but has lost its fraction.",
     "What type holds a value between the read and the write?", truncated},
};

static const Function transpose = {
    .name = TRANSPOSE_NAME,
    .size_names = {"width", "height"},
    .describe = describe,
    .fill = fill,
    .oracle = oracle,
    .mistakes = mistakes,
    .mistake_count = COUNT_OF(mistakes),
};

static void check(void **state, int64_t width, int64_t height)
{
    check_trial(state, (Trial){&transpose, {width, height}});
}

static void empty_matrix(void **state)
{
    check(state, 0, 3);
    check(state, 3, 0);
}

// Squares go first, so that code that is right only for them can be told from code that never is.
static void square_matrices(void **state)
{
    check(state, 1, 1);
    check(state, 3, 3);
    check(state, 32, 32);
    check(state, 64, 64);
    check(state, 67, 67);
}

static void wide_and_tall_matrices(void **state)
{
    check(state, 3, 2);
    check(state, 2, 5);
    check(state, 96, 32);
}

// One side of each is a multiple of four, which a vector access may wrongly take for both.
static void several_ragged_tiles(void **state)
{
    check(state, 132, 69);
    check(state, 70, 140);
}

static void sides_longer_than_a_block(void **state)
{
    check(state, 1031, 2);
    check(state, 2, 2051);
}

static void longest_row(void **state)
{
    check(state, 32768, 1);
}

static void ragged_unoptimised(void **state)
{
    check(state, 35, 3);
    check(state, 2, 33);
}

static void longest_sides(void **state)
{
    check(state, 3, 32768);
    check(state, 32768, 1028);
    check(state, 1023, 32767);
}

static void more_than_65535_tiles(void **state)
{
    check(state, 8191, 8195);
}

static const struct CMUnitTest small[] = {
    cmocka_unit_test(empty_matrix),
    cmocka_unit_test(square_matrices),
    cmocka_unit_test(wide_and_tall_matrices),
    cmocka_unit_test(several_ragged_tiles),
    cmocka_unit_test(sides_longer_than_a_block),
    cmocka_unit_test(longest_row),
};
static const struct CMUnitTest unoptimised[] = {cmocka_unit_test(ragged_unoptimised)};
static const struct CMUnitTest large[] = {
    cmocka_unit_test(longest_sides),
    cmocka_unit_test(more_than_65535_tiles),
};
static const Trial extremes[] = {
    {&transpose, {32768, 1}},
    {&transpose, {1, 32768}},
    {&transpose, {32768, 8192}},
    {&transpose, {8192, 32768}},
};

// Everything in a ChapterCases but `bench`.
#define TRANSPOSE_CASES                                                                            \
    .small = LIST_OF(small), .unoptimised = LIST_OF(unoptimised), .large = LIST_OF(large),         \
    .counted = {&transpose, {256, 128}}, .probe = {&transpose, {4096, 4096}},                      \
    .timed = {&transpose, {8192, 4096}}, .extremes = LIST_OF(extremes)
