// Chapter 12's limit: the same bytes copied in both directions at once, with nothing computed.
//
// No library does this job, so this measures the bus. It does not meet the contract: `out` gets
// whatever a spare device array holds.
#include "streams.h"

// Made once and kept, so that only the copies are timed.
struct Kept {
    cudaStream_t up;
    cudaStream_t down;
    float *d_spare;
    size_t capacity; // bytes
};

static cudaError_t prepare(Kept *kept, size_t bytes)
{
    cudaError_t status = kept->up == NULL ? cudaStreamCreate(&kept->up) : cudaSuccess;
    if (status == cudaSuccess && kept->down == NULL)
        status = cudaStreamCreate(&kept->down);
    if (status != cudaSuccess || bytes <= kept->capacity)
        return status;

    status = cudaFree(kept->d_spare);
    kept->d_spare = NULL;
    if (status == cudaSuccess)
        status = cudaMalloc(&kept->d_spare, bytes);
    if (status == cudaSuccess)
        status = cudaMemset(kept->d_spare, 0, bytes);
    kept->capacity = status == cudaSuccess ? bytes : 0;
    return status;
}

cudaError_t stream_polynomial(const float *in, float *out, float *d_work, size_t n)
{
    if (n == 0)
        return cudaSuccess;

    static Kept kept;
    const size_t bytes = n * sizeof(float);
    cudaError_t status = prepare(&kept, bytes);
    if (status == cudaSuccess)
        status = cudaMemcpyAsync(d_work, in, bytes, cudaMemcpyHostToDevice, kept.up);
    if (status == cudaSuccess)
        status = cudaMemcpyAsync(out, kept.d_spare, bytes, cudaMemcpyDeviceToHost, kept.down);

    const cudaError_t finished = cudaDeviceSynchronize();
    return status != cudaSuccess ? status : finished;
}
