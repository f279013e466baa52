#include "reduction.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

__global__ void sum(const int *in, int *total, size_t n)
{
    __shared__ int block_total;
    const auto block = cg::this_thread_block();
    const auto warp = cg::tiled_partition<32>(block);
    if (block.thread_rank() == 0)
        block_total = 0;
    block.sync();
    int mine = 0;
    for (size_t i = blockIdx.x * 2048UL + threadIdx.x; i < min(n, (blockIdx.x + 1) * 2048UL);
         i += 128)
        mine += in[i];
    mine = cg::reduce(warp, mine, cg::plus<int>());
    if (warp.thread_rank() == 0)
        atomicAdd(&block_total, mine);
    block.sync();
    if (block.thread_rank() == 0)
        atomicAdd(total, block_total);
}

cudaError_t reduce_sum(const int *d_in, int *d_sum, size_t n)
{
    cudaMemset(d_sum, 0, sizeof(int));
    if (n > 0)
        sum<<<(n + 2047) / 2048, 128>>>(d_in, d_sum, n);
    return cudaGetLastError();
}
