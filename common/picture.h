/// \file
/// Images in memory and in files, for the chapters' drivers.
///
/// A function here that returns false has said why on stderr.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The contracts' limits.
enum { PICTURE_MAX_SIDE = 32768, PICTURE_MAX_PIXELS = 1 << 28 };

/// Bytes in a pixel.
enum { PICTURE_GRAY = 1, PICTURE_BGR = 3 };

/// Rows go from top to bottom, with no padding between them.
typedef struct {
    int width;
    int height;
    int channels; ///< PICTURE_GRAY or PICTURE_BGR
    uint8_t *pixels;
} Picture;

/// Allocates a black picture.
bool picture_create(Picture *picture, int width, int height, int channels);

/// Frees the pixels. Accepts a picture that is all zeros, as one is after a failure.
void picture_destroy(Picture *picture);

size_t picture_area(const Picture *picture);  ///< in pixels
size_t picture_bytes(const Picture *picture); ///< of all its pixels

/// The byte nearest to `level`.
uint8_t picture_level(float level);

/// Makes a BGR test card: colour bars, a ramp and a checkerboard, with no symmetry.
bool picture_generate(Picture *picture, int width, int height);

/// Prints a small likeness of the picture in characters.
void picture_print(const Picture *picture);

/// Reads a BMP, PNG, JPEG or PNM file as BGR: upright, with 8 bits a channel. Transparency is
/// ignored. The content decides the format, not the name.
bool picture_read(Picture *picture, const char *path);

/// Whether the name ends in a format that picture_write knows. Ask before doing the work.
bool picture_can_write(const char *path);

/// Writes the format that the name ends in. A failure leaves whatever was at `path` as it was.
bool picture_write(const Picture *picture, const char *path);

/// For a driver that is run as `PROGRAM [IN OUT]`: reads IN, or with no arguments makes a test
/// card.
bool picture_from_arguments(Picture *picture, int argc, char **argv);

/// For the same driver: writes OUT, or with no arguments prints a likeness.
bool picture_to_arguments(const Picture *picture, int argc, char **argv);

#ifdef __cplusplus
}
#endif
