// The tensor cores' products, with each of their rules broken in turn.
#include "../../support/hopper.cuh"
#include "cases.cuh"

#include <mma.h>

enum { SIDE = 16, WARPGROUP = 128 };

static int result_of(void (*kernel)(int *), int threads)
{
    Ints out(1024);
    kernel<<<1, threads>>>(out.d);
    return out[0];
}

enum Warp { RIGHT, ODD_START, ODD_STRIDE, HALF_A_WARP, NOT_FILLED, OVERRUN, UNSHARED };

template <Warp HOW> __global__ void multiply_ones(int *out)
{
    using namespace nvcuda::wmma;
    __shared__ __align__(32) __half ones[SIDE * (SIDE + 2)];
    __shared__ __align__(32) float sums[SIDE * SIDE];
    for (unsigned i = threadIdx.x; i < SIDE * (SIDE + 2); i += blockDim.x)
        // FAULT race/shared: no_barrier_before_the_load
        ones[i] = 1;
    if (HOW != UNSHARED)
        __syncthreads();
    if (threadIdx.x / 32 != blockDim.x / 32 - 1)
        return;
    fragment<matrix_a, SIDE, SIDE, SIDE, __half, row_major> a;
    fragment<matrix_b, SIDE, SIDE, SIDE, __half, col_major> b;
    fragment<accumulator, SIDE, SIDE, SIDE, float> c;
    // FAULT misaligned/unit: odd_start odd_stride
    // FAULT out-of-bounds/shared: fragment_past_the_end
    // FAULT race/shared: no_barrier_before_the_load
    load_matrix_sync(a,
                     ones + (HOW == ODD_START ? 4
                             : HOW == OVERRUN ? 3 * SIDE
                                              : 0),
                     SIDE + (HOW == ODD_STRIDE ? 2 : 0));
    fill_fragment(b, 2);
    if (HOW == NOT_FILLED)
        // FAULT uninitialized/shared: sums_never_set
        load_matrix_sync(c, sums, SIDE, mem_row_major);
    else
        fill_fragment(c, 1);
    if (HOW != HALF_A_WARP || threadIdx.x < 16)
        // FAULT barrier-divergence/warp-wide: half_a_warp
        mma_sync(c, a, b, c);
    store_matrix_sync(sums, c, SIDE, mem_row_major);
    if (sums[SIDE * SIDE - 1 - threadIdx.x] == 2 * SIDE + 1)
        atomicAdd(out, 1);
}

CASE(fragments)
{
    CHECK(result_of(multiply_ones<RIGHT>, 64) == 32);
}
CASE(odd_start)
{
    result_of(multiply_ones<ODD_START>, 32);
}
CASE(odd_stride) // SAYS stride
{
    result_of(multiply_ones<ODD_STRIDE>, 32);
}
CASE(half_a_warp)
{
    result_of(multiply_ones<HALF_A_WARP>, 32);
}
CASE(sums_never_set)
{
    result_of(multiply_ones<NOT_FILLED>, 32);
}
CASE(fragment_past_the_end)
{
    result_of(multiply_ones<OVERRUN>, 32);
}
CASE(no_barrier_before_the_load)
{
    result_of(multiply_ones<UNSHARED>, 64);
}

