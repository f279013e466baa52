// Each kind of memory, and calls that fail with nobody looking.
#include "cases.cuh"

#include <thread>

__device__ int offsets[4] = {10, 20, 30, 40};
__constant__ int factor;
__managed__ int launches = 100;

__global__ void scale(int *values)
{
    values[GID] = values[GID] * factor + offsets[GID % 4];
    if (GID == 0)
        launches++;
}

// Runs a kernel straight on memory that the host can reach too.
static void scale_shared(int *values)
{
    const int two = 2;
    cudaMemcpyToSymbol(factor, &two, sizeof two);
    for (int i = 0; i < 2048; i++)
        values[i] = i;
    launches += 10;
    scale<<<8, 256>>>(values);
    cudaDeviceSynchronize();
    CHECK(values[2047] == 2 * 2047 + 40 && launches == 111);
}

CASE(managed)
{
    int *values;
    cudaMallocManaged(&values, 8192);
    scale_shared(values);
    cudaFree(values);
}

CASE(mapped)
{
    int *values;
    cudaHostAlloc(&values, 8192, cudaHostAllocMapped);
    scale_shared(values);
    cudaFreeHost(values);
}

CASE(registered)
{
    int *values = new int[2048];
    cudaHostRegister(values, 8192, cudaHostRegisterMapped);
    scale_shared(values);
    cudaHostUnregister(values);
    delete[] values;
}

CASE(pitched)
{
    char in[3][5] = {"abcd", "efgh", "ijkl"}, out[3][8] = {}, *d;
    size_t pitch;
    cudaMallocPitch(&d, &pitch, 5, 3);
    cudaMemcpy2D(d, pitch, in, 5, 5, 3, cudaMemcpyHostToDevice);
    cudaMemset2D(d + 1, pitch, '-', 2, 2);
    cudaMemcpy2D(out, 8, d, pitch, 5, 3, cudaMemcpyDeviceToHost);
    cudaFree(d);
    CHECK(!strcmp(out[1], "e--h") && !strcmp(out[2], "ijkl"));
}

CASE(volume)
{
    char in[2][2][4] = {{"abc", "def"}, {"ghi", "jkl"}}, out[3] = {};
    cudaPitchedPtr d;
    cudaMalloc3D(&d, make_cudaExtent(4, 2, 2));
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(in, 4, 4, 2);
    copy.dstPtr = d;
    copy.extent = make_cudaExtent(4, 2, 2);
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    cudaMemset3D(d, '-', make_cudaExtent(2, 2, 2));
    copy.srcPtr = d;
    copy.srcPos = make_cudaPos(1, 1, 1);
    copy.dstPtr = make_cudaPitchedPtr(out, 2, 2, 1);
    copy.extent = make_cudaExtent(2, 1, 1);
    copy.kind = cudaMemcpyDeviceToHost;
    cudaMemcpy3D(&copy);
    cudaFree(d.ptr);
    CHECK(!strcmp(out, "-l"));
}

CASE(large_round_trip)
{
    const size_t size = (5 << 20) + 3;
    char *in = (char *)malloc(size), *out = (char *)malloc(size), *d;
    for (size_t i = 0; i < size; i++)
        in[i] = (char)(i % 251);
    cudaMalloc(&d, size);
    cudaMemcpy(d, in, size, cudaMemcpyDefault);
    cudaMemcpy(out, d, size, cudaMemcpyDefault);
    cudaFree(d);
    CHECK(memcmp(in, out, size) == 0);
}

CASE(queries)
{
    cudaDeviceProp properties;
    int grid, block;
    cudaGetDeviceProperties(&properties, 0);
    cudaOccupancyMaxPotentialBlockSize(&grid, &block, scale);
    CHECK(properties.major == 9 && properties.minor == 0 && properties.warpSize == 32);
    CHECK(block == 1024 && grid == 2 * properties.multiProcessorCount);
}

static void set_bad_device()
{
    // FAULT api-error: ignored_status
    cudaSetDevice(3);
}

CASE(ignored_status)
{
    std::thread(set_bad_device).join();
}

CASE(host_threads)
{
    const auto work = [] {
        for (int i = 0; i < 20; i++) {
            Ints values(4);
            CHECK(values[3] == 0);
        }
    };
    std::thread first(work), second(work);
    first.join();
    second.join();
}

CASE(block_too_large)
{
    // FAULT launch-error: block_too_large
    scale<<<1, 1025>>>(nullptr);
}

CASE(empty_grid)
{
    // FAULT launch-error: empty_grid
    scale<<<0, 32>>>(nullptr);
}

CASE(card_is_full)
{
    void *d;
    // FAULT api-error: card_is_full
    cudaMalloc(&d, 2ull << 30);
}

CASE(copy_too_long)
{
    Ints values(4);
    int on_host[5] = {};
    // FAULT out-of-bounds/copy: copy_too_long
    cudaMemcpy(values.d, on_host, sizeof on_host, cudaMemcpyHostToDevice);
}

CASE(wrong_direction)
{
    Ints values(4);
    int on_host[4] = {};
    // FAULT api-error/direction: wrong_direction
    cudaMemcpy(on_host, values.d, sizeof on_host, cudaMemcpyHostToDevice);
}

CASE(double_free)
{
    void *d;
    cudaMalloc(&d, 4);
    // FAULT api-error/free: double_free
    cudaFree(d);
    // FAULT api-error/free: double_free
    cudaFree(d);
}

CASE(leaks)
{
    float *d, *pinned;
    cudaStream_t stream;
    // FAULT leak: leaks
    cudaMalloc(&d, 4);
    // FAULT leak: leaks
    cudaMallocHost(&pinned, 4);
    // NOTE leak/handles: leaks
    cudaStreamCreate(&stream);
}

CASE(reset_frees_all)
{
    float *d;
    cudaMalloc(&d, 4);
    cudaDeviceReset();
}

__global__ void greet()
{
    printf("hello\n");
}

CASE(printing_without_a_wait)
{
    // NOTE api-error/unshown-output: printing_without_a_wait
    greet<<<1, 1>>>();
}
