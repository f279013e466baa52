// Chapter 2's oracle and cases.
#include "grading.h"

enum { BGR, GRAY };
enum { CHANNELS = 3 };

static size_t describe(const int64_t *sizes, Buffer *buffers)
{
    const size_t width = (size_t)sizes[0];
    const size_t height = (size_t)sizes[1];
    buffers[BGR] =
        (Buffer){"d_bgr", ROLE_INPUT, PLACE_DEVICE, ELEMENT_U8, CHANNELS * width, height, 0};
    buffers[GRAY] = (Buffer){"d_gray", ROLE_OUTPUT, PLACE_DEVICE, ELEMENT_U8, width, height, 1};
    return 2;
}

static size_t area(const Call *call)
{
    return (size_t)(call->sizes[0] * call->sizes[1]);
}

// Random colours almost never reach the corners of the colour cube, where a wrong weight shows most
// and a sum can pass 255. So every other pixel at the start is one of those: blue, white, red...
static void fill(const Call *call, Random *random)
{
    static const uint8_t corners[][CHANNELS] = {
        {255, 0, 0}, {255, 255, 255}, {0, 0, 255},   {0, 255, 0},
        {0, 0, 0},   {255, 255, 0},   {255, 0, 255}, {0, 255, 255},
    };
    uint8_t *bgr = call->buffers[BGR];
    random_bytes(random, bgr, CHANNELS * area(call));
    for (size_t i = 0; i < COUNT_OF(corners) && 2 * i + 1 < area(call); i++)
        for (size_t channel = 0; channel < CHANNELS; channel++)
            bgr[CHANNELS * (2 * i + 1) + channel] = corners[i][channel];
}

// In parts of 3000, which keeps every set of weights here exact.
typedef struct {
    int blue, green, red;
} Weights;

enum { WHOLE = 3000 };
static const Weights NTSC = {342, 1761, 897};

static void weigh(const Call *call, Weights weights, size_t pixel_step, size_t channel_step)
{
    const uint8_t *blue = call->buffers[BGR];
    uint8_t *gray = call->buffers[GRAY];
    const size_t count = area(call);
    for (size_t i = 0; i < count; i++, blue += pixel_step) {
        const int sum = weights.blue * blue[0] + weights.green * blue[channel_step] +
                        weights.red * blue[2 * channel_step];
        gray[i] = (uint8_t)((sum + WHOLE / 2) / WHOLE);
    }
}

static void oracle(const Call *call, size_t row_step)
{
    (void)row_step;
    weigh(call, NTSC, CHANNELS, 1);
}

static void channels_swapped(const Call *call, size_t row_step)
{
    (void)row_step;
    weigh(call, (Weights){NTSC.red, NTSC.green, NTSC.blue}, CHANNELS, 1);
}

static void plain_average(const Call *call, size_t row_step)
{
    (void)row_step;
    weigh(call, (Weights){WHOLE / 3, WHOLE / 3, WHOLE / 3}, CHANNELS, 1);
}

static void one_byte_apart(const Call *call, size_t row_step)
{
    (void)row_step;
    weigh(call, NTSC, 1, 1);
}

static void separate_planes(const Call *call, size_t row_step)
{
    (void)row_step;
    weigh(call, NTSC, 1, area(call));
}

static void all_black(const Call *call, size_t row_step)
{
    (void)row_step;
    weigh(call, (Weights){0, 0, 0}, CHANNELS, 1);
}

static const Mistake mistakes[] = {
    {"channels-swapped", "The output is what the image would give with red and blue swapped.",
     "Which colour is the first byte of a pixel?", channels_swapped},
    {"plain-average", "The output is the plain average of the three colours.",
     "Should blue count for as much as green?", plain_average},
    {"pixel-stride",
     "Each level was made from three bytes that start one byte after the last three.",
     "How many bytes lie between one pixel of the input and the next?", one_byte_apart},
    {"planar", "The input was read as all the blues, then all the greens, then all the reds.",
     "How far from a pixel's blue byte is its green one?", separate_planes},
    {"all-black", "Every level is 0.", "What is left of a weight below 1 once it is an integer?",
     all_black},
};

static const Function grayscale = {
    .name = "grayscale",
    .size_names = {"width", "height"},
    .describe = describe,
    .fill = fill,
    .oracle = oracle,
    .mistakes = mistakes,
    .mistake_count = COUNT_OF(mistakes),
};

static void check(void **state, int64_t width, int64_t height)
{
    check_trial(state, (Trial){&grayscale, {width, height}});
}

static void empty_image(void **state)
{
    check(state, 0, 3);
    check(state, 3, 0);
}

// Squares go first, so that code that is right only for them can be told from code that never is.
static void square_images(void **state)
{
    check(state, 1, 1);
    check(state, 4, 4);
    check(state, 32, 32);
    check(state, 35, 35);
}

static void wide_and_tall_images(void **state)
{
    check(state, 6, 3);
    check(state, 3, 5);
    check(state, 131, 37);
    check(state, 38, 133);
}

static void sides_longer_than_a_block(void **state)
{
    check(state, 2, 1031);
    check(state, 4099, 2);
}

static void longest_row(void **state)
{
    check(state, 32768, 1);
}

static void ragged_unoptimised(void **state)
{
    check(state, 1, 1);
    check(state, 35, 3);
    check(state, 2, 19);
}

static void large_wide_and_tall(void **state)
{
    check(state, 3, 32768);
    check(state, 32768, 1025);
    check(state, 1023, 32767);
}

static void more_than_65535_full_blocks(void **state)
{
    check(state, 8191, 8195);
}

static const struct CMUnitTest small[] = {
    cmocka_unit_test(empty_image),          cmocka_unit_test(square_images),
    cmocka_unit_test(wide_and_tall_images), cmocka_unit_test(sides_longer_than_a_block),
    cmocka_unit_test(longest_row),
};
static const struct CMUnitTest unoptimised[] = {cmocka_unit_test(ragged_unoptimised)};
static const struct CMUnitTest large[] = {
    cmocka_unit_test(large_wide_and_tall),
    cmocka_unit_test(more_than_65535_full_blocks),
};
static const Trial bench[] = {{&grayscale, {16384, 16384}}};
static const Trial extremes[] = {
    {&grayscale, {32768, 1}},
    {&grayscale, {1, 32768}},
    {&grayscale, {32768, 8192}},
    {&grayscale, {8192, 32768}},
};

const ChapterCases chapter_cases = {
    .small = LIST_OF(small),
    .unoptimised = LIST_OF(unoptimised),
    .large = LIST_OF(large),
    .counted = {&grayscale, {512, 64}},
    .probe = {&grayscale, {4096, 4096}},
    .timed = {&grayscale, {8192, 4096}},
    .bench = LIST_OF(bench),
    .extremes = LIST_OF(extremes),
};
