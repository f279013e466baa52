// Pictures in memory: allocates, generates and previews them.
#include "picture.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

bool picture_create(Picture *picture, int width, int height, int channels)
{
    *picture = (Picture){.width = width, .height = height, .channels = channels};
    picture->pixels = calloc(picture_area(picture), (size_t)channels);
    if (picture->pixels)
        return true;
    fprintf(stderr, "Out of memory for a %d x %d image.\n", width, height);
    *picture = (Picture){0};
    return false;
}

void picture_destroy(Picture *picture)
{
    free(picture->pixels);
    *picture = (Picture){0};
}

size_t picture_area(const Picture *picture)
{
    return (size_t)picture->width * (size_t)picture->height;
}

size_t picture_bytes(const Picture *picture)
{
    return picture_area(picture) * (size_t)picture->channels;
}

static uint8_t test_card_level(int x, int y, int channel, int width, int height)
{
    enum { BARS = 8, SQUARES = 8 };
    // The bars go from black to white in order of brightness: the bits are blue, red and green.
    static const int bar_bit[PICTURE_BGR] = {1, 4, 2};
    if (y < height / 2)
        return x * BARS / width & bar_bit[channel] ? 255 : 0;
    if (x < width / 2)
        return (x * SQUARES / width + y * SQUARES / height) % 2 ? 255 : 0;
    return (uint8_t)(255 * (width - 1 - x) * 2 / width);
}

bool picture_generate(Picture *picture, int width, int height)
{
    if (!picture_create(picture, width, height, PICTURE_BGR))
        return false;
    uint8_t *next = picture->pixels;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            for (int channel = 0; channel < PICTURE_BGR; channel++)
                *next++ = test_card_level(x, y, channel, width, height);
    return true;
}

void picture_print(const Picture *picture)
{
    enum { PIXELS_ON_LONG_SIDE = 48 };
    static const char shades[] = " .:-=+*#%@";
    const int long_side = picture->width > picture->height ? picture->width : picture->height;
    const int step = (long_side + PIXELS_ON_LONG_SIDE - 1) / PIXELS_ON_LONG_SIDE;

    // A character is about twice as tall as it is wide.
    for (int y = 0; y < picture->height; y += 2 * step) {
        fputs("  |", stdout);
        for (int x = 0; x < picture->width; x += step) {
            const size_t pixel = (size_t)y * (size_t)picture->width + (size_t)x;
            const uint8_t *levels = picture->pixels + pixel * (size_t)picture->channels;
            size_t sum = 0;
            for (int channel = 0; channel < picture->channels; channel++)
                sum += levels[channel];
            putchar(shades[sum * (sizeof shades - 1) / (256 * (size_t)picture->channels)]);
        }
        puts("|");
    }
}

// Unfinished code can give any value, even NaN, which fails both comparisons.
uint8_t picture_level(float level)
{
    if (level >= UINT8_MAX)
        return UINT8_MAX;
    return level > 0 ? (uint8_t)lrintf(level) : 0;
}
