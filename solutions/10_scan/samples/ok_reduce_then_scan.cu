#include "scan.h"

enum { STRETCH = 512, WARPS = 4 };

// Returns the carry that follows the range. With no `out` it only sums.
__device__ int walk(const int *in, int *out, size_t first, size_t end, int carry)
{
    const unsigned lane = threadIdx.x % 32;
    for (size_t i = first + lane; i - lane < end; i += 32) {
        const int own = i < end ? in[i] : 0;
        int upto = own;
        for (unsigned gap = 1; gap < 32; gap *= 2) {
            const int left = __shfl_up_sync(~0U, upto, gap);
            upto += lane >= gap ? left : 0;
        }
        if (out && i < end)
            out[i] = carry + upto - own;
        carry += __shfl_sync(~0U, upto, 31);
    }
    return carry;
}

__global__ void stretches(const int *in, int *out, int *sums, size_t n, size_t length)
{
    const size_t warp = blockIdx.x * WARPS + threadIdx.x / 32;
    const size_t first = warp * length;
    if (first >= n)
        return;
    const int sum = walk(in, out, first, min(first + length, n), out ? sums[warp] : 0);
    if (!out && threadIdx.x % 32 == 0)
        sums[warp] = sum;
}

__global__ void scan_sums(int *sums, size_t count)
{
    walk(sums, sums, 0, count, 0);
}

cudaError_t exclusive_scan(const int *d_in, int *d_out, int *d_scratch, size_t n)
{
    const size_t length = (n / 4096 / STRETCH + 1) * STRETCH;
    const size_t count = (n + length - 1) / length;
    const unsigned blocks = count / WARPS + 1;
    stretches<<<blocks, WARPS * 32>>>(d_in, nullptr, d_scratch, n, length);
    scan_sums<<<1, 32>>>(d_scratch, count);
    stretches<<<blocks, WARPS * 32>>>(d_in, d_out, d_scratch, n, length);
    return cudaGetLastError();
}
