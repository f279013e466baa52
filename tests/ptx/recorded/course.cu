// What a CUDA course writes, beyond plain loads and stores. All of it is correct code.
#include "report.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace cg = cooperative_groups;

enum { BLOCKS = 4, THREADS = 96, COUNT = BLOCKS * THREADS, SAMPLES = 8 };

__device__ int thread_number()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ uint32_t own_random(int salt = 0)
{
    return (uint32_t)scramble(thread_number() + salt * COUNT);
}

// clang-format off
#define MATHS(X)                                                                                   \
    X(exp(x)) X(exp2(x)) X(exp10(x)) X(expm1(x)) X(log(y)) X(log2(y)) X(log10(y)) X(log1p(y))      \
    X(sin(x)) X(cos(x * 1048576)) X(tan(x)) X(sinpi(x)) X(asin(x / 16)) X(acos(x / 16)) X(atan(x))  \
    X(atan2(x, y)) X(sinh(x)) X(cosh(x)) X(tanh(x)) X(asinh(x)) X(pow(y, x)) X(cbrt(x)) X(rsqrt(y)) \
    X(hypot(x, y)) X(erf(x / 4)) X(erfc(x)) X(erfinv(x / 16)) X(tgamma(y)) X(lgamma(y + 3))        \
    X(fmod(x * 1024, y)) X(remainder(x, y)) X(round(x)) X(ldexp(x, 9)) X(normcdf(x))
// clang-format on

template <class Real> __global__ void maths(double *out)
{
    const Real x = (int32_t)own_random() / 256 * Real(0x1p-20);
    const Real y = own_random(1) / 256 * Real(0x1p-21);
    out += threadIdx.x;
#define EVALUATE(expression) *out = expression, out += SAMPLES;
    MATHS(EVALUATE)
}

#define NAME(expression) #expression,

template <class Real> static void run_maths(const char *type, double tolerance)
{
    static const char *const names[] = {MATHS(NAME)};
    const size_t count = sizeof names / sizeof *names;
    double *out;
    cudaMallocManaged(&out, count * SAMPLES * sizeof *out);
    maths<Real><<<1, SAMPLES>>>(out);
    cudaDeviceSynchronize();
    for (size_t i = 0; i < count; i++) {
        printf("%s ", type);
        report_close(names[i], tolerance, 0, out + i * SAMPLES, SAMPLES);
    }
    cudaFree(out);
}

__global__ void halves(uint64_t *out)
{
    const __half a = __int2half_rn(own_random() % 200) * __float2half(0.125F);
    const __half2 pair = __hfma2(__halves2half2(a, -a), __float2half2_rn(1.7F), __half2half2(a));
    const float brain = __bfloat162float(__float2bfloat16(__low2float(pair)));
    const __nv_bfloat16_raw square = __float2bfloat16(brain * brain);
    out[thread_number()] = __half_as_ushort(__hmax(__high2half(pair), hfloor(-a))) +
                           ((uint64_t)square.x << 16) +
                           ((uint64_t)__half2int_rz(__shfl_xor_sync(~0U, a, 1)) << 32) +
                           ((uint64_t)__hbgt2(pair, __lowhigh2highlow(pair)) << 48);
}

// clang-format off
#define INTRINSICS(X)                                                                              \
    X(__vaddus4(a, b)) X(__vabsdiffu4(a, b)) X(__vsadu4(a, b)) X(__vcmpgts2(a, b)) X(__vavgs4(a, b)) \
    X(__vmaxu2(a, b)) X(__vsetltu4(a, b)) X(__vnegss2(a)) X(__byte_perm(a, b, b >> 3))             \
    X(__funnelshift_l(a, b, b)) X(__dp4a(a, b, 3U)) X(__rhadd((int)a, (int)b))                     \
    X(__hadd((int)a, (int)b)) X(__ffsll(scramble(a) << 9))                                         \
    X((unsigned __int128)scramble(a) * scramble(b) / (b | 1) >> 20)
// clang-format on

__device__ int chosen_intrinsic;

