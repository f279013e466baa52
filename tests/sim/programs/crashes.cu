// Host code that crashes.
#include "cases.cuh"

#include <cassert>
#include <vector>

static int *volatile nowhere;
static volatile int zero;

CASE(null_pointer)
{
    *nowhere = 1; // FAULT null_pointer crash
}

CASE(device_pointer)
{
    int *d;
    cudaMalloc(&d, 64);   // FAULT device_pointer crash/device-pointer
    printf("%d\n", d[2]); // FAULT device_pointer crash/device-pointer
}

CASE(freed_pinned_memory)
{
    int *pinned;
    cudaMallocHost(&pinned, 64);
    cudaFreeHost(pinned);
    *pinned = 1; // FAULT freed_pinned_memory crash
}

CASE(copy_from_a_bad_pointer)
{
    Ints values(4);
    cudaMemcpy(values.d, nowhere + 4, 16, cudaMemcpyHostToDevice); // FAULT copy_from_a_bad_pointer crash
}

CASE(copy_to_a_bad_pointer)
{
    Ints values(1 << 20);
    cudaMemcpy(nowhere + 4, values.d, 4 << 20, cudaMemcpyDeviceToHost); // FAULT copy_to_a_bad_pointer crash
}

CASE(failed_assert)
{
    assert(zero == 1); // FAULT failed_assert crash
}

CASE(uncaught_exception)
{
    std::vector<int>().at(3); // FAULT uncaught_exception crash
}

CASE(huge_local_array)
{
    volatile char huge[1 << 28];
    huge[zero] = 1; // FAULT huge_local_array crash
}

// clang-format off: the fault may come at any instruction of the function
static int descend(int depth) { return zero + descend(depth + 1); } // FAULT endless_recursion crash
// clang-format on

CASE(endless_recursion)
{
    descend(0);
}
