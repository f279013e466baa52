// Host code that crashes.
#include "cases.cuh"

#include <cassert>
#include <sys/mman.h>
#include <vector>

static int *volatile nowhere;
static volatile int zero;

CASE(null_pointer)
{
    // FAULT crash: null_pointer
    *nowhere = 1;
}

CASE(device_pointer)
{
    int *d;
    // FAULT crash/device-pointer: device_pointer
    cudaMalloc(&d, 64);
    // FAULT crash/device-pointer: device_pointer
    printf("%d\n", d[2]);
}

CASE(freed_pinned_memory)
{
    int *pinned;
    cudaMallocHost(&pinned, 64);
    cudaFreeHost(pinned);
    // FAULT crash: freed_pinned_memory
    *pinned = 1;
}

CASE(copy_from_a_bad_pointer)
{
    Ints values(4);
    // FAULT crash: copy_from_a_bad_pointer
    cudaMemcpy(values.d, nowhere + 4, 16, cudaMemcpyHostToDevice);
}

CASE(copy_to_a_bad_pointer)
{
    Ints values(1 << 20);
    // FAULT crash: copy_to_a_bad_pointer
    cudaMemcpy(nowhere + 4, values.d, 4 << 20, cudaMemcpyDeviceToHost);
}

CASE(copy_past_host_memory)
{
    const size_t size = 1 << 16;
    Ints values(size);
    char *host = (char *)mmap(nullptr, 2 * size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(host + size, size, PROT_NONE);
    // FAULT out-of-bounds/copy: copy_past_host_memory
    cudaMemcpy(values.d, host, size + 4, cudaMemcpyHostToDevice);
}

CASE(failed_assert)
{
    // FAULT crash: failed_assert
    assert(zero == 1);
}

CASE(uncaught_exception)
{
    // FAULT crash: uncaught_exception
    CHECK(std::vector<int>().at(3) == 0);
}

CASE(huge_local_array)
{
    volatile char huge[1 << 28];
    // FAULT crash: huge_local_array
    huge[zero] = 1;
}

// One line, since the fault may come at any instruction of the function.
// clang-format off
// FAULT crash: endless_recursion
static int descend(int depth) { return zero + descend(depth + 1); }
// clang-format on

CASE(endless_recursion)
{
    descend(0);
}

static void allocate_through(void *pointer)
{
    // FAULT api-error/address: null_for_address rubbish_for_address no_address_at_all
    // FAULT api-error/address: device_pointer_for_address
    cudaMalloc((void **)pointer, 64);
}

CASE(null_for_address) // SAYS needs the address of the pointer
{
    allocate_through(nullptr);
}

CASE(rubbish_for_address) // SAYS needs the address of the pointer
{
    allocate_through((void *)0x123);
}

CASE(no_address_at_all)
{
    allocate_through((void *)0xababababababab00);
}

CASE(device_pointer_for_address)
{
    Ints values(4);
    allocate_through(values.d);
}

CASE(stream_for_address) // SAYS needs the address of the stream
{
    // FAULT api-error/address: stream_for_address
    cudaStreamCreate(nullptr);
}

CASE(host_array_for_address) // SAYS needs your pointer's address
{
    void *host_array[8];
    cudaMalloc(host_array, 64);
    // FAULT api-error: host_array_for_address
    cudaMemset(host_array, 0, 64);
    cudaFree(host_array[0]);
}