__global__ void intrinsic(uint64_t *out)
{
    const uint32_t a = own_random(), b = own_random(1);
    int line = 0;
#define STORE_IF_CHOSEN(expression)                                                                \
    if (line++ == chosen_intrinsic)                                                                \
        out[thread_number()] = (uint64_t)(expression);
    INTRINSICS(STORE_IF_CHOSEN)
}

// A staged copy, a half-precision sum in shared memory, and a float maximum built on atomicCAS.
__global__ void shared_atomics(uint64_t *out)
{
    __shared__ uint64_t staged[THREADS];
    __shared__ __half2 sum;
    __shared__ int largest;
    const cg::thread_block block = cg::this_thread_block();
    uint64_t *const own = out + blockIdx.x * THREADS;
    own[threadIdx.x] = own_random();
    if (threadIdx.x == 0) {
        sum = __float2half2_rn(0);
        largest = 0;
    }
    block.sync();
    cg::memcpy_async(block, staged, own, sizeof staged);
    cg::wait(block);
    const uint64_t value = staged[THREADS - 1 - threadIdx.x];
    atomicAdd(&sum, __floats2half2_rn(value % 8, value % 5));
    for (int seen = 0, assumed = -1; seen != assumed;) {
        assumed = seen;
        seen = atomicCAS(&largest, assumed, __float_as_int(fmaxf(__int_as_float(assumed), value)));
    }
    block.sync();
    own[threadIdx.x] = value + largest + (uint64_t)(__low2float(sum) + 1000 * __high2float(sum));
}

__global__ void groups(uint64_t *out)
{
    const cg::thread_block block = cg::this_thread_block();
    const auto warp = cg::tiled_partition<32>(block);
    const auto eight = cg::tiled_partition<8>(warp);
    const uint32_t value = own_random() % 1000;
    uint64_t sum = cg::inclusive_scan(eight, value) + eight.ballot(value & 1);
    sum += cg::reduce(cg::labeled_partition(warp, value % 3), value, cg::greater<uint32_t>());
    const cg::coalesced_group half = cg::binary_partition(warp, value > 500);
    sum += 1000 * half.shfl(value, 0) + cg::exclusive_scan(half, value);
    if (eight.meta_group_rank() % 2 == 0)
        sum += eight.shfl_down(value, 2);
    block.sync();
    out[thread_number()] = sum + __syncthreads_count(value & 2);
}

__device__ int lock;

__global__ void spin_lock(uint64_t *out)
{
    while (atomicCAS(&lock, 0, 1) != 0)
        continue;
    __threadfence();
    *(volatile uint64_t *)out += own_random();
    __threadfence();
    atomicExch(&lock, 0);
}

// Each block waits for the one after it, so all of them must be under way together.
__global__ void backward_chain(uint64_t *out)
{
    using Flag = cuda::atomic_ref<uint64_t, cuda::thread_scope_device>;
    if (threadIdx.x != 0)
        return;
    while (blockIdx.x + 1 < BLOCKS && !Flag(out[blockIdx.x + 1]).load(cuda::memory_order_acquire))
        continue;
    out[BLOCKS + blockIdx.x] = 3 * out[BLOCKS + blockIdx.x + 1] + own_random();
    Flag(out[blockIdx.x]).store(1, cuda::memory_order_release);
}

// The first warp makes values and the second uses them, through two numbered barriers.
__global__ void producer_and_consumer(uint64_t *out)
{
    __shared__ uint32_t slots[32];
    for (int turn = 0; turn < 3 && threadIdx.x < 64; turn++) {
        if (threadIdx.x < 32) {
            slots[threadIdx.x] = own_random(turn);
            asm volatile("bar.arrive 1, 64; bar.sync 2, 64;" ::: "memory");
        } else {
            asm volatile("bar.sync 1, 64;" ::: "memory");
            out[thread_number()] += slots[63 - threadIdx.x];
            asm volatile("bar.arrive 2, 64;" ::: "memory");
        }
    }
}

