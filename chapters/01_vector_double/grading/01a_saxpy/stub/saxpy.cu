// Step 1a: carry two arrays to a kernel, and the answer back.
// Check: ./workbook grade 01a    Stuck: ./workbook hint 01a

__global__ void scale_and_add(float a, const float *x, float *y, size_t n)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}

/// Sets y[i] to a * x[i] + y[i]. Both arrays are in host memory, and `n` is from 1 to 2^28.
/// Returns the first error of any CUDA call, and leaves nothing allocated.
extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n)
{
    // TODO: allocate, copy in, launch scale_and_add, copy back, and free.
    return cudaErrorNotYetImplemented;
}
