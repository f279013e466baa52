// Chapter 12, as the lesson teaches it: cut the array into chunks and deal them out to streams, so
// that one chunk comes back while the next goes in.
#include "streams.h"

enum { THREADS = 256, STREAMS = 4, CHUNKS = 8 };

__global__ void evaluate(float *values, size_t n)
{
    const size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x;
    if (i < n) {
        const float x = values[i];
        values[i] = (3.0f * x + 2.0f) * x + 1.0f;
    }
}

// A stream runs its work in order, so the three steps need no waiting between them.
static cudaError_t queue_chunk(const float *in, float *out, float *d_work, size_t count,
                               cudaStream_t stream)
{
    const size_t bytes = count * sizeof *in;
    cudaError_t status = cudaMemcpyAsync(d_work, in, bytes, cudaMemcpyHostToDevice, stream);
    if (status != cudaSuccess)
        return status;

    evaluate<<<(count + THREADS - 1) / THREADS, THREADS, 0, stream>>>(d_work, count);
    status = cudaGetLastError();
    if (status != cudaSuccess)
        return status;

    return cudaMemcpyAsync(out, d_work, bytes, cudaMemcpyDeviceToHost, stream);
}

static cudaError_t first_error(cudaError_t earlier, cudaError_t later)
{
    return earlier != cudaSuccess ? earlier : later;
}

cudaError_t stream_polynomial(const float *in, float *out, float *d_work, size_t n)
{
    cudaStream_t streams[STREAMS];
    cudaError_t status = cudaSuccess;
    int created = 0;
    while (created < STREAMS && (status = cudaStreamCreate(&streams[created])) == cudaSuccess)
        created++;

    // Whole blocks, so that every chunk starts on an aligned address. Each chunk has its own part
    // of d_work, so no stream ever touches another's memory.
    const size_t chunk = (n / CHUNKS / THREADS + 1) * THREADS;
    for (size_t first = 0; first < n && status == cudaSuccess; first += chunk) {
        const size_t count = n - first < chunk ? n - first : chunk;
        cudaStream_t stream = streams[first / chunk % STREAMS];
        status = queue_chunk(in + first, out + first, d_work + first, count, stream);
    }

    // Destroying a stream does not wait for it. Wait even after an error: copies that are already
    // queued still use the caller's arrays.
    for (int s = 0; s < created; s++) {
        status = first_error(status, cudaStreamSynchronize(streams[s]));
        status = first_error(status, cudaStreamDestroy(streams[s]));
    }
    return status;
}
