// Programs that meet the simulator's limits on instructions, and the machine's on memory.
#include "cases.cuh"

#include <sys/resource.h>
#include <vector>

// Some 500,000 warp instructions, with no use of memory.
static __device__ unsigned churn(unsigned value, unsigned rounds = 100000)
{
#pragma unroll 1
    for (unsigned i = 0; i < rounds; i++)
        value = value * value + i;
    return value;
}

__global__ void work(int *out, unsigned rounds)
{
    atomicAdd(out, (int)churn(blockIdx.x, rounds));
}

CASE(many_blocks)
{
    Ints out(1);
    work<<<12, 1>>>(out.d, 100000);
}

CASE(many_launches)
{
    Ints out(1);
    for (int i = 0; i < 12; i++)
        work<<<1, 1>>>(out.d, 100000);
}

CASE(past_the_default_budget)
{
    Ints out(1);
    work<<<1300, 1>>>(out.d, 100000);
}

CASE(one_long_loop)
{
    Ints out(1);
    work<<<1, 1>>>(out.d, UINT_MAX);
}

__global__ void sweep(int *values, int count, int stride)
{
    for (int i = 0; i < count; i += stride)
        values[i] = (int)churn(i);
}

CASE(one_block_through_an_array)
{
    Ints values(12 << 10);
    sweep<<<1, 1>>>(values.d, 12 << 10, 1 << 10);
}

// The last block's stride is 0.
__global__ void stall(volatile int *values, unsigned count)
{
    for (unsigned i = 0; i < count; i += gridDim.x - 1 - blockIdx.x)
        values[blockIdx.x * count + i] = 1;
}

CASE(endless_last_block)
{
    Ints values(400);
    stall<<<4, 1>>>(values.d, 100);
}

__global__ void allocate_for_ever(const volatile int *stop)
{
    for (unsigned i = 0; *stop == 0; i++) {
        auto *block = (volatile unsigned *)malloc(sizeof i);
        *block = churn(i, 10000);
        free((void *)block);
    }
}

CASE(endless_malloc)
{
    Ints stop(1);
    allocate_for_ever<<<1, 1>>>(stop.d);
}

static __device__ __noinline__ int descend(int depth)
{
    const volatile int kept = depth;
    return depth ? descend(depth - 1) + kept : 0;
}

__global__ void use_everything(const char *in, int *out, int *flags)
{
    __shared__ int tile[64];
    int *own = (int *)malloc(sizeof *own);
    *own = descend(3);
    tile[threadIdx.x] = in[(size_t)GID * 100] + *own;
    free(own);
    __syncthreads();
    out[(size_t)GID * 2] = tile[63 - threadIdx.x];
    __threadfence();
    atomicAdd(&flags[GID], 1);
}

__device__ int device_flags[256];

// Sound, and it makes the simulator keep some of everything.
CASE(everything)
{
    enum { THREADS = 128, BYTES = THREADS * 100 };
    std::vector<char> registered(BYTES, 1);
    int *pinned, *flags;
    cudaStream_t streams[2];
    CHECK(cudaHostRegister(registered.data(), BYTES, 0) == cudaSuccess);
    CHECK(cudaMallocHost(&pinned, BYTES) == cudaSuccess);
    CHECK(cudaGetSymbolAddress((void **)&flags, device_flags) == cudaSuccess);
    Ints out(BYTES);
    CHECK(cudaMemcpy(out.d + 1000, registered.data(), 4, cudaMemcpyHostToDevice) == cudaSuccess);
    for (size_t i = 0; i < 2; i++) {
        CHECK(cudaStreamCreate(&streams[i]) == cudaSuccess);
        use_everything<<<2, 64, 0, streams[i]>>>(registered.data(), out.d + i, flags + i * THREADS);
        cudaMemcpy2DAsync(pinned + i, 8, out.d + i, 8, 4, THREADS, cudaMemcpyDeviceToHost,
                          streams[i]);
    }
    CHECK(cudaDeviceSynchronize() == cudaSuccess);
    for (int i = 0; i < 2 * THREADS; i++)
        CHECK(pinned[i] == 7);
    for (cudaStream_t stream : streams)
        cudaStreamDestroy(stream);
    cudaFreeHost(pinned);
    cudaHostUnregister(registered.data());
}

static void limit_addresses(rlim_t bytes)
{
    const rlimit limit = {bytes, bytes};
    CHECK(setrlimit(RLIMIT_AS, &limit) == 0);
}

CASE(no_addresses_for_pinned_memory)
{
    limit_addresses(200 << 20);
    void *pinned;
    CHECK(cudaMallocHost(&pinned, 300 << 20) == cudaSuccess);
}

CASE(no_addresses_for_a_vector)
{
    limit_addresses(200 << 20);
    const std::vector<char> bytes(300 << 20);
    puts(bytes.data());
}

CASE(null_pointer_under_a_limit)
{
    limit_addresses(200 << 20);
    puts(case_arguments[0]);
}

__global__ void fill(int *values, size_t count)
{
    if (GID < count)
        values[GID] = 1;
}

CASE(fill_megabytes)
{
    const size_t count = strtoul(case_arguments[0], nullptr, 10) << 18;
    Ints values(count);
    fill<<<count / 256, 256>>>(values.d, count);
    CHECK(values[count - 1] == 1);
}
