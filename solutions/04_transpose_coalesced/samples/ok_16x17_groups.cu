#include "transpose_coalesced.h"

#include <cooperative_groups.h>

__global__ void small_tiles(const float *a, float *b, int w, int h)
{
    __shared__ float s[16][17];
    const auto block = cooperative_groups::this_thread_block();
    const dim3 me = block.thread_index();
    const int x0 = 16 * block.group_index().x, y0 = 16 * block.group_index().y;
    if (x0 + me.x < w && y0 + me.y < h)
        s[me.y][me.x] = a[(y0 + me.y) * w + x0 + me.x];
    block.sync();
    if (y0 + me.x < h && x0 + me.y < w)
        b[(x0 + me.y) * h + y0 + me.x] = s[me.x][me.y];
}

cudaError_t transpose_coalesced(const float *d_in, float *d_out, int width, int height)
{
    if (width && height)
        small_tiles<<<dim3((width + 15) / 16, (height + 15) / 16), dim3(16, 16)>>>(d_in, d_out,
                                                                                   width, height);
    return cudaGetLastError();
}
