// Bounds, alignment, uninitialised values, barriers and endless kernels.
#include "cases.cuh"

#include <cassert>

__global__ void fill(int *out, int shift)
{
    // FAULT out-of-bounds/global: past_the_end before_the_start
    // FAULT out-of-bounds/null-pointer: null_pointer
    // FAULT out-of-bounds/host-pointer: host_pointer
    // FAULT out-of-bounds/freed: after_free
    // FAULT misaligned: misaligned_global
    out[(int)GID + shift] = 7;
}

CASE(exactly_full)
{
    Ints out(1000);
    fill<<<4, 250>>>(out.d, 0);
    CHECK(out[999] == 7);
}

CASE(past_the_end)
{
    Ints out(1000);
    fill<<<4, 256>>>(out.d, 0);
}

CASE(before_the_start)
{
    Ints out(1000);
    fill<<<1, 32>>>(out.d, -1);
}

CASE(null_pointer)
{
    // FAULT out-of-bounds/null-pointer: null_pointer
    fill<<<1, 32>>>(nullptr, 3);
}

CASE(host_pointer)
{
    int on_host[32];
    // FAULT out-of-bounds/host-pointer: host_pointer
    fill<<<1, 32>>>(on_host, 0);
}

CASE(after_free)
{
    int *d;
    cudaMalloc(&d, 128);
    // FAULT out-of-bounds/freed: after_free
    cudaFree(d);
    fill<<<1, 32>>>(d, 0);
}

CASE(misaligned_global)
{
    Ints out(64);
    fill<<<1, 32>>>((int *)((char *)out.d + 2), 0);
}

__constant__ int table[8] = {1, 2, 3, 4, 5, 6, 7, 8};

__global__ void look_up(int *out, int in_shared, int in_dynamic, int in_local, int in_constant)
{
    __shared__ int first[32], second[32];
    extern __shared__ int dynamic[];
    int local[16];
    for (int i = 0; i < 16; i++)
        local[i] = out[i] + i;
    first[threadIdx.x] = second[threadIdx.x] = dynamic[threadIdx.x] = 1;
    __syncthreads();
    int sum = second[31 - threadIdx.x];
    // FAULT out-of-bounds/shared: past_shared
    sum += first[in_shared];
    // FAULT out-of-bounds/shared: past_dynamic
    sum += dynamic[in_dynamic];
    // FAULT out-of-bounds/local: past_local
    sum += local[in_local];
    // FAULT out-of-bounds/constant: past_constant
    sum += table[in_constant];
    out[16 + threadIdx.x] = sum;
}

static int looked_up(int in_shared, int in_dynamic, int in_local, int in_constant)
{
    Ints out(48);
    // FAULT out-of-bounds/shared: past_dynamic
    look_up<<<1, 32, 128>>>(out.d, in_shared, in_dynamic, in_local, in_constant);
    return out[16];
}

CASE(last_of_each_space)
{
    CHECK(looked_up(31, 31, 15, 7) == 3 + 15 + 8);
}

CASE(past_shared)
{
    looked_up(32, 0, 0, 0);
}

CASE(past_dynamic)
{
    looked_up(0, 32, 0, 0);
}

CASE(past_local)
{
    looked_up(0, 0, 17, 0);
}

CASE(past_constant)
{
    looked_up(0, 0, 0, 8);
}

__global__ void wide_shared(int *out, int at)
{
    __shared__ __align__(16) int tile[64];
    tile[threadIdx.x] = 1;
    __syncthreads();
    // FAULT misaligned: misaligned_shared
    const int4 four = *(int4 *)&tile[at];
    out[threadIdx.x] = four.x + four.y + four.z + four.w;
}

CASE(misaligned_shared)
{
    Ints out(64);
    wide_shared<<<1, 64>>>(out.d, 2);
}

__global__ void increment(int *values)
{
    // FAULT uninitialized/global: unset_global
    values[GID] += 1;
}

CASE(unset_global)
{
    int *d;
    cudaMalloc(&d, 256);
    cudaMemset(d, 0, 128);
    increment<<<1, 64>>>(d);
    cudaFree(d);
}

__global__ void partial_tile(int *out, unsigned loaded, unsigned stored)
{
    __shared__ int tile[64];
    if (threadIdx.x < loaded)
        tile[threadIdx.x] = 1;
    __syncthreads();
    // FAULT uninitialized/shared: unset_shared
    const int value = tile[threadIdx.x ^ 1] * 3;
    if (threadIdx.x < stored)
        out[threadIdx.x] = value;
}

