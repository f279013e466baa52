// Runs each instruction of tensor_list.h twice. On small whole numbers every bit must match, which
// shows where each element goes. On seeded reals the order of adding is free, within a tolerance.
// With an argument, prints all that a trial whose text has it gave.
#include "report.cuh"

#include <cstring>
#include <cuda_bf16.h>
#include <cuda_fp8.h>
#include <vector>

enum Kind { BITS, LIMITS, F16, BF16, F32, E4M3, E5M2 };
enum { THREADS = 128, MEMORY_WORDS = 8192, SHOWN_WORDS = 1600, SUMS = 64, CLOSE_CASES = 24 };

struct Operands {
    uint32_t memory[MEMORY_WORDS];
    uint32_t factors[THREADS][16];
    uint32_t sums[THREADS][SUMS];
};

struct Results {
    uint32_t sums[THREADS][SUMS];
    uint32_t memory[SHOWN_WORDS];
};

#define FOUR(move, n, a, b, c, d) move(n, "{" #a "," #b "," #c "," #d "}")
// clang-format off
#define ALL_SUMS(move)                                                                             \
    FOUR(move, 0, d0, d1, d2, d3) FOUR(move, 16, d4, d5, d6, d7) FOUR(move, 32, d8, d9, d10, d11)  \
    FOUR(move, 48, d12, d13, d14, d15) FOUR(move, 64, d16, d17, d18, d19) FOUR(move, 80, d20, d21, d22, d23) \
    FOUR(move, 96, d24, d25, d26, d27) FOUR(move, 112, d28, d29, d30, d31) FOUR(move, 128, d32, d33, d34, d35) \
    FOUR(move, 144, d36, d37, d38, d39) FOUR(move, 160, d40, d41, d42, d43) FOUR(move, 176, d44, d45, d46, d47) \
    FOUR(move, 192, d48, d49, d50, d51) FOUR(move, 208, d52, d53, d54, d55) FOUR(move, 224, d56, d57, d58, d59) \
    FOUR(move, 240, d60, d61, d62, d63)
#define FACTORS(n, list) "ld.v4.b32 " list ", [%0+" #n "];"
#define GET(n, list) "ld.v4.b32 " list ", [%1+" #n "];"
#define PUT(n, list) "st.v4.b32 [%2+" #n "], " list ";"
#define PROLOGUE                                                                                   \
    "{ .reg .b32 a<8>, b<8>, c<8>, d<64>, S, L; .reg .b64 G, D1, D2, X;"                           \
    FOUR(FACTORS, 0, a0, a1, a2, a3) FOUR(FACTORS, 16, a4, a5, a6, a7) FOUR(FACTORS, 32, b0, b1, b2, b3) \
    FOUR(FACTORS, 48, b4, b5, b6, b7) FOUR(GET, 0, c0, c1, c2, c3) FOUR(GET, 16, c4, c5, c6, c7) ALL_SUMS(GET) \
    "mov.b32 S, %3; mov.b32 L, %4; cvta.to.global.u64 G, %5; cvt.u64.u32 D1, S; and.b64 D1, D1, 0x3ffff;" \
    "shr.u64 D1, D1, 4; add.u64 D2, D1, 640;"
// clang-format on

template <int TRIAL> __device__ void try_one(const Operands *in, Results *out, uint32_t shared);

#define TRIAL(text)                                                                                \
    template <>                                                                                    \
    __device__ void try_one<__COUNTER__>(const Operands *in, Results *out, uint32_t shared)        \
    {                                                                                              \
        asm volatile(PROLOGUE text ALL_SUMS(PUT) "}" ::"l"(in->factors[threadIdx.x]),              \
                     "l"(in->sums[threadIdx.x]), "l"(out->sums[threadIdx.x]), "r"(shared),         \
                     "r"(shared + threadIdx.x * 7 % 32 * 48), "l"(in->memory)                      \
                     : "memory");                                                                  \
    }
enum { FIRST_TRIAL = __COUNTER__ + 1 };
#define WARP(factors, sums, text) TRIAL(text)
#define GROUP(factors, sums, text) TRIAL(text)
#include "tensor_list.h"
#undef WARP
#undef GROUP
enum { END_OF_TRIALS = __COUNTER__ };

template <int TRIAL> __global__ void run(const Operands *in, Results *out)
{
    __shared__ __align__(1024) uint32_t memory[MEMORY_WORDS];
    for (unsigned i = threadIdx.x; i < MEMORY_WORDS; i += blockDim.x)
        memory[i] = in->memory[i];
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
    try_one<TRIAL>(in, out, (uint32_t)__cvta_generic_to_shared(memory));
    __syncthreads();
    for (unsigned i = threadIdx.x; i < SHOWN_WORDS; i += blockDim.x)
        out->memory[i] = memory[i];
}

