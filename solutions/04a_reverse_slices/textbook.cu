// Step 4a, as the lesson teaches it.
enum { SLICE = 256 };

__global__ void reverse_slice(int *data, size_t n)
{
    __shared__ int slice[SLICE];
    const size_t start = (size_t)blockIdx.x * SLICE;
    const unsigned length = (unsigned)min((size_t)SLICE, n - start);
    if (threadIdx.x < length)
        slice[threadIdx.x] = data[start + threadIdx.x];
    __syncthreads(); // each thread is about to read a slot that another wrote
    if (threadIdx.x < length)
        data[start + threadIdx.x] = slice[length - 1 - threadIdx.x];
}

extern "C" cudaError_t reverse_slices(int *d_data, size_t n)
{
    reverse_slice<<<(unsigned)((n + SLICE - 1) / SLICE), SLICE>>>(d_data, n);
    return cudaGetLastError();
}
