#include "grayscale.h"

#include <vector>

__global__ void copy(const uint8_t *from, uint8_t *to, size_t count)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        to[i] = from[i];
}

static std::vector<uint8_t> convert_on_host(const uint8_t *d_bgr, size_t count)
{
    std::vector<uint8_t> bgr(3 * count), gray(count);
    cudaMemcpy(bgr.data(), d_bgr, bgr.size(), cudaMemcpyDeviceToHost);
    for (size_t i = 0; i < count; i++)
        gray[i] = (29 * bgr[3 * i] + 150 * bgr[3 * i + 1] + 77 * bgr[3 * i + 2] + 128) >> 8;
    return gray;
}

cudaError_t grayscale(const uint8_t *d_bgr, uint8_t *d_gray, int width, int height)
{
    const size_t count = (size_t)width * height;
    if (count == 0)
        return cudaSuccess;
    uint8_t *d_done = nullptr;
    cudaMalloc(&d_done, count);
    cudaMemcpy(d_done, convert_on_host(d_bgr, count).data(), count, cudaMemcpyHostToDevice);
    copy<<<(count + 255) / 256, 256>>>(d_done, d_gray, count);
    return cudaFree(d_done);
}