static const struct Trial {
    int threads;
    Kind factors, sums;
    const char *text;
} trials[] = {
#define WARP(factors, sums, text) {32, factors, sums, text},
#define GROUP(factors, sums, text) {THREADS, factors, sums, text},
#include "tensor_list.h"
};

template <class T> uint32_t word_of(uint64_t seed, bool is_whole)
{
    T values[sizeof(uint32_t) / sizeof(T)];
    for (T &value : values) {
        seed = scramble(seed);
        value = T(is_whole ? (float)(seed % 9) - 4 : (float)(seed % (1 << 24)) / (1 << 23) - 1);
    }
    uint32_t word;
    memcpy(&word, values, sizeof word);
    return word;
}

static uint32_t word_of(Kind kind, uint64_t seed, bool is_whole)
{
    switch (kind) {
    case BITS:
        return (uint32_t)scramble(seed);
    case LIMITS:
        return (uint32_t)(0x7fff0000 + scramble(seed) % 0x20000);
    case F16:
        return word_of<__half>(seed, is_whole);
    case BF16:
        return word_of<__nv_bfloat16>(seed, is_whole);
    case F32:
        return word_of<float>(seed, is_whole);
    default:
        return kind == E4M3 ? word_of<__nv_fp8_e4m3>(seed, is_whole)
                            : word_of<__nv_fp8_e5m2>(seed, is_whole);
    }
}

static void fill(Operands *in, const Trial &trial, bool is_whole)
{
    uint64_t seed = 0;
    for (uint32_t &word : in->memory)
        word = word_of(trial.factors, seed++, is_whole);
    for (int thread = 0; thread < THREADS; thread++) {
        for (uint32_t &word : in->factors[thread])
            word = word_of(trial.factors, seed++, is_whole);
        for (uint32_t &word : in->sums[thread])
            word = word_of(trial.sums, seed++, is_whole);
    }
}

// All that the text says, but for its lists of registers and its descriptors' arithmetic.
static void name_trial(int number, char *name, size_t size)
{
    const char *text = trials[number].text;
    const char *product = strstr(text, "wgmma.mma");
    text = product ? product : text;
    snprintf(name, size, "%d %.*s", number, (int)strcspn(text, " "), text);
}

// A half has 11 bits, and wgmma adds 8-bit floats with about 14.
static void report_reals(const char *name, const Trial &trial, const Results *out)
{
    const bool gives_halves = trial.sums == F16 && !strstr(trial.text, ".f32.f16 ");
    double values[CLOSE_CASES];
    for (int i = 0; i < CLOSE_CASES; i++) {
        const void *bits = &out->sums[i * 11 % trial.threads][i % 2];
        values[i] = gives_halves ? (float)*(const __half *)bits : *(const float *)bits;
    }
    const bool is_rough = trial.sums == F16 || trial.factors >= E4M3;
    report_close(name, is_rough ? 2e-3 : 1e-6, is_rough ? 4e-3 : 1e-6, values, CLOSE_CASES);
}

template <int TRIAL> void try_from(Operands *in, Results *out, const char *shown)
{
    const Trial &trial = trials[TRIAL - FIRST_TRIAL];
    char name[100];
    name_trial(TRIAL - FIRST_TRIAL, name, sizeof name);
    for (int pass = 0; pass < (trial.factors == BITS ? 1 : 2); pass++) {
        fill(in, trial, pass == 0);
        *out = {};
        run<TRIAL><<<1, trial.threads>>>(in, out);
        if (cudaDeviceSynchronize() != cudaSuccess)
            puts("failed");
        const uint32_t *words = out->sums[0];
        if (pass == 0)
            report_exact(name, words, sizeof *out / sizeof *words);
        else
            report_reals(name, trial, out);
        for (size_t i = 0;
             shown && strstr(name, shown) && pass == 0 && i < sizeof *out / sizeof *words; i++)
            printf(" %08x%s", words[i], i % 8 == 7 ? "\n" : "");
    }
    if constexpr (TRIAL + 1 < END_OF_TRIALS)
        try_from<TRIAL + 1>(in, out, shown);
}

int main(int argc, char **argv)
{
    Operands *in;
    Results *out;
    cudaMallocManaged(&in, sizeof *in);
    cudaMallocManaged(&out, sizeof *out);
    try_from<FIRST_TRIAL>(in, out, argc > 1 ? argv[1] : nullptr);
    cudaFree(in);
    cudaFree(out);
}
