// Prints what the runtime answers at the edges of its calls. runtime_answers.out is what an H100
// printed under CUDA 13.0. An argument picks one way of killing a kernel, to show sticky errors.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

static void say(const char *call, cudaError_t status)
{
    printf("%s: %s, then %s\n", call, cudaGetErrorName(status),
           cudaGetErrorName(cudaGetLastError()));
}
#define SAY(...) say(#__VA_ARGS__, (__VA_ARGS__))
#define LAUNCH(...) say(#__VA_ARGS__, ((__VA_ARGS__), cudaPeekAtLastError()))
#define SHOW(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))

__device__ int table[4] = {1, 2, 3, 4};
__constant__ int weights[4];
__managed__ int tally = 5;
static int ordinary[4];
static char host[4096];
static char *d, *d_other, *pinned, *managed;
static void *p;
static size_t size;
static int value;

__global__ void nothing()
{
}
__global__ void __launch_bounds__(64) bounded()
{
}
__global__ void count()
{
    atomicAdd(&tally, 1);
}
__global__ void store(int *out)
{
    *out = 1;
}
__global__ void insist(int n)
{
    assert(n == 1);
}
__global__ void give_up()
{
    __trap();
}
__global__ void with_shared(int *out)
{
    __shared__ int slots[256];
    slots[threadIdx.x] = 1;
    __syncthreads();
    *out = slots[blockDim.x - 1];
}

static void allocations()
{
    SAY(cudaMalloc(nullptr, 4));
    p = host;
    SAY(cudaMalloc(&p, 0));
    SHOW(p == nullptr);
    p = host;
    SAY(cudaMalloc(&p, ~size_t(0)));
    SHOW(p == nullptr);
    p = host;
    SAY(cudaMallocHost(&p, 0));
    SHOW(p == nullptr);
    SAY(cudaMallocManaged(&p, 0));
    SAY(cudaMallocManaged(&p, 4, 0));
    SAY(cudaHostAlloc(&p, 4, 256));
    SAY(cudaFree(nullptr));
    SAY(cudaFree(host));
    SAY(cudaFree(d + 4));
    SAY(cudaFree(pinned));
    SAY(cudaFreeHost(nullptr));
    SAY(cudaFreeHost(d));
    SAY(cudaFreeHost(host));
    SAY(cudaFreeHost(managed));
    SAY(cudaMallocPitch(&p, &size, 100, 3));
    SHOW(size);
    SAY(cudaFree(p));
    SAY(cudaMallocPitch(&p, &size, 0, 3));
    SHOW(size);
    SAY(cudaMallocAsync(&p, 0, 0));
    SAY(cudaMallocAsync(&p, 64, 0));
    SAY(cudaFree(p));
    SAY(cudaMalloc(&p, 64));
    SAY(cudaFreeAsync(p, 0));
    SAY(cudaFreeAsync(nullptr, 0));
    SAY(cudaFreeAsync(host, 0));
    SAY(cudaHostRegister(nullptr, 4, 0));
    SAY(cudaHostRegister(host, 0, 0));
    SAY(cudaHostRegister(pinned, 64, 0));
    SAY(cudaHostRegister(host, 1024, 0));
    SAY(cudaHostRegister(host + 8, 8, 0));
    SAY(cudaHostGetDevicePointer(&p, host, 0));
    SAY(cudaMemcpy(d, host + 1000, 100, cudaMemcpyHostToDevice));
    SAY(cudaFreeHost(host));
    SAY(cudaHostUnregister(host + 8));
    SAY(cudaHostUnregister(host));
    SAY(cudaHostUnregister(host));
    SAY(cudaHostUnregister(pinned));
    SAY(cudaHostGetDevicePointer(&p, host, 0));
    SAY(cudaHostGetDevicePointer(&p, pinned + 4, 0));
    SHOW(p == pinned + 4);
    for (char *pointer : {host, d + 1, pinned, managed, (char *)nullptr}) {
        cudaPointerAttributes a;
        SAY(cudaPointerGetAttributes(&a, pointer));
        printf("type %d, device %d, on device %d, on host %d\n", a.type, a.device,
               a.devicePointer != nullptr, a.hostPointer != nullptr);
    }
}

