// Chapter 7's oracles and cases. There is a case for each function, so that each fix makes one more
// of them pass.
#include "grading.h"

#include <stdlib.h>

enum { IN, OUT };
enum { WIDTH, HEIGHT };
enum { INK_LEVEL = 64 };

static Buffer image(const char *name, BufferRole role, const int64_t *sizes)
{
    const size_t width = (size_t)sizes[WIDTH];
    return (Buffer){name, role, PLACE_DEVICE, ELEMENT_U8, width, (size_t)sizes[HEIGHT], 0};
}

// An empty image has no output at all.
static Buffer counts(const char *name, const int64_t *sizes, int side)
{
    const size_t length = sizes[WIDTH] * sizes[HEIGHT] == 0 ? 0 : (size_t)sizes[side];
    return (Buffer){name, ROLE_OUTPUT, PLACE_DEVICE, ELEMENT_I32, length, 1, 0};
}

static size_t describe_images(const int64_t *sizes, Buffer *buffers)
{
    buffers[IN] = image("d_in", ROLE_INPUT, sizes);
    buffers[OUT] = image("d_out", ROLE_OUTPUT, sizes);
    return 2;
}

static size_t describe_strokes(const int64_t *sizes, Buffer *buffers)
{
    buffers[IN] = image("d_in", ROLE_INPUT, sizes);
    buffers[OUT] = counts("d_strokes", sizes, HEIGHT);
    return 2;
}

static size_t describe_ink(const int64_t *sizes, Buffer *buffers)
{
    buffers[IN] = image("d_in", ROLE_INPUT, sizes);
    buffers[OUT] = counts("d_ink", sizes, WIDTH);
    return 2;
}

static void fill(const Call *call, Random *random)
{
    random_bytes(random, call->buffers[IN], (size_t)(call->sizes[WIDTH] * call->sizes[HEIGHT]));
}

static int64_t clamp(int64_t index, int64_t count)
{
    return index < 0 ? 0 : index < count ? index : count - 1;
}

// The input's pixel nearest to (x, y).
static int pixel(const Call *call, int64_t x, int64_t y)
{
    const uint8_t *in = call->buffers[IN];
    const int64_t width = call->sizes[WIDTH];
    return in[clamp(y, call->sizes[HEIGHT]) * width + clamp(x, width)];
}

static int edge_at(const Call *call, int64_t x, int64_t y)
{
    const int here = pixel(call, x, y);
    const int change = abs(pixel(call, x + 1, y) - here) + abs(pixel(call, x, y + 1) - here);
    return change < UINT8_MAX ? change : UINT8_MAX;
}

static int largest_near(const Call *call, int64_t x, int64_t y)
{
    int largest = 0;
    for (int64_t near = x - 1; near <= x + 1; near++)
        if (pixel(call, near, y) > largest)
            largest = pixel(call, near, y);
    return largest;
}

static void draw(const Call *call, int (*value_at)(const Call *, int64_t, int64_t))
{
    uint8_t *out = call->buffers[OUT];
    for (int64_t y = 0; y < call->sizes[HEIGHT]; y++)
        for (int64_t x = 0; x < call->sizes[WIDTH]; x++)
            *out++ = (uint8_t)value_at(call, x, y);
}

static void edges_oracle(const Call *call, size_t row_step)
{
    (void)row_step;
    draw(call, edge_at);
}

static void thicken_oracle(const Call *call, size_t row_step)
{
    (void)row_step;
    draw(call, largest_near);
}

static bool is_ink(const Call *call, int64_t x, int64_t y)
{
    return x >= 0 && pixel(call, x, y) >= INK_LEVEL;
}

static void strokes_oracle(const Call *call, size_t row_step)
{
    (void)row_step;
    int32_t *strokes = call->buffers[OUT];
    for (int64_t y = 0; y < call->sizes[HEIGHT] && call->sizes[WIDTH] > 0; y++) {
        strokes[y] = 0;
        for (int64_t x = 0; x < call->sizes[WIDTH]; x++)
            strokes[y] += is_ink(call, x, y) && !is_ink(call, x - 1, y);
    }
}

static void ink_oracle(const Call *call, size_t row_step)
{
    (void)row_step;
    int32_t *ink = call->buffers[OUT];
    for (int64_t y = 0; y < call->sizes[HEIGHT]; y++)
        for (int64_t x = 0; x < call->sizes[WIDTH]; x++)
            ink[x] = (y == 0 ? 0 : ink[x]) + is_ink(call, x, y);
}

enum { EDGES, THICKEN, STROKES, INK, FUNCTION_COUNT }; // the ids that call.c knows

#define FUNCTION(index, title, describer, answer)                                                  \
    [index] = {.id = (index),                                                                      \
               .name = (title),                                                                    \
               .size_names = {"width", "height"},                                                  \
               .describe = (describer),                                                            \
               .fill = fill,                                                                       \
               .oracle = (answer)}

static const Function functions[FUNCTION_COUNT] = {
    FUNCTION(EDGES, "find_edges", describe_images, edges_oracle),
    FUNCTION(THICKEN, "thicken_lines", describe_images, thicken_oracle),
    FUNCTION(STROKES, "count_strokes", describe_strokes, strokes_oracle),
    FUNCTION(INK, "count_ink", describe_ink, ink_oracle),
};

static void check_shapes(void **state, int function)
{
    static const int64_t shapes[][2] = {{0, 3},   {3, 0},  {1, 1},  {5, 3},
                                        {128, 2}, {3, 35}, {389, 9}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        check_trial(state, (Trial){&functions[function], {shapes[i][WIDTH], shapes[i][HEIGHT]}});
}

static void check_all(void **state, int64_t width, int64_t height)
{
    for (int function = 0; function < FUNCTION_COUNT; function++)
        check_trial(state, (Trial){&functions[function], {width, height}});
}

static void bug_1_find_edges(void **state)
{
    check_shapes(state, EDGES);
}

static void bug_2_thicken_lines(void **state)
{
    check_shapes(state, THICKEN);
}

static void bug_3_count_strokes(void **state)
{
    check_shapes(state, STROKES);
}

static void bug_4_count_ink(void **state)
{
    check_shapes(state, INK);
}

static void all_four_unoptimised(void **state)
{
    check_all(state, 133, 2);
}

static void all_four_on_large_images(void **state)
{
    check_all(state, 32768, 33);
    check_all(state, 33, 32768);
    check_all(state, 4099, 4093);
}

static const struct CMUnitTest small[] = {
    cmocka_unit_test(bug_1_find_edges),
    cmocka_unit_test(bug_2_thicken_lines),
    cmocka_unit_test(bug_3_count_strokes),
    cmocka_unit_test(bug_4_count_ink),
};
static const struct CMUnitTest unoptimised[] = {cmocka_unit_test(all_four_unoptimised)};
static const struct CMUnitTest large[] = {cmocka_unit_test(all_four_on_large_images)};
static const Trial extremes[] = {
    {&functions[EDGES], {8192, 32768}},
    {&functions[THICKEN], {32768, 8192}},
    {&functions[STROKES], {32768, 8192}},
    {&functions[INK], {32768, 8192}},
};

// Technique and speed are judged on the function whose race one thread would make vanish.
const ChapterCases chapter_cases = {
    .small = LIST_OF(small),
    .unoptimised = LIST_OF(unoptimised),
    .large = LIST_OF(large),
    .counted = {&functions[THICKEN], {512, 32}},
    .probe = {&functions[THICKEN], {4096, 4096}},
    .timed = {&functions[THICKEN], {8192, 4096}},
    .extremes = LIST_OF(extremes),
};
