// Chapter 6's oracle and cases. One call makes two handles, evaluates both and destroys them.
#include "grading.h"

#include <float.h>

enum { X, FIRST, SECOND, FIRST_Y, SECOND_Y, BUFFER_COUNT };
enum { POINTS, COEFFICIENTS };

static size_t describe(const int64_t *sizes, Buffer *buffers)
{
    const size_t n = (size_t)sizes[POINTS];
    const size_t count = (size_t)sizes[COEFFICIENTS];
    // Each of `count` terms is at most 1, and passes through at most 2 * count roundings.
    const double tolerance = 2.0 * (double)(count * count) * FLT_EPSILON;
    buffers[X] = (Buffer){"d_x", ROLE_INPUT, PLACE_DEVICE, ELEMENT_F32, n, 1, 0};
    buffers[FIRST] = (Buffer){"coefficients", ROLE_INPUT, PLACE_HOST, ELEMENT_F32, count, 1, 0};
    buffers[FIRST_Y] = (Buffer){"d_y", ROLE_OUTPUT, PLACE_DEVICE, ELEMENT_F32, n, 1, tolerance};
    buffers[SECOND] = buffers[FIRST];
    buffers[SECOND].name = "second_coefficients";
    buffers[SECOND_Y] = buffers[FIRST_Y];
    buffers[SECOND_Y].name = "second_d_y";
    return BUFFER_COUNT;
}

static void fill(const Call *call, Random *random)
{
    random_floats(random, call->buffers[X], (size_t)call->sizes[POINTS], -1, 1);
    random_floats(random, call->buffers[FIRST], (size_t)call->sizes[COEFFICIENTS], -1, 1);
    random_floats(random, call->buffers[SECOND], (size_t)call->sizes[COEFFICIENTS], -1, 1);
}

static void evaluate(const Call *call, int from, int to, bool reversed)
{
    const float *coefficients = call->buffers[from];
    const float *x = call->buffers[X];
    float *y = call->buffers[to];
    const int64_t last = call->sizes[COEFFICIENTS] - 1;
    for (int64_t i = 0; i < call->sizes[POINTS]; i++) {
        double sum = 0;
        double power = 1;
        for (int64_t k = 0; k <= last; k++) {
            sum += coefficients[reversed ? last - k : k] * power;
            power *= x[i];
        }
        y[i] = (float)sum;
    }
}

static void oracle(const Call *call, size_t row_step)
{
    (void)row_step;
    evaluate(call, FIRST, FIRST_Y, false);
    evaluate(call, SECOND, SECOND_Y, false);
}

static void reversed(const Call *call, size_t row_step)
{
    (void)row_step;
    evaluate(call, FIRST, FIRST_Y, true);
    evaluate(call, SECOND, SECOND_Y, true);
}

static void shared_state(const Call *call, size_t row_step)
{
    (void)row_step;
    evaluate(call, SECOND, FIRST_Y, false);
    evaluate(call, SECOND, SECOND_Y, false);
}

static const Mistake mistakes[] = {
    {"coefficients-reversed", "The output is what the coefficients would give in reverse order.",
     "Which coefficient is the constant, and how often does your loop multiply it by x?", reversed},
    {"shared-state", "Two handles were made, and the first gave the second one's values.",
     "Where does a handle keep its coefficients, and who else can write there?", shared_state},
};

static const Function polynomial = {
    .name = "polynomial_evaluate",
    .size_names = {"n", "count"},
    .describe = describe,
    .fill = fill,
    .oracle = oracle,
    .mistakes = mistakes,
    .mistake_count = COUNT_OF(mistakes),
};

static void check(void **state, int64_t n, int64_t count)
{
    check_trial(state, (Trial){&polynomial, {n, count}});
}

static void no_points(void **state)
{
    check(state, 0, 3);
}

static void a_few_points(void **state)
{
    check(state, 1, 1);
    check(state, 7, 3);
}

static void most_coefficients(void **state)
{
    check(state, 259, 64);
}

static void many_blocks_of_points(void **state)
{
    check(state, 1024, 2);
    check(state, 9001, 5);
}

static void millions_of_points(void **state)
{
    check(state, (1 << 25) + 3, 4);
}

static const struct CMUnitTest small[] = {
    cmocka_unit_test(no_points),
    cmocka_unit_test(a_few_points),
    cmocka_unit_test(most_coefficients),
    cmocka_unit_test(many_blocks_of_points),
};
static const struct CMUnitTest unoptimised[] = {cmocka_unit_test(a_few_points)};
static const struct CMUnitTest large[] = {cmocka_unit_test(millions_of_points)};
static const Trial extremes[] = {{&polynomial, {1 << 28, 64}}};

const ChapterCases chapter_cases = {
    .small = LIST_OF(small),
    .unoptimised = LIST_OF(unoptimised),
    .large = LIST_OF(large),
    .counted = {&polynomial, {2048, 4}},
    .probe = {&polynomial, {1 << 24, 4}},
    .timed = {&polynomial, {1 << 25, 4}},
    .extremes = LIST_OF(extremes),
};