__device__ __noinline__ uint32_t ackermann(uint32_t m, uint32_t n)
{
    return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

struct Shape {
    __device__ virtual uint32_t area() const = 0;
    __device__ virtual ~Shape(){};
};

template <int SIDES> struct Polygon : Shape {
    uint32_t side = own_random() % 100;
    __device__ uint32_t area() const override
    {
        return SIDES * side * side;
    }
};

__device__ uint32_t twice(uint32_t value)
{
    return 2 * value;
}

__device__ uint32_t small_ackermann(uint32_t value)
{
    return ackermann(2, value % 3);
}

__device__ uint32_t (*operations[])(uint32_t) = {twice, small_ackermann};

__global__ void calls(uint64_t *out)
{
    const uint32_t value = own_random();
    const Shape *const shape = value & 4 ? (Shape *)new Polygon<3> : new Polygon<4>;
    out[thread_number()] = shape->area() + operations[value & 1](value >> 8);
    delete shape;
}

struct alignas(8) Padded {
    uint8_t tag;
    uint32_t value;
};

// Copies padding and unfilled slots, and computes with values that it then throws away.
__global__ void unset_but_harmless(uint64_t *out)
{
    __shared__ Padded records[THREADS];
    __shared__ float partial[THREADS];
    records[threadIdx.x].tag = (uint8_t)threadIdx.x;
    records[threadIdx.x].value = own_random();
    if (threadIdx.x < 50)
        partial[threadIdx.x] = threadIdx.x;
    __syncthreads();
    const Padded copy = records[THREADS - 1 - threadIdx.x];
    ((Padded *)out)[thread_number()] = copy;
    const float doubled = 2 * partial[threadIdx.x];
    __syncthreads();
    out[thread_number()] = copy.tag + copy.value + (threadIdx.x < 50 ? (uint32_t)doubled : 0);
}

__global__ void loops_and_switches(uint64_t *out)
{
    uint32_t value = own_random();
    for (int turn = 0; turn < 40; turn++) {
        switch (value % 9) {
        case 0:
            value = value / 9 + turn;
            continue;
        case 1:
        case 5:
            value = value * 5 + 2;
            break;
        case 2:
            value ^= value >> 7;
            break;
        case 3:
            turn += 3;
            break;
        case 7:
            if (__builtin_expect(value % 64 == 0, 0))
                return;
        }
        value += 11;
    }
    out[thread_number()] = value;
}

__global__ void prints(uint64_t *)
{
    if (thread_number() == 5)
        printf("%-6d|%+05d|%#x|%c|%5.2s|%e|%g|%lu|%hd|%*d|100%%\n", -3, 42, 255U, 'x', "text", 1e-7,
               0.5F, 1UL << 40, (short)-2, 4, 7);
}

static void run(const char *name, void (*kernel)(uint64_t *))
{
    uint64_t *d_out, out[COUNT];
    cudaMalloc(&d_out, sizeof out);
    cudaMemset(d_out, 0, sizeof out);
    kernel<<<BLOCKS, THREADS>>>(d_out);
    printf("%s ", cudaGetErrorName(cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost)));
    report_exact(name, out, COUNT);
    cudaFree(d_out);
}
#define RUN(kernel) run(#kernel, kernel)

int main()
{
    cudaDeviceSetLimit(cudaLimitStackSize, 8192);
    run_maths<float>("float", 1e-6);
    run_maths<double>("double", 2e-15);
    RUN(halves);
    static const char *const intrinsics[] = {INTRINSICS(NAME)};
    for (int i = 0; i < (int)(sizeof intrinsics / sizeof *intrinsics); i++) {
        cudaMemcpyToSymbol(chosen_intrinsic, &i, sizeof i);
        run(intrinsics[i], intrinsic);
    }
    RUN(shared_atomics);
    RUN(groups);
    RUN(spin_lock);
    RUN(backward_chain);
    RUN(producer_and_consumer);
    RUN(calls);
    RUN(unset_but_harmless);
    RUN(loops_and_switches);
    RUN(prints);
}
