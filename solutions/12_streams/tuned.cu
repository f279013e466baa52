// Chapter 12, tuned: a pipeline that keeps both directions of the bus busy.
//
// The kernel's time hardly counts beside the copies'. What does count is the time when only one
// direction is in use: while the first chunk goes up, and while the last comes down. Small chunks
// shorten both, but every copy has a fixed cost too.
#include "streams.h"

constexpr int THREADS = 256;
constexpr int STREAMS = 3;
constexpr int CHUNKS = 32;

__global__ void evaluate(float *values, size_t n)
{
    const size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x;
    if (i < n) {
        const float x = values[i];
        values[i] = (3.0f * x + 2.0f) * x + 1.0f;
    }
}

// Within a stream the three steps run in order, and chunks share no memory, so no event is needed.
static cudaError_t queue_chunk(const float *in, float *out, float *d_work, size_t n,
                               cudaStream_t stream)
{
    const size_t bytes = n * sizeof(float);
    cudaError_t status = cudaMemcpyAsync(d_work, in, bytes, cudaMemcpyHostToDevice, stream);
    if (status != cudaSuccess)
        return status;

    const unsigned blocks = (n + THREADS - 1) / THREADS;
    evaluate<<<blocks, THREADS, 0, stream>>>(d_work, n);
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
    const size_t chunk = ((n + CHUNKS - 1) / CHUNKS + 1023) / 1024 * 1024;
    cudaStream_t streams[STREAMS];
    int created = 0;
    cudaError_t status = cudaSuccess;

    for (size_t first = 0, turn = 0; first < n && status == cudaSuccess; first += chunk, turn++) {
        // Streams are made as they are needed, so the first copy need not wait for them all.
        if (turn < STREAMS) {
            status = cudaStreamCreate(&streams[turn]);
            if (status != cudaSuccess)
                break;
            created++;
        }
        status = queue_chunk(in + first, out + first, d_work + first,
                             n - first < chunk ? n - first : chunk, streams[turn % STREAMS]);
    }

    // Wait even after an error: the caller may free the arrays as soon as this returns.
    for (int i = 0; i < created; i++) {
        status = first_error(status, cudaStreamSynchronize(streams[i]));
        status = first_error(status, cudaStreamDestroy(streams[i]));
    }
    return status;
}
