// CUB and Thrust, on sizes that leave their last tiles partly filled.
#include "report.cuh"

#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_histogram.cuh>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

enum { COUNT = 9001, THREADS = 64, ITEMS = 3, VALID = 150, BINS = 100 };

using Vector = thrust::device_vector<int>;

struct IsOdd {
    __host__ __device__ bool operator()(int value) const
    {
        return value & 1;
    }
};

struct ByLastDigit {
    __host__ __device__ bool operator()(int a, int b) const
    {
        return a % 10 < b % 10;
    }
};

__global__ void sort_and_scan(int *values)
{
    using Load = cub::BlockLoad<int, THREADS, ITEMS, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
    using Sort = cub::BlockRadixSort<int, THREADS, ITEMS>;
    using Scan = cub::BlockScan<int, THREADS>;
    __shared__ union {
        Load::TempStorage load;
        Sort::TempStorage sort;
        Scan::TempStorage scan;
    } storage;
    int items[ITEMS];
    Load(storage.load).Load(values, items, VALID, 0);
    __syncthreads();
    Sort(storage.sort).Sort(items);
    __syncthreads();
    Scan(storage.scan).InclusiveSum(items, items);
    for (int i = 0; i < ITEMS; i++)
        values[ITEMS * threadIdx.x + i] = items[i];
}

static void report(const char *name, const Vector &vector)
{
    const thrust::host_vector<int> copy = vector;
    report_exact(name, copy.data(), copy.size());
}

int main()
{
    thrust::host_vector<int> random(COUNT);
    for (int i = 0; i < COUNT; i++)
        random[i] = (int)(scramble(i) % 1000);
    const Vector input = random;
    printf("reduce\t%d\n", thrust::reduce(input.begin(), input.end()));

    Vector output(COUNT);
    thrust::exclusive_scan(input.begin(), input.end(), output.begin());
    report("exclusive_scan", output);
    thrust::copy_if(input.begin(), input.end(), output.begin(), IsOdd());
    report("copy_if", output);
    output = input;
    thrust::stable_sort(output.begin(), output.end(), ByLastDigit());
    report("stable_sort", output);
    thrust::sort(output.begin(), output.end());
    report("sort", output);

    Vector keys(COUNT), sums(COUNT);
    thrust::reduce_by_key(output.begin(), output.end(), input.begin(), keys.begin(), sums.begin());
    report("reduce_by_key", sums);

    Vector bins(BINS);
    size_t bytes = 0;
    const auto count_bins = [&](void *d_storage) {
        cub::DeviceHistogram::HistogramEven(d_storage, bytes, input.data().get(), bins.data().get(),
                                            BINS + 1, 0, 1000, (int)COUNT);
    };
    count_bins(nullptr);
    thrust::device_vector<char> storage(bytes);
    count_bins(storage.data().get());
    report("histogram", bins);

    output = input;
    sort_and_scan<<<1, THREADS>>>(output.data().get());
    report("block primitives", output);
}
