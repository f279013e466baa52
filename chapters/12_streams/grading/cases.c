// Chapter 12's oracle and cases.
#include "grading.h"

enum { IN, OUT, WORK };

static size_t describe(const int64_t *sizes, Buffer *buffers)
{
    const size_t n = (size_t)sizes[0];
    const double tolerance = 2e-5; // ten roundings of the largest result, which is 17
    buffers[IN] = (Buffer){"in", ROLE_INPUT, PLACE_PINNED, ELEMENT_F32, n, 1, 0};
    buffers[OUT] = (Buffer){"out", ROLE_OUTPUT, PLACE_PINNED, ELEMENT_F32, n, 1, tolerance};
    buffers[WORK] = (Buffer){"d_work", ROLE_SCRATCH, PLACE_DEVICE, ELEMENT_F32, n, 1, 0};
    return 3;
}

static void fill(const Call *call, Random *random)
{
    random_floats(random, call->buffers[IN], (size_t)call->sizes[0], -2.0f, 2.0f);
}

// a x^2 + b x + c
static void evaluate(const Call *call, double a, double b, double c)
{
    const float *in = call->buffers[IN];
    float *out = call->buffers[OUT];
    for (int64_t i = 0; i < call->sizes[0]; i++)
        out[i] = (float)((a * in[i] + b) * in[i] + c);
}

static void oracle(const Call *call, size_t row_step)
{
    (void)row_step;
    evaluate(call, 3, 2, 1);
}

static void round_trip(const Call *call, size_t row_step)
{
    (void)row_step;
    evaluate(call, 0, 1, 0);
}

static void reversed(const Call *call, size_t row_step)
{
    (void)row_step;
    evaluate(call, 1, 2, 3);
}

static const Mistake mistakes[] = {
    {"not-evaluated", "The input came back unchanged.",
     "Does a kernel work on this chunk, and does the copy back come after it?", round_trip},
    {"coefficients-reversed", "The output is x^2 + 2x + 3.",
     "Which coefficient is multiplied by x twice?", reversed},
};

static const Function polynomial = {
    .name = "stream_polynomial",
    .size_names = {"n"},
    .describe = describe,
    .fill = fill,
    .oracle = oracle,
    .mistakes = mistakes,
    .mistake_count = COUNT_OF(mistakes),
};

static void check(void **state, int64_t n)
{
    check_trial(state, (Trial){&polynomial, {n}});
}

static void fewer_elements_than_chunks(void **state)
{
    for (int64_t n = 0; n <= 3; n++)
        check(state, n);
}

static void equal_chunks(void **state)
{
    check(state, 4096);
}

static void a_short_last_chunk(void **state)
{
    check(state, 1031);
    check(state, 10007);
}

// Long enough that chunks of a fixed 2^16 elements are three.
static void long_chunks(void **state)
{
    check(state, (1 << 17) + 261);
}

static void ragged_unoptimised(void **state)
{
    check(state, 521);
}

static void chunks_that_really_overlap(void **state)
{
    check(state, 1 << 24);
    check(state, (1 << 25) + 7);
}

static const struct CMUnitTest small[] = {
    cmocka_unit_test(fewer_elements_than_chunks),
    cmocka_unit_test(equal_chunks),
    cmocka_unit_test(a_short_last_chunk),
    cmocka_unit_test(long_chunks),
};
static const struct CMUnitTest unoptimised[] = {cmocka_unit_test(ragged_unoptimised)};
static const struct CMUnitTest large[] = {cmocka_unit_test(chunks_that_really_overlap)};
static const Trial extremes[] = {{&polynomial, {1 << 28}}};
static const Trial bench[] = {{&polynomial, {1 << 26}}};

// The limits in chapter.ini are worked out for the probe's size.
const ChapterCases chapter_cases = {
    .small = LIST_OF(small),
    .unoptimised = LIST_OF(unoptimised),
    .large = LIST_OF(large),
    .counted = {&polynomial, {1 << 16}},
    .probe = {&polynomial, {1 << 25}},
    .timed = {&polynomial, {1 << 25}},
    .bench = LIST_OF(bench),
    .extremes = LIST_OF(extremes),
};
