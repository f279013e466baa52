// Step 8a: add up 32 numbers inside a warp.
// Check: ./workbook grade 08a    Stuck: ./workbook hint 08a

__global__ void sum_each_warp(const int *in, int *sums, size_t n)
{
    // TODO: give each lane one element, and gather their sum in one lane by shuffles alone.
}

/// Sets d_sums[g] to the sum of the 32 elements from d_in[32 * g]. The last group may be shorter.
/// `n` is from 1 to 2^28, and no sum overflows.
extern "C" cudaError_t warp_sums(const int *d_in, int *d_sums, size_t n)
{
    sum_each_warp<<<(unsigned)((n + 255) / 256), 256>>>(d_in, d_sums, n);
    return cudaErrorNotYetImplemented; // TODO: return the launch's status instead.
}
