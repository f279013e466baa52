// Chapter 1's oracle and cases.
#include "grading.h"

enum { IN, OUT };

static size_t describe_device(const int64_t *sizes, Buffer *buffers)
{
    const size_t n = (size_t)sizes[0];
    buffers[IN] = (Buffer){"d_in", ROLE_INPUT, PLACE_DEVICE, ELEMENT_I32, n, 1, 0};
    buffers[OUT] = (Buffer){"d_out", ROLE_OUTPUT, PLACE_DEVICE, ELEMENT_I32, n, 1, 0};
    return 2;
}

static size_t describe_host(const int64_t *sizes, Buffer *buffers)
{
    const size_t n = (size_t)sizes[0];
    buffers[IN] = (Buffer){"in", ROLE_INPUT, PLACE_HOST, ELEMENT_I32, n, 1, 0};
    buffers[OUT] = (Buffer){"out", ROLE_OUTPUT, PLACE_HOST, ELEMENT_I32, n, 1, 0};
    return 2;
}

// The whole range that the contract allows, so that a detour through float loses digits.
static void fill(const Call *call, Random *random)
{
    random_ints(random, call->buffers[IN], (size_t)call->sizes[0], INT32_MIN / 2, INT32_MAX / 2);
}

static void multiply(const Call *call, int32_t factor)
{
    const int32_t *in = call->buffers[IN];
    int32_t *out = call->buffers[OUT];
    for (int64_t i = 0; i < call->sizes[0]; i++)
        out[i] = factor * in[i];
}

static void oracle(const Call *call, size_t row_step)
{
    (void)row_step;
    multiply(call, 2);
}

static void copied(const Call *call, size_t row_step)
{
    (void)row_step;
    multiply(call, 1);
}

static void through_float(const Call *call, size_t row_step)
{
    (void)row_step;
    const int32_t *in = call->buffers[IN];
    int32_t *out = call->buffers[OUT];
    for (int64_t i = 0; i < call->sizes[0]; i++) {
        const float doubled = 2.0f * (float)in[i];
        out[i] = doubled >= (float)INT32_MAX ? INT32_MAX : (int32_t)doubled;
    }
}

static const Mistake mistakes[] = {
    {"not-doubled", "The output is a copy of the input.",
     "Where is the value doubled, and is that the array that reaches the output?", copied},
    {"through-float", "The output is the doubled input, rounded to the 24 bits that a float holds.",
     "Which value in your arithmetic is not an integer?", through_float},
};

// call.c tells the two apart by their ids.
static const Function on_device = {
    .id = 0,
    .name = "vector_double",
    .size_names = {"n"},
    .describe = describe_device,
    .fill = fill,
    .oracle = oracle,
    .mistakes = mistakes,
    .mistake_count = COUNT_OF(mistakes),
};

static const Function on_host = {
    .id = 1,
    .name = "vector_double_host",
    .size_names = {"n"},
    .describe = describe_host,
    .fill = fill,
    .oracle = oracle,
    .mistakes = mistakes,
    .mistake_count = COUNT_OF(mistakes),
};

static void check(void **state, const Function *function, int64_t n)
{
    check_trial(state, (Trial){function, {n}});
}

static void empty_array(void **state)
{
    check(state, &on_device, 0);
}

// Every remainder that a vector of four can leave.
static void a_few_elements(void **state)
{
    for (int64_t n = 1; n <= 4; n++)
        check(state, &on_device, n);
}

static void around_one_block(void **state)
{
    check(state, &on_device, 31);
    check(state, &on_device, 256);
    check(state, &on_device, 257);
    check(state, &on_device, 1024);
    check(state, &on_device, 1025);
}

static void many_blocks(void **state)
{
    check(state, &on_device, 4098);
    check(state, &on_device, 70003);
}

static void host_arrays(void **state)
{
    check(state, &on_host, 0);
    check(state, &on_host, 1);
    check(state, &on_host, 259);
    check(state, &on_host, 5002);
}

static void ragged_unoptimised(void **state)
{
    check(state, &on_device, 1);
    check(state, &on_device, 259);
    check(state, &on_host, 35);
}

static void large_arrays(void **state)
{
    check(state, &on_host, (1 << 24) + 1);
    check(state, &on_device, 1 << 25);
}

static void more_than_65535_full_blocks(void **state)
{
    check(state, &on_device, (1 << 26) + 3);
}

static const struct CMUnitTest small[] = {
    cmocka_unit_test(empty_array),      cmocka_unit_test(a_few_elements),
    cmocka_unit_test(around_one_block), cmocka_unit_test(many_blocks),
    cmocka_unit_test(host_arrays),
};
static const struct CMUnitTest unoptimised[] = {cmocka_unit_test(ragged_unoptimised)};
static const struct CMUnitTest large[] = {
    cmocka_unit_test(large_arrays),
    cmocka_unit_test(more_than_65535_full_blocks),
};
static const Trial bench[] = {{&on_device, {1 << 28}}};
static const Trial extremes[] = {{&on_device, {1 << 28}}};

const ChapterCases chapter_cases = {
    .small = LIST_OF(small),
    .unoptimised = LIST_OF(unoptimised),
    .large = LIST_OF(large),
    .counted = {&on_device, {1 << 16}},
    .probe = {&on_device, {1 << 24}},
    .timed = {&on_device, {1 << 25}},
    .bench = LIST_OF(bench),
    .extremes = LIST_OF(extremes),
};
