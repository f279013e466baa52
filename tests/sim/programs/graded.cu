// Functions over the grader's buffers, whose addresses and length come as arguments.
#include "cases.cuh"

#include <unistd.h>

#define IN ((int *)strtoull(case_arguments[0], nullptr, 10))
#define OUT ((int *)strtoull(case_arguments[1], nullptr, 10))
#define COUNT ((int)strtol(case_arguments[2], nullptr, 10))

// Says that the function has returned, and stays until the test ends the process.
static void stay()
{
    puts("returned");
    fflush(stdout);
    pause();
}

__global__ void twice(const int *in, int *out)
{
    out[GID] = 2 * in[GID];
}

__global__ void half_a_tile(const int *in, int *out)
{
    __shared__ int tile[64];
    if (threadIdx.x < 32)
        tile[threadIdx.x] = in[GID];
    __syncthreads();
    out[GID] = tile[63 - threadIdx.x];
}

__global__ void four_bins(const int *in, int *out)
{
    atomicAdd(&out[in[GID] % 4], 1);
}

static void in_four_chunks(bool overlaps)
{
    const int chunk = COUNT / 4;
    int *d;
    cudaMalloc(&d, COUNT * sizeof *d);
    for (int first = 0; first < COUNT; first += chunk) {
        cudaStream_t stream;
        cudaStreamCreate(&stream);
        cudaMemcpyAsync(d + first, IN + first, chunk * sizeof *d, cudaMemcpyHostToDevice, stream);
        twice<<<chunk / 64, 64, 0, overlaps ? stream : 0>>>(d + first, d + first);
        cudaMemcpyAsync(OUT + first, d + first, chunk * sizeof *d, cudaMemcpyDeviceToHost,
                        overlaps ? stream : 0);
        cudaStreamDestroy(stream);
    }
    cudaFree(d);
}

CASE(by_kernel)
{
    twice<<<COUNT / 64, 64>>>(IN, OUT);
    stay();
}

CASE(by_copy_then_kernel)
{
    cudaMemcpy(OUT, IN, COUNT * sizeof(int), cudaMemcpyDeviceToDevice);
    twice<<<COUNT / 64, 64>>>(OUT, OUT);
    stay();
}

CASE(by_host)
{
    int *values = new int[COUNT];
    cudaMemcpy(values, IN, COUNT * sizeof(int), cudaMemcpyDeviceToHost);
    for (int i = 0; i < COUNT; i++)
        values[i] *= 2;
    cudaMemcpy(OUT, values, COUNT * sizeof(int), cudaMemcpyHostToDevice);
    stay();
}

CASE(overlapped)
{
    in_four_chunks(true);
    stay();
}

CASE(serial)
{
    in_four_chunks(false);
    stay();
}

CASE(kernel_writes_input)
{
    twice<<<1, 64>>>(IN, IN);
    stay();
}

CASE(memset_on_input)
{
    cudaMemset(IN, 0, 4);
    stay();
}

CASE(host_writes_input)
{
    IN[5] = IN[6];
    stay();
}

CASE(frees_output)
{
    cudaFree(OUT);
    stay();
}

CASE(resets_device)
{
    cudaDeviceReset();
    stay();
}

CASE(adds_to_poison)
{
    four_bins<<<1, 64>>>(IN, OUT);
    stay();
}

CASE(copies_unset_shared)
{
    half_a_tile<<<COUNT / 64, 64>>>(IN, OUT);
    stay();
}

CASE(atomics_and_a_lone_thread)
{
    cudaMemset(OUT, 0, 16);
    four_bins<<<1, 64>>>(IN, OUT);
    twice<<<1, 1>>>(IN, OUT);
    twice<<<2, 1>>>(IN, OUT);
    stay();
}
