// Step 8a, as the lesson teaches it.
__global__ void sum_each_warp(const int *in, int *sums, size_t n)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    int sum = i < n ? in[i] : 0; // a lane with no element still takes part
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(0xFFFFFFFF, sum, distance);
    if (i % 32 == 0 && i < n)
        sums[i / 32] = sum;
}

extern "C" cudaError_t warp_sums(const int *d_in, int *d_sums, size_t n)
{
    sum_each_warp<<<(unsigned)((n + 255) / 256), 256>>>(d_in, d_sums, n);
    return cudaGetLastError();
}
