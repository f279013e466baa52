// Step 4a: reverse each block's slice of an array, in place.
// Check: ./workbook grade 04a    Stuck: ./workbook hint 04a

enum { SLICE = 256 };

__global__ void reverse_slice(int *data, size_t n)
{
    // TODO: pass this block's slice through shared memory, and write it back in reverse.
}

/// Reverses each slice of 256 elements of `d_data`, and the shorter last one if there is one.
/// `n` is from 1 to 2^28.
extern "C" cudaError_t reverse_slices(int *d_data, size_t n)
{
    reverse_slice<<<(unsigned)((n + SLICE - 1) / SLICE), SLICE>>>(d_data, n);
    return cudaErrorNotYetImplemented; // TODO: return the launch's status instead.
}
