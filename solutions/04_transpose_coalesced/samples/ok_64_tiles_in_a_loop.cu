#include "transpose_coalesced.h"

constexpr int SIDE = 64, PITCH = SIDE + 1;

__global__ void loop_tiles(const float *src, float *dst, int cols, int rows, int across, int tiles)
{
    extern __shared__ float pad[];
    for (int t = blockIdx.x; t < tiles; t += gridDim.x) {
        const int c0 = t % across * SIDE, r0 = t / across * SIDE;
        for (int e = threadIdx.x; e < SIDE * SIDE; e += blockDim.x)
            if (r0 + e / SIDE < rows && c0 + e % SIDE < cols)
                pad[e / SIDE * PITCH + e % SIDE] = src[(r0 + e / SIDE) * cols + c0 + e % SIDE];
        __syncthreads();
        for (int e = threadIdx.x; e < SIDE * SIDE; e += blockDim.x)
            if (c0 + e / SIDE < cols && r0 + e % SIDE < rows)
                dst[(c0 + e / SIDE) * rows + r0 + e % SIDE] = pad[e % SIDE * PITCH + e / SIDE];
        __syncthreads();
    }
}

cudaError_t transpose_coalesced(const float *d_in, float *d_out, int width, int height)
{
    const int across = (width + SIDE - 1) / SIDE, tiles = across * ((height + SIDE - 1) / SIDE);
    if (tiles > 0)
        loop_tiles<<<min(tiles, 1024), 512, SIDE * PITCH * sizeof(float)>>>(d_in, d_out, width,
                                                                            height, across, tiles);
    return cudaGetLastError();
}
