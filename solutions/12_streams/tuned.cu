// Chapter 12, tuned: a stream for each stage, and more chunks.
//
// The kernel's time hardly counts beside the copies'. What counts is the time when only one
// direction of the link is busy: while the first chunk goes in, while the last comes back, and
// whenever a copy waits behind one that is going the other way.
#include "streams.h"

constexpr int THREADS = 256;
// More chunks shorten the two ends, but every copy has a fixed cost too.
constexpr size_t CHUNKS = 32;
constexpr size_t GRAIN = 65536; // floats: a chunk is a multiple of this, so none is tiny

__global__ void evaluate(float *values, size_t n)
{
    const size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x;
    if (i < n) {
        const float x = values[i];
        values[i] = (3.0f * x + 2.0f) * x + 1.0f;
    }
}

// With all the inward copies in a stream of their own, none ever waits for an outward one.
enum Stage { COPY_IN, COMPUTE, COPY_OUT, STAGES };

struct Pipeline {
    cudaStream_t streams[STAGES];
    cudaEvent_t handover;
};

static cudaError_t first_error(cudaError_t earlier, cudaError_t later)
{
    return earlier != cudaSuccess ? earlier : later;
}

static cudaError_t pipeline_create(Pipeline *pipeline)
{
    // An event that keeps no time is cheaper to record.
    cudaError_t status = cudaEventCreateWithFlags(&pipeline->handover, cudaEventDisableTiming);
    for (int stage = 0; stage < STAGES && status == cudaSuccess; stage++)
        status = cudaStreamCreate(&pipeline->streams[stage]);
    return status;
}

// Waits for the work, then destroys as much as was created.
static cudaError_t pipeline_finish(const Pipeline *pipeline)
{
    cudaError_t status = pipeline->handover ? cudaEventDestroy(pipeline->handover) : cudaSuccess;
    for (int stage = 0; stage < STAGES && pipeline->streams[stage]; stage++) {
        status = first_error(status, cudaStreamSynchronize(pipeline->streams[stage]));
        status = first_error(status, cudaStreamDestroy(pipeline->streams[stage]));
    }
    return status;
}

// Makes the next stage wait for what `stage` has queued so far. One event is enough: a wait refers
// to the recording that was latest when the wait was queued.
static cudaError_t hand_over(const Pipeline *pipeline, Stage stage)
{
    const cudaError_t status = cudaEventRecord(pipeline->handover, pipeline->streams[stage]);
    if (status != cudaSuccess)
        return status;
    return cudaStreamWaitEvent(pipeline->streams[stage + 1], pipeline->handover);
}

static cudaError_t queue_stages(const Pipeline *pipeline, const float *in, float *out,
                                float *d_work, size_t count)
{
    const size_t bytes = count * sizeof *in;
    cudaError_t status =
        cudaMemcpyAsync(d_work, in, bytes, cudaMemcpyHostToDevice, pipeline->streams[COPY_IN]);
    if (status == cudaSuccess)
        status = hand_over(pipeline, COPY_IN);
    if (status == cudaSuccess) {
        const unsigned blocks = (count + THREADS - 1) / THREADS;
        evaluate<<<blocks, THREADS, 0, pipeline->streams[COMPUTE]>>>(d_work, count);
        status = cudaGetLastError();
    }
    if (status == cudaSuccess)
        status = hand_over(pipeline, COMPUTE);
    if (status == cudaSuccess)
        status = cudaMemcpyAsync(out, d_work, bytes, cudaMemcpyDeviceToHost,
                                 pipeline->streams[COPY_OUT]);
    return status;
}

cudaError_t stream_polynomial(const float *in, float *out, float *d_work, size_t n)
{
    Pipeline pipeline = {};
    cudaError_t status = pipeline_create(&pipeline);
    const size_t chunk = (n / CHUNKS / GRAIN + 1) * GRAIN;
    for (size_t first = 0; first < n && status == cudaSuccess; first += chunk)
        status = queue_stages(&pipeline, in + first, out + first, d_work + first,
                              n - first < chunk ? n - first : chunk);

    // Wait even after an error: copies that are already queued still use the caller's arrays.
    return first_error(status, pipeline_finish(&pipeline));
}
