// Chapter 7's oracles and trials: one function for each of its four bugs.
#include "trials.h"

#include <stdlib.h>

enum { IN, OUT };
enum { WIDTH, HEIGHT };
enum { INK_LEVEL = 64 };

static Buffer image(const char *name, BufferRole role, const int64_t *sizes)
{
    const size_t width = (size_t)sizes[WIDTH];
    return (Buffer){name, role, PLACE_DEVICE, ELEMENT_U8, width, (size_t)sizes[HEIGHT]};
}

// An empty image has no output at all.
static Buffer counts(const char *name, const int64_t *sizes, int side)
{
    const size_t length = sizes[WIDTH] * sizes[HEIGHT] == 0 ? 0 : (size_t)sizes[side];
    return (Buffer){name, ROLE_OUTPUT, PLACE_DEVICE, ELEMENT_I32, length, 1};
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

// A long side also gets a line that is all ink and one of stripes, which a narrow count cannot
// hold.
static void fill(const Call *call, Random *random)
{
    enum { LONG_SIDE = 4096, LINES = 3 };
    const int64_t width = call->sizes[WIDTH], height = call->sizes[HEIGHT];
    uint8_t *in = call->buffers[IN];
    random_bytes(random, in, (size_t)(width * height));
    for (int64_t y = 0; height >= LONG_SIDE && width >= LINES && y < height; y++)
        in[y * width + 1] |= INK_LEVEL;
    for (int64_t x = 0; width >= LONG_SIDE && height >= LINES && x < width; x++) {
        in[width + x] = x % 2 == 0 ? INK_LEVEL : 0;
        in[2 * width + x] |= INK_LEVEL;
    }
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

static void find_edges(const Call *call)
{
    uint8_t *out = call->buffers[OUT];
    for (int64_t y = 0; y < call->sizes[HEIGHT]; y++) {
        for (int64_t x = 0; x < call->sizes[WIDTH]; x++) {
            const int here = pixel(call, x, y);
            const int edge = abs(pixel(call, x + 1, y) - here) + abs(pixel(call, x, y + 1) - here);
            *out++ = (uint8_t)(edge < UINT8_MAX ? edge : UINT8_MAX);
        }
    }
}

static void thicken_lines(const Call *call)
{
    uint8_t *out = call->buffers[OUT];
    for (int64_t y = 0; y < call->sizes[HEIGHT]; y++) {
        for (int64_t x = 0; x < call->sizes[WIDTH]; x++) {
            int largest = 0;
            for (int64_t near = x - 1; near <= x + 1; near++)
                if (pixel(call, near, y) > largest)
                    largest = pixel(call, near, y);
            *out++ = (uint8_t)largest;
        }
    }
}

static bool is_ink(const Call *call, int64_t x, int64_t y)
{
    return x >= 0 && pixel(call, x, y) >= INK_LEVEL;
}

static void count_strokes(const Call *call)
{
    int32_t *strokes = call->buffers[OUT];
    for (int64_t y = 0; y < call->sizes[HEIGHT]; y++)
        for (int64_t x = 0; x < call->sizes[WIDTH]; x++)
            strokes[y] += is_ink(call, x, y) && !is_ink(call, x - 1, y);
}

static void count_ink(const Call *call)
{
    int32_t *ink = call->buffers[OUT];
    for (int64_t y = 0; y < call->sizes[HEIGHT]; y++)
        for (int64_t x = 0; x < call->sizes[WIDTH]; x++)
            ink[x] += is_ink(call, x, y);
}

// clang-format off
static const Function edges = {
    0, "find_edges", {"width", "height"}, describe_images, fill, find_edges};
static const Function thicken = {
    1, "thicken_lines", {"width", "height"}, describe_images, fill, thicken_lines};
static const Function stroke_counts = {
    2, "count_strokes", {"width", "height"}, describe_strokes, fill, count_strokes};
static const Function ink_counts = {
    3, "count_ink", {"width", "height"}, describe_ink, fill, count_ink};

#define SMALL_SHAPES(function)                                                                     \
    {&(function), {0, 3}, SMALL}, {&(function), {3, 0}, SMALL}, {&(function), {1, 1}, SMALL},      \
    {&(function), {5, 3}, SMALL | CALLS_FAIL}, {&(function), {128, 2}, SMALL}, {&(function), {3, 35}, SMALL},   \
    {&(function), {389, 9}, SMALL}

#define ALL_FOUR(width, height, use)                                                               \
    {&edges, {(width), (height)}, (use)}, {&thicken, {(width), (height)}, (use)},                  \
    {&stroke_counts, {(width), (height)}, (use)}, {&ink_counts, {(width), (height)}, (use)}
// clang-format on

const Trial trials[] = {
    SMALL_SHAPES(edges),
    SMALL_SHAPES(thicken),
    SMALL_SHAPES(stroke_counts),
    SMALL_SHAPES(ink_counts),
    ALL_FOUR(133, 2, UNOPTIMISED),
    ALL_FOUR(32768, 33, LARGE),
    ALL_FOUR(33, 32768, LARGE),
    ALL_FOUR(4099, 4093, LARGE),
    // Technique and speed are judged on the function whose race one thread would make vanish.
    {&thicken, {512, 32}, COUNTED},
    {&thicken, {4096, 4096}, PROBE},
    {&thicken, {8192, 4096}, TIMED},
    {&edges, {8192, 32768}, EXTREME},
    {&thicken, {32768, 8192}, EXTREME},
    {&stroke_counts, {32768, 8192}, EXTREME},
    {&ink_counts, {32768, 8192}, EXTREME},
};
