// Chapter 6's oracle and trials. call.c makes two handles, evaluates both and destroys them.
#include "trials.h"

#include <float.h>

enum { X, FIRST, SECOND, FIRST_Y, SECOND_Y, BUFFER_COUNT };
enum { POINTS, COEFFICIENTS };
enum { MAX_COEFFICIENTS = 64 };

static size_t describe(const int64_t *sizes, Buffer *buffers)
{
    const size_t n = (size_t)sizes[POINTS];
    const size_t count = (size_t)sizes[COEFFICIENTS];
    // Each of `count` terms is at most 1, and passes through at most 2 * count roundings.
    const double tolerance = 2.0 * (double)(count * count) * FLT_EPSILON;
    buffers[X] = (Buffer){"d_x", ROLE_INPUT, PLACE_DEVICE, ELEMENT_F32, n, 1};
    buffers[FIRST] = (Buffer){"coefficients", ROLE_INPUT, PLACE_HOST, ELEMENT_F32, count, 1};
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

static void evaluate(const Call *call, const float *coefficients, float *y)
{
    const float *x = call->buffers[X];
    for (int64_t i = 0; i < call->sizes[POINTS]; i++) {
        double sum = 0;
        double power = 1;
        for (int64_t k = 0; k < call->sizes[COEFFICIENTS]; k++) {
            sum += coefficients[k] * power;
            power *= x[i];
        }
        y[i] = (float)sum;
    }
}

static void oracle(const Call *call)
{
    evaluate(call, call->buffers[FIRST], call->buffers[FIRST_Y]);
    evaluate(call, call->buffers[SECOND], call->buffers[SECOND_Y]);
}

static void reversed(const Call *call)
{
    const int64_t count = call->sizes[COEFFICIENTS];
    for (int handle = 0; handle < 2; handle++) {
        const float *coefficients = call->buffers[FIRST + handle];
        float backwards[MAX_COEFFICIENTS] = {0};
        for (int64_t k = 0; k < count; k++)
            backwards[k] = coefficients[count - 1 - k];
        evaluate(call, backwards, call->buffers[FIRST_Y + handle]);
    }
}

static void shared_state(const Call *call)
{
    evaluate(call, call->buffers[SECOND], call->buffers[FIRST_Y]);
    evaluate(call, call->buffers[SECOND], call->buffers[SECOND_Y]);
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
    .broken_promises = {"`polynomial_create` does not set the handle to NULL",
                        "`polynomial_create` returns cudaSuccess and passes on no error"},
};

const Trial trials[] = {
    {&polynomial, {0, 3}, SMALL},
    {&polynomial, {1, 1}, SMALL | UNOPTIMISED},
    {&polynomial, {7, 3}, SMALL | UNOPTIMISED | CALLS_FAIL | LEAVES_NOTHING},
    {&polynomial, {259, MAX_COEFFICIENTS}, SMALL},
    {&polynomial, {1024, 2}, SMALL},
    {&polynomial, {9001, 5}, SMALL},
    {&polynomial, {(1 << 25) + 3, 4}, LARGE},
    {&polynomial, {2048, 4}, COUNTED},
    {&polynomial, {1 << 24, 4}, PROBE},
    {&polynomial, {1 << 25, 4}, TIMED},
    {&polynomial, {1 << 28, MAX_COEFFICIENTS}, EXTREME},
};
