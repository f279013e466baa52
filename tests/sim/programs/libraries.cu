// Thrust, CUB and cooperative groups get no finding, unless they are misused.
#include "cases.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/block/block_reduce.cuh>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <thrust/unique.h>

enum { COUNT = 9000 };

CASE(reduce_and_scan)
{
    thrust::device_vector<int> values(COUNT, 2);
    CHECK(thrust::reduce(values.begin(), values.end()) == 2 * COUNT);
    thrust::inclusive_scan(values.begin(), values.end(), values.begin());
    CHECK(values[COUNT - 1] == 2 * COUNT);
}

CASE(overlapping_ranges)
{
    thrust::device_vector<int> values(COUNT, 2);
    // FAULT race/blocks: overlapping_ranges
    thrust::transform(values.begin() + 1, values.end(), values.begin(), thrust::negate<int>());
}

CASE(sort_and_compact_in_place)
{
    unsigned char keys[COUNT];
    for (int i = 0; i < COUNT; i++)
        keys[i] = (unsigned char)(i * 37);
    thrust::device_vector<unsigned char> values(keys, keys + COUNT);
    thrust::sort(values.begin(), values.end());
    thrust::copy(values.begin(), values.end(), keys);
    for (int i = 1; i < COUNT; i++)
        CHECK(keys[i - 1] <= keys[i]);
    CHECK(thrust::unique(values.begin(), values.end()) - values.begin() == 256);
}

__global__ void two_sums(int *out, bool has_barrier)
{
    using Reduce = cub::BlockReduce<int, 128>;
    __shared__ Reduce::TempStorage storage;
    const int first = Reduce(storage).Sum(1);
    if (has_barrier)
        __syncthreads();
    // FAULT race/shared: storage_reused_too_early
    const int second = Reduce(storage).Sum(2);
    if (threadIdx.x == 0)
        *out = first + second;
}

CASE(storage_reused)
{
    Ints out(1);
    two_sums<<<1, 128>>>(out.d, true);
    CHECK(out[0] == 3 * 128);
}

CASE(storage_reused_too_early)
{
    Ints out(1);
    two_sums<<<1, 128>>>(out.d, false);
}

__global__ void reverse_across_grid(int *values)
{
    const auto grid = cooperative_groups::this_grid();
    values[GID] = GID;
    grid.sync();
    const int other = values[grid.size() - 1 - GID];
    grid.sync();
    values[GID] = other;
}

CASE(grid_sync)
{
    Ints values(256);
    void *arguments[] = {&values.d};
    cudaLaunchCooperativeKernel((void *)reverse_across_grid, 4, 64, arguments);
    CHECK(values[0] == 255);
}
