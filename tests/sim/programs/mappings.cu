// Host memory that kernels use, in great numbers of blocks and in large ones.
#include "cases.cuh"

#include <vector>

__global__ void add_one(int *values, int stride)
{
    values[(size_t)GID * stride] += 1;
}

__global__ void overrun(int *values, int index)
{
    // FAULT out-of-bounds/global: more_pinned_blocks_than_mappings
    values[index] = 1;
}

// More than Linux lets a process map one by one. The last, which are packed, are still checked.
CASE(more_pinned_blocks_than_mappings)
{
    std::vector<int *> blocks(66000);
    for (int *&block : blocks)
        CHECK(cudaMallocHost(&block, 4096) == cudaSuccess);
    int *const *last = &blocks.back();
    last[-1][0] = 5;
    overrun<<<1, 1>>>(last[-2], 1024);
    // FAULT race/stream: more_pinned_blocks_than_mappings
    add_one<<<1, 32>>>(last[-1], 1);
    last[0][0] = last[-2][0];
    // FAULT race/stream: more_pinned_blocks_than_mappings
    CHECK(last[-1][0] == 6);
    cudaDeviceReset();
}

__global__ void add_through(int *const *pointer, int stride)
{
    atomicAdd(*pointer + (size_t)GID * stride, 1);
}

// No argument of the launch points to it, and the host changes it between launches.
CASE(registered_memory_behind_a_pointer)
{
    enum { STRIDE = 10000 };
    std::vector<int> values(32 * (size_t)STRIDE);
    int **pointer;
    cudaMallocHost(&pointer, sizeof *pointer);
    cudaHostRegister(*pointer = values.data(), values.size() * sizeof(int), 0);
    for (int round = 1; round < 3; round++) {
        values.assign(values.size(), 10 * round);
        add_through<<<1, 32>>>(pointer, STRIDE);
        cudaDeviceSynchronize();
        for (size_t i = 0; i < values.size(); i++)
            CHECK(values[i] == 10 * round + (i % STRIDE == 0));
    }
    cudaHostUnregister(values.data());
    cudaFreeHost(pointer);
}
