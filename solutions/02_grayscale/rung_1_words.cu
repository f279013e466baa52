// Four pixels a thread, in 32-bit words.
//
// A load of one byte costs an instruction, as a load of four does. Four pixels are the fewest that
// fill whole words on both sides: three of colour and one of gray. The rows have no padding, so the
// image is treated as one long row.
#include "grayscale.h"

constexpr int THREADS = 256;
constexpr int PIXELS = 4; // for each thread
constexpr int CHANNELS = 3;

__device__ uint32_t luma(uint32_t blue, uint32_t green, uint32_t red)
{
    return (uint32_t)rintf(0.114f * (float)blue + 0.587f * (float)green + 0.299f * (float)red);
}

// The card is little-endian: a word's first byte is its lowest.
__device__ uint32_t byte_at(const uint32_t *words, int index)
{
    return (words[index / 4] >> (index % 4 * 8)) & 0xff;
}

// Three words of colour hold four pixels, which make one word of gray.
__device__ uint32_t convert_four(uint32_t first, uint32_t second, uint32_t third)
{
    const uint32_t words[CHANNELS] = {first, second, third};
    uint32_t gray = 0;
    // Unrolled, every index is a constant, and so the array can live in registers.
#pragma unroll
    for (int pixel = 0; pixel < 4; pixel++) {
        const int at = CHANNELS * pixel;
        gray |= luma(byte_at(words, at), byte_at(words, at + 1), byte_at(words, at + 2))
                << (8 * pixel);
    }
    return gray;
}

__global__ void convert_pixels(const uint8_t *__restrict__ bgr, uint8_t *__restrict__ gray,
                               size_t count)
{
    const size_t first = ((size_t)blockIdx.x * THREADS + threadIdx.x) * PIXELS;

    if (first + PIXELS <= count) {
        // A word must lie at a multiple of 4 bytes. Arrays from cudaMalloc start at one.
        const uint32_t *words = (const uint32_t *)(bgr + CHANNELS * first);
        *(uint32_t *)(gray + first) = convert_four(words[0], words[1], words[2]);
    } else {
        // Whole words would run past the end, so the last few go one by one.
        for (size_t i = first; i < count; i++)
            gray[i] = luma(bgr[CHANNELS * i], bgr[CHANNELS * i + 1], bgr[CHANNELS * i + 2]);
    }
}

cudaError_t grayscale(const uint8_t *d_bgr, uint8_t *d_gray, int width, int height)
{
    const size_t count = (size_t)width * height;
    if (count == 0)
        return cudaSuccess;

    const size_t per_block = (size_t)THREADS * PIXELS;
    const unsigned blocks = (count + per_block - 1) / per_block;
    convert_pixels<<<blocks, THREADS>>>(d_bgr, d_gray, count);
    return cudaGetLastError();
}
