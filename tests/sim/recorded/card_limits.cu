// Prints what a card says of itself, and which launches it takes. card_limits.out is an H100's.
// To record again: nvcc -std=c++17 -arch=sm_90 card_limits.cu && ./a.out >card_limits.out
#include <cstdio>

// It would use over 200 registers, so each limit is what it gets.
enum { VALUES = 200 };

__device__ __forceinline__ void churn(float *data, int rounds)
{
    if (rounds == 0)
        return;
    float values[VALUES];
#pragma unroll
    for (int i = 0; i < VALUES; i++)
        values[i] = data[i];
#pragma unroll 1
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (int i = 0; i < VALUES; i++)
            values[i] = fmaf(values[i], values[(i + 7) % VALUES], 1.0f);
#pragma unroll
    for (int i = 0; i < VALUES; i++)
        data[i] = values[i];
}

__device__ __noinline__ void churn_apart(float *data, int rounds) { churn(data, rounds); }

template <int REGISTERS> __global__ void __maxnreg__(REGISTERS) capped(float *data, int rounds)
{
    churn(data, rounds);
}

__global__ void __launch_bounds__(512) bounded(float *data, int rounds) { churn(data, rounds); }
__global__ void calling(float *data, int rounds) { churn_apart(data, rounds); }

// NOLINTNEXTLINE(readability-non-const-parameter): all these kernels have one type
__global__ void tiled(float *data, int rounds)
{
    __shared__ volatile float tile[2500];
    if (rounds != 0)
        tile[rounds] = *data;
}

using Kernel = void (*)(float *, int);

static void launch(Kernel kernel, int threads, int shared_bytes)
{
    kernel<<<1, threads, shared_bytes>>>(nullptr, 0);
    printf("  %d threads, %d bytes: %s\n", threads, shared_bytes,
           cudaGetErrorName(cudaGetLastError()));
    cudaDeviceSynchronize();
}

static int occupancy(Kernel kernel, int threads, int shared_bytes)
{
    int blocks = -1;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes);
    return blocks;
}

static void describe(const char *name, Kernel kernel)
{
    cudaFuncAttributes its;
    cudaFuncGetAttributes(&its, kernel);
    printf("%s: at most %d threads, versions %d and %d, %zu shared bytes\n  blocks:", name,
           its.maxThreadsPerBlock, its.ptxVersion, its.binaryVersion, its.sharedSizeBytes);
    for (int threads : {1, 33, 96, 160, 256, 288, 416, 512, 544, 768, 800, 896, 1024})
        printf(" %d", occupancy(kernel, threads, 0));
    printf("\n");
    launch(kernel, its.maxThreadsPerBlock, 0);
    launch(kernel, its.maxThreadsPerBlock + 1, 0);
}

static void opt_in(Kernel kernel)
{
    for (int bytes : {232449 - 10000, 232448 - 10000})
        printf("opting in to %d: %s\n", bytes,
               cudaGetErrorName(cudaFuncSetAttribute(
                   kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes)));
    cudaGetLastError();
    printf("  blocks:");
    for (int bytes : {0, 640, 641, 18160, 18161, 66800, 66801, 105712, 105713, 222448, 222449})
        printf(" %d", occupancy(kernel, 32, bytes));
    printf("\n");
    launch(kernel, 32, 222448);
    launch(kernel, 32, 222449);
}

#define PROPERTY(name) printf(#name " %lld\n", (long long)properties.name)
#define ATTRIBUTE(name) (cudaDeviceGetAttribute(&value, name, 0), printf(#name " %d\n", value))

int main()
{
    cudaDeviceProp properties;
    cudaGetDeviceProperties(&properties, 0);
    PROPERTY(major);
    PROPERTY(minor);
    PROPERTY(multiProcessorCount);
    PROPERTY(maxThreadsPerMultiProcessor);
    PROPERTY(maxBlocksPerMultiProcessor);
    PROPERTY(regsPerBlock);
    PROPERTY(regsPerMultiprocessor);
    PROPERTY(sharedMemPerBlock);
    PROPERTY(sharedMemPerBlockOptin);
    PROPERTY(sharedMemPerMultiprocessor);
    PROPERTY(reservedSharedMemPerBlock);
    PROPERTY(totalConstMem);
    PROPERTY(l2CacheSize);
    PROPERTY(memoryBusWidth);
    PROPERTY(asyncEngineCount);
    int value = 0;
    ATTRIBUTE(cudaDevAttrClockRate);
    ATTRIBUTE(cudaDevAttrMemoryClockRate);
    ATTRIBUTE(cudaDevAttrSingleToDoublePrecisionPerfRatio);
    ATTRIBUTE(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    ATTRIBUTE(cudaDevAttrReservedSharedMemoryPerBlock);
    ATTRIBUTE(cudaDevAttrMaxBlocksPerMultiprocessor);

    describe("33 registers", capped<33>);
    describe("64 registers", capped<64>);
    describe("65 registers", capped<65>);
    describe("81 registers", capped<81>);
    describe("129 registers", capped<129>);
    describe("bounded", bounded);
    describe("calling", calling);
    describe("tiled", tiled);
    opt_in(tiled);
}