CASE(unset_shared)
{
    Ints out(64);
    partial_tile<<<1, 64>>>(out.d, 40, 64);
}

CASE(unset_shared_that_is_never_used)
{
    Ints out(64);
    partial_tile<<<1, 64>>>(out.d, 40, 40);
    CHECK(out[39] == 3);
}

__global__ void sum_from_nothing(int *out, int count)
{
    int sum;
    for (int i = 0; i < count; i++)
        sum += out[i]; // NOLINT(clang-analyzer-core.uninitialized.Assign): the case's fault
    // DEBUG uninitialized/register: unset_variable
    out[count] = sum; // NOLINT(clang-analyzer-core.uninitialized.Assign)
}

CASE(unset_variable)
{
    Ints out(8);
    sum_from_nothing<<<1, 1>>>(out.d, 3);
}

static void copy_back(int filled)
{
    int *d, on_host[64];
    cudaMalloc(&d, sizeof on_host);
    cudaMemset(d, 0, filled * sizeof *d);
    // FAULT uninitialized/copy: copy_of_nothing
    // NOTE uninitialized/copy: copy_of_a_part
    cudaMemcpy(on_host, d, sizeof on_host, cudaMemcpyDeviceToHost);
    cudaFree(d);
}

CASE(copy_of_nothing)
{
    copy_back(0);
}

CASE(copy_of_a_part)
{
    copy_back(20);
}

struct Padded {
    char tag;
    double value;
};

__global__ void make_padded(Padded *out)
{
    Padded made;
    made.tag = 'a';
    made.value = threadIdx.x;
    out[threadIdx.x] = made;
}

CASE(copy_with_padding)
{
    Padded *d, on_host[32];
    cudaMalloc(&d, sizeof on_host);
    make_padded<<<1, 32>>>(d);
    cudaMemcpy(on_host, d, sizeof on_host, cudaMemcpyDeviceToHost);
    cudaFree(d);
    CHECK(on_host[31].value == 31);
}

__global__ void two_barriers(int *out, unsigned split)
{
    if (threadIdx.x < split) {
        out[threadIdx.x] = 1;
        // FAULT barrier-divergence: warps_at_two_barriers lanes_at_two_barriers
        __syncthreads();
        out[threadIdx.x] += 2;
    } else {
        // FAULT barrier-divergence: warps_at_two_barriers
        __syncthreads();
    }
}

CASE(all_at_one_barrier)
{
    Ints out(64);
    two_barriers<<<1, 64>>>(out.d, 64);
    CHECK(out[63] == 3);
}

CASE(warps_at_two_barriers)
{
    Ints out(64);
    two_barriers<<<1, 64>>>(out.d, 32);
}

CASE(lanes_at_two_barriers)
{
    Ints out(64);
    two_barriers<<<1, 32>>>(out.d, 5);
}

__global__ void half_votes(int *out, unsigned mask)
{
    if (threadIdx.x < 16)
        // FAULT barrier-divergence/mask: mask_too_wide mask_too_narrow
        out[threadIdx.x] = (int)__ballot_sync(mask, 1);
    __syncthreads();
}

CASE(mask_just_right)
{
    Ints out(32);
    half_votes<<<1, 32>>>(out.d, 0xffff);
    CHECK(out[0] == 0xffff);
}

CASE(mask_too_wide)
{
    Ints out(32);
    half_votes<<<1, 32>>>(out.d, ~0u);
}

CASE(mask_too_narrow)
{
    Ints out(32);
    half_votes<<<1, 32>>>(out.d, 0xff);
}

__global__ void wait_for_ever(const volatile int *flag)
{
    // FAULT timeout/endless: endless
    while (*flag == 0) {
    }
}

CASE(endless)
{
    Ints flag(1);
    wait_for_ever<<<1, 1>>>(flag.d);
}

__global__ void insist(unsigned limit)
{
    // FAULT crash/assert: failed_assert
    assert(threadIdx.x < limit);
}

CASE(failed_assert)
{
    insist<<<1, 64>>>(40);
}

__global__ void sample(float *out, cudaTextureObject_t texture)
{
    // FAULT unsupported: texture
    *out = tex1Dfetch<float>(texture, 0);
}

CASE(texture)
{
    Ints out(1);
    sample<<<1, 1>>>((float *)out.d, 1);
}