template <int ROW_WORDS> __global__ void load_tile(int *out)
{
    __shared__ __align__(16) int tile[8 * ROW_WORDS];
    for (unsigned i = threadIdx.x; i < 8 * ROW_WORDS; i += blockDim.x)
        tile[i] = (int)i;
    __syncthreads();
    // Only the first eight lanes give a row, so the others' addresses do not matter.
    const int *row = tile + (size_t)threadIdx.x * ROW_WORDS;
    int word;
    // FAULT misaligned: odd_row
    // FAULT barrier-divergence/warp-wide: small_block
    PTX("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(word) : AT(row));
    out[blockDim.x - 1 - threadIdx.x] = word;
}

CASE(tiles)
{
    CHECK(result_of(load_tile<12>, 32) == 7 * 12 + 3);
}
CASE(tiles_in_the_same_banks)
{
    CHECK(result_of(load_tile<32>, 32) == 7 * 32 + 3);
}
CASE(odd_row)
{
    result_of(load_tile<6>, 32);
}
CASE(small_block)
{
    result_of(load_tile<4>, 24);
}

enum Group { SOUND, NO_PROXY_FENCE, NO_FENCE, NO_WAIT, LAX_WAIT, REFILLED, THREE_WARPS };

#define SUMS "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])

template <Group HOW> __global__ void multiply_in_a_group(int *out)
{
    __shared__ __align__(128) __half ones[64 * SIDE];
    for (unsigned i = threadIdx.x; i < 64 * SIDE; i += WARPGROUP)
        // FAULT race/proxy: no_proxy_fence
        ones[i] = 1;
    if (HOW != NO_PROXY_FENCE)
        PROXY_FENCE();
    __syncthreads();
    const uint64_t descriptor = (shared_address(ones) & 0x3ffff) >> 4 | 8 << 16 | 16ULL << 32;
    float sums[4] = {1, 1, 1, 1};
    if (HOW != NO_FENCE)
        PLAIN_PTX("wgmma.fence.sync.aligned;");
    if (HOW != THREE_WARPS || threadIdx.x < 96)
        // FAULT race/proxy: no_proxy_fence
        // FAULT race/wgmma-fence: no_wgmma_fence
        // OPTIMISED race/accumulator: no_wait lax_wait
        // FAULT race/wgmma: operand_refilled
        // FAULT barrier-divergence/stalemate: three_warps
        PTX("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %4, 1, 1, 1, "
            "0, 0;" : SUMS : "l"(descriptor));
    PLAIN_PTX("wgmma.commit_group.sync.aligned;");
    if (HOW == REFILLED) {
        __syncthreads();
        // FAULT race/wgmma: operand_refilled
        ones[threadIdx.x] = 0;
    }
    if (HOW != NO_WAIT)
        PTX("wgmma.wait_group.sync.aligned %4;" : SUMS : "n"(HOW == LAX_WAIT ? 1 : 0));
    // OPTIMISED race/accumulator: no_wait lax_wait
    out[threadIdx.x] = (int)sums[3];
    __syncthreads();
}

CASE(warpgroup)
{
    CHECK(result_of(multiply_in_a_group<SOUND>, WARPGROUP) == SIDE + 1);
}
CASE(no_proxy_fence)
{
    result_of(multiply_in_a_group<NO_PROXY_FENCE>, WARPGROUP);
}
CASE(no_wgmma_fence)
{
    result_of(multiply_in_a_group<NO_FENCE>, WARPGROUP);
}
CASE(no_wait)
{
    result_of(multiply_in_a_group<NO_WAIT>, WARPGROUP);
}
CASE(lax_wait)
{
    result_of(multiply_in_a_group<LAX_WAIT>, WARPGROUP);
}
CASE(operand_refilled) // SAYS while a wgmma that reads it is under way
{
    result_of(multiply_in_a_group<REFILLED>, WARPGROUP);
}
CASE(three_warps) // SAYS all four warps
{
    result_of(multiply_in_a_group<THREE_WARPS>, WARPGROUP);
}

template <int KEPT> __global__ void __launch_bounds__(3 * WARPGROUP, 1) trade_registers(int *out)
{
    if (threadIdx.x < WARPGROUP)
        PTX("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(KEPT));
    else
        // FAULT barrier-divergence/stalemate: too_many_registers
        PLAIN_PTX("setmaxnreg.inc.sync.aligned.u32 240;");
    __syncthreads();
    atomicAdd(out, 1);
}

CASE(registers)
{
    CHECK(result_of(trade_registers<24>, 3 * WARPGROUP) == 3 * WARPGROUP);
}
CASE(too_many_registers) // SAYS more registers than the other warps have left it
{
    result_of(trade_registers<64>, 3 * WARPGROUP);
}
