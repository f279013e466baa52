// Chapter 13's oracle and cases. Its structures are filled both by name and by position.
#include "grading.h"

enum { IN, OUT };
enum { COUNT, FACTOR };

static size_t describe(const int64_t *sizes, Buffer *buffers)
{
    const size_t n = (size_t)sizes[COUNT];
    buffers[IN] = (Buffer){"d_in", ROLE_INPUT, PLACE_DEVICE, ELEMENT_F32, n, 1, 0};
    buffers[OUT] = (Buffer){"d_out", ROLE_OUTPUT, PLACE_DEVICE, ELEMENT_F32, n, 1, 1e-5};
    return 2;
}

static void fill(const Call *call, Random *random)
{
    random_floats(random, call->buffers[IN], (size_t)call->sizes[COUNT], -1, 1);
}

static void write_line(const Call *call, float slope, float offset)
{
    const float *in = call->buffers[IN];
    float *out = call->buffers[OUT];
    for (int64_t i = 0; i < call->sizes[COUNT]; i++)
        out[i] = slope * in[i] + offset;
}

static void oracle(const Call *call, size_t row_step)
{
    (void)row_step;
    write_line(call, (float)call->sizes[FACTOR], 0);
}

static void added(const Call *call, size_t row_step)
{
    (void)row_step;
    write_line(call, 1, (float)call->sizes[FACTOR]);
}

static double flops(const int64_t *sizes)
{
    return (double)sizes[COUNT];
}

static const Mistake mistakes[] = {
    {"added", "The factor was added to each element.", "Which operator scales?", added},
};

static const Function scale = {
    .name = "scale",
    .size_names = {"n", "factor"},
    .describe = describe,
    .fill = fill,
    .oracle = oracle,
    .mistakes = mistakes,
    .mistake_count = COUNT_OF(mistakes),
    .flops = flops,
};

static void a_few_elements(void **state)
{
    check_trial(state, (Trial){&scale, {0, 3}});
    check_trial(state, (Trial){&scale, {5, 3}});
}

static void many_blocks(void **state)
{
    check_trial(state, (Trial){&scale, {4099, -2}});
}

static void a_large_array(void **state)
{
    check_trial(state, (Trial){&scale, {1 << 25, 3}});
}

static const struct CMUnitTest small[] = {cmocka_unit_test(a_few_elements),
                                          cmocka_unit_test(many_blocks)};
static const struct CMUnitTest unoptimised[] = {cmocka_unit_test(a_few_elements)};
static const struct CMUnitTest large[] = {cmocka_unit_test(a_large_array)};
static const Trial largest[] = {{&scale, {1 << 26, 3}}};

const ChapterCases chapter_cases = {
    .small = LIST_OF(small),
    .unoptimised = LIST_OF(unoptimised),
    .large = LIST_OF(large),
    .counted = {&scale, {1 << 14, 3}},
    .probe = {&scale, {1 << 24, 3}},
    .timed = {&scale, {1 << 25, 3}},
    .bench = LIST_OF(largest),
    .extremes = LIST_OF(largest),
};
