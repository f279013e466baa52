#include "transpose_coalesced.h"

__global__ void warp_tiles(const float *in, float *out, int w, int h)
{
    __shared__ float tiles[4][32][33];
    float (*mine)[33] = tiles[threadIdx.y];
    const int lane = threadIdx.x, x = (blockIdx.x * 4 + threadIdx.y) * 32, y = blockIdx.y * 32;
    if (x >= w)
        return;
    const int nx = min(32, w - x), ny = min(32, h - y);
    for (int r = 0; r < ny; r++)
        if (lane < nx)
            mine[r][lane] = in[(y + r) * w + x + lane];
    __syncwarp();
    for (int c = 0; c < nx; c++)
        if (lane < ny)
            out[(x + c) * h + y + lane] = mine[lane][c];
}

cudaError_t transpose_coalesced(const float *d_in, float *d_out, int width, int height)
{
    if (width < 1 || height < 1)
        return cudaSuccess;
    warp_tiles<<<dim3((width + 127) / 128, (height + 31) / 32), dim3(32, 4)>>>(d_in, d_out, width,
                                                                               height);
    return cudaGetLastError();
}