static void copies()
{
    SAY(cudaMemset(d, 0, 1024));
    SAY(cudaMemset(d, 0, 1025));
    SAY(cudaMemset(host, 0, 4));
    SAY(cudaMemset(pinned, 0, 4));
    SAY(cudaMemset(nullptr, 0, 0));
    SAY(cudaMemset(nullptr, 0, 4));
    SAY(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy(d, nullptr, 4, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy(nullptr, d, 4, cudaMemcpyDeviceToHost));
    SAY(cudaMemcpy(d, host, 1025, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy(host, d + 1, 1024, cudaMemcpyDeviceToHost));
    SAY(cudaMemcpy(pinned + 1, d, 1024, cudaMemcpyDeviceToHost));
    SAY(cudaMemcpy(d, host, 4, (cudaMemcpyKind)7));
    SAY(cudaMemcpy(d, host, 4, cudaMemcpyDeviceToHost));
    SAY(cudaMemcpy(host, d, 4, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy(d, host, 4, cudaMemcpyDeviceToDevice));
    SAY(cudaMemcpy(host, d, 4, cudaMemcpyDeviceToDevice));
    SAY(cudaMemcpy(d_other, d, 4, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy(d_other, d, 4, cudaMemcpyDeviceToHost));
    SAY(cudaMemcpy(d, host, 4, cudaMemcpyHostToHost));
    SAY(cudaMemcpy(host, d, 4, cudaMemcpyHostToHost));
    SAY(cudaMemcpy(host, host + 8, 4, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy(host, host + 8, 4, cudaMemcpyHostToHost));
    SAY(cudaMemcpy(d, pinned, 4, cudaMemcpyDeviceToHost));
    SAY(cudaMemcpy(pinned, d, 4, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy(d, pinned, 4, cudaMemcpyDeviceToDevice));
    SAY(cudaMemcpy(managed, d, 4, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy(managed, host, 4, cudaMemcpyDeviceToHost));
    SAY(cudaMemcpy(d, host, 4, cudaMemcpyDefault));
    SAY(cudaMemcpy(d, d + 2, 8, cudaMemcpyDeviceToDevice));
    SAY(cudaMemcpy2D(d, 8, host, 16, 16, 2, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy2D(d, 16, host, 8, 16, 2, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy2D(d, 8, host, 8, 16, 1, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy2D(d, 512, host, 16, 16, 3, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy2D(d, 1008, host, 16, 16, 2, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy2D(d, 0, host, 0, 0, 3, cudaMemcpyHostToDevice));
    SAY(cudaMemset2D(d, 8, 0, 16, 2));
    SAY(cudaMemset2D(d, 8, 0, 16, 1));
    SAY(cudaMemset2D(d, 512, 0, 16, 3));
    SAY(cudaMemcpyToSymbol(weights, host, 16));
    SAY(cudaMemcpyToSymbol(weights, host, 17));
    SAY(cudaMemcpyToSymbol(weights, host, 8, 12));
    SAY(cudaMemcpyToSymbol(weights, host, 4, 0, cudaMemcpyDeviceToHost));
    SAY(cudaMemcpyToSymbol(weights, d, 4, 0, cudaMemcpyDeviceToDevice));
    SAY(cudaMemcpyToSymbol(ordinary, host, 4));
    SAY(cudaMemcpyToSymbol(ordinary, host, 0));
    SAY(cudaMemcpyFromSymbol(&value, table, 4, 8));
    SHOW(value);
    SAY(cudaMemcpyFromSymbol(host, table, 4, 0, cudaMemcpyHostToDevice));
    SAY(cudaMemcpyFromSymbol(&value, tally, 4));
    SHOW(value);
    SAY(cudaMemcpy(table, host, 4, cudaMemcpyHostToDevice));
    SAY(cudaGetSymbolSize(&size, table));
    SHOW(size);
    SAY(cudaGetSymbolAddress(&p, ordinary));
    SAY(cudaGetSymbolAddress(&p, table));
    SAY(cudaFree(p));
}

static void streams_and_events()
{
    cudaStream_t stream;
    cudaEvent_t start, stop, untimed;
    float ms;
    unsigned flags;
    int least, greatest;
    SAY(cudaStreamCreate(nullptr));
    SAY(cudaStreamCreateWithFlags(&stream, 8));
    SAY(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -1));
    SAY(cudaStreamGetFlags(stream, &flags));
    SHOW(flags);
    SAY(cudaStreamGetPriority(stream, &value));
    SHOW(value);
    SAY(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    SHOW(least);
    SAY(cudaStreamQuery(stream));
    SAY(cudaStreamDestroy(0));
    SAY(cudaStreamSynchronize(cudaStreamPerThread));
    SAY(cudaEventCreateWithFlags(&start, 64));
    SAY(cudaEventCreate(&start));
    SAY(cudaEventCreate(&stop));
    SAY(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
    SAY(cudaEventQuery(start));
    SAY(cudaEventSynchronize(start));
    SAY(cudaStreamWaitEvent(stream, start));
    SAY(cudaStreamWaitEvent(stream, nullptr));
    SAY(cudaStreamWaitEvent(stream, start, 8));
    SAY(cudaEventElapsedTime(&ms, start, stop));
    SAY(cudaEventRecord(nullptr));
    SAY(cudaEventRecord(start, stream));
    SAY(cudaEventRecord(stop, stream));
    SAY(cudaEventRecord(untimed, stream));
    SAY(cudaStreamSynchronize(stream));
    SAY(cudaEventElapsedTime(&ms, start, stop));
    SAY(cudaEventElapsedTime(nullptr, start, stop));
    SAY(cudaEventElapsedTime(&ms, start, untimed));
    SAY(cudaEventDestroy(nullptr));
    SAY(cudaLaunchHostFunc(stream, nullptr, nullptr));
    SAY(cudaEventDestroy(start));
    SAY(cudaEventDestroy(stop));
    SAY(cudaEventDestroy(untimed));
    SAY(cudaStreamDestroy(stream));
}

static void launches_and_queries()
{
    cudaFuncAttributes attributes;
    cudaDeviceProp properties;
    LAUNCH(nothing<<<1, 0>>>());
    LAUNCH(nothing<<<1, dim3(1, 1, 65)>>>());
    LAUNCH(nothing<<<1, dim3(33, 32)>>>());
    LAUNCH(nothing<<<dim3(1, 1, 65536), 1>>>());
    LAUNCH(nothing<<<1u << 31, 1>>>());
    LAUNCH(nothing<<<1, 1, 49152>>>());
    LAUNCH(bounded<<<1, 65>>>());
    LAUNCH(with_shared<<<1, 1, 48129>>>((int *)d));
    SAY(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    SAY(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
    LAUNCH(nothing<<<1, 1, 65536>>>());
    SAY(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 16));
    LAUNCH(nothing<<<1, 1, 32>>>());
    SAY(cudaLaunchKernel((const void *)host, 1, 1, nullptr, 0, 0));
    SAY(cudaFuncGetAttributes(&attributes, (const void *)host));
    SAY(cudaFuncGetAttributes(&attributes, with_shared));
    SHOW(attributes.sharedSizeBytes);
    SHOW(attributes.maxDynamicSharedSizeBytes);
    SAY(cudaFuncGetAttributes(&attributes, bounded));
    SHOW(attributes.maxThreadsPerBlock);
    SAY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, nothing, 0, 0));
    SAY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, nothing, 2048, 0));
    SHOW(value);
    LAUNCH(count<<<2, 3>>>());
    SAY(cudaDeviceSynchronize());
    SHOW(tally);
    SAY(cudaSetDevice(99));
    SAY(cudaSetDevice(-1));
    SAY(cudaGetDevice(nullptr));
    SAY(cudaGetDeviceCount(nullptr));
    SAY(cudaGetDeviceProperties(&properties, 99));
    SAY(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));
    SAY(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)9999, 0));
    SAY(cudaDeviceCanAccessPeer(&value, 0, 0));
    SHOW(value);
    SAY(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize));
    SHOW(size);
    SAY(cudaDeviceGetLimit(&size, cudaLimitStackSize));
    SHOW(size);
    SAY(cudaDeviceGetLimit(&size, (cudaLimit)99));
    SAY(cudaSetDeviceFlags(cudaDeviceMapHost));
    cudaSetDevice(99);
    SAY(cudaDeviceSynchronize());
}

static void kill_a_kernel(const char *how)
{
    cudaStream_t stream;
    if (!strcmp(how, "null"))
        store<<<1, 1>>>(nullptr);
    else if (!strcmp(how, "misaligned"))
        store<<<1, 1>>>((int *)(d + 1));
    else if (!strcmp(how, "assert"))
        insist<<<1, 1>>>(2);
    else
        give_up<<<1, 1>>>();
    SAY(cudaDeviceSynchronize());
    SAY(cudaGetLastError());
    SAY(cudaGetDevice(&value));
    SAY(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0));
    SAY(cudaMalloc(&p, 4));
    SAY(cudaMemcpy(host, d, 4, cudaMemcpyDeviceToHost));
    SAY(cudaStreamCreate(&stream));
    LAUNCH(nothing<<<1, 1>>>());
    SAY(cudaFree(d));
    SAY(cudaFreeHost(pinned));
}

int main(int argc, char **argv)
{
    setvbuf(stdout, nullptr, _IOLBF, 0);
    cudaMalloc(&d, 1024);
    cudaMalloc(&d_other, 1024);
    cudaMallocHost(&pinned, 1024);
    cudaMallocManaged(&managed, 1024);
    if (argc > 1) {
        kill_a_kernel(argv[1]);
        return 0;
    }
    allocations();
    streams_and_events();
    launches_and_queries();
    copies();
    SAY(cudaDeviceReset());
    SAY(cudaFree(d));
    SAY(cudaMemcpyFromSymbol(&value, weights, 4));
}
