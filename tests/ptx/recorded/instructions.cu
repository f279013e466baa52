// Runs each instruction of instruction_list.h on every pair of edge values, and on seeded random
// operands. With an argument, prints every operand and result, to compare a line that differs.
#include "report.cuh"

#include <cstring>
#include <vector>

enum Kind { INTEGERS, FLOATS, DOUBLES, HALVES, BRAINS, KINDS };
enum { EDGES = 24, CASES = 1280, BLOCK = 128, CLOSE_CASES = 48 };

struct Operands {
    uint64_t of[4];
};

// clang-format off
static const uint64_t edges[KINDS][EDGES] = {
    {0, 1, 2, 7, 16, 31, 32, 33, 64, 0x7f, 0x80, 0xff, 0x7fff, 0x8000, 0xffff, 0x800000, 0x1000001,
     0x7fffffff, 0x80000000, 0xffffffff, 0x7fffffffffffffff, 0x8000000000000000, ~1ull, ~0ull},
    {0, 0x80000000, 1, 0x807fffff, 0x00800000, 0x3f000000, 0x3f7fffff, 0x3f800000, 0xbf800000,
     0x3f800001, 0x3fc00000, 0xc0200000, 0x33800000, 0x33000000, 0x477ff000, 0x4f000000, 0xcf000000,
     0x4f800000, 0x5f000000, 0x7f7fffff, 0x7f800000, 0xff800000, 0x7fc00000, 0xff800001},
    {0, 0x8000000000000000, 1, 0x800fffffffffffff, 0x0010000000000000, 0x3fe0000000000000,
     0x3fefffffffffffff, 0x3ff0000000000000, 0xbff0000000000000, 0x3ff0000010000000,
     0x3ff8000000000000, 0xc004000000000000, 0x3ca0000000000000, 0x36a0000000000000,
     0x380fffffffffffff, 0x41dfffffffe00000, 0xc1e0000000100000, 0x43e0000000000000,
     0x47effffff0000000, 0x7fefffffffffffff, 0x7ff0000000000000, 0xfff0000000000000,
     0x7ff8000000000000, 0xfff0000000000001},
    {0, 0x8000, 1, 0x83ff, 0x0400, 0x3800, 0x3bff, 0x3c00, 0xbc00, 0x3c01, 0x3e00, 0xc100, 0x1000,
     0x0c00, 0x4200, 0x5bf8, 0x6800, 0x7800, 0xfbff, 0x7bff, 0x7c00, 0xfc00, 0x7e00, 0xfc01},
    {0, 0x8000, 1, 0x807f, 0x0080, 0x3f00, 0x3f7f, 0x3f80, 0xbf80, 0x3f81, 0x3fc0, 0xc020, 0x3b80,
     0x3b00, 0x4040, 0x437f, 0x4f00, 0x7f00, 0xff7f, 0x7f7f, 0x7f80, 0xff80, 0x7fc0, 0xff81},
};
// clang-format on

// Half are any bits at all. The others are small integers, or floats near 1, so that they interact.
static uint64_t random_operand(Kind kind, uint64_t seed)
{
    const uint64_t bits = scramble(seed);
    const uint64_t choice = scramble(bits);
    if (choice % 2 == 0)
        return bits;
    if (kind == FLOATS)
        return (bits & 0x807fffff) | (120 + choice / 2 % 24) << 23;
    if (kind == DOUBLES)
        return (bits & 0x800fffffffffffff) | (1010 + choice / 2 % 48) << 52;
    return kind == INTEGERS ? bits >> (choice / 2 % 8 + 56) : (bits & 0x87ff87ff) | 0x38003800;
}

static Operands operands_of(Kind kind, int index)
{
    const int picks[] = {index / EDGES, index, index / EDGES + 5 * index, 7 * index + index / 5};
    Operands operands;
    for (int i = 0; i < 4; i++) {
        operands.of[i] = index < EDGES * EDGES ? edges[kind][picks[i] % EDGES]
                                               : random_operand(kind, 4 * index + i);
        if (kind >= HALVES && index < EDGES * EDGES)
            operands.of[i] |= edges[kind][picks[(i + 1) % 4] % EDGES] << 16;
    }
    return operands;
}

#define PROLOGUE                                                                                   \
    "{ .reg .b16 x, y, z, h; .reg .b32 a, b, c, d, r, s, S; .reg .b64 A, B, C, R, G;"              \
    ".reg .pred p, q, t; ld.v2.b64 {A, B}, [%1]; ld.v2.b64 {C, R}, [%1+16];"                       \
    "cvt.u32.u64 a, A; cvt.u32.u64 b, B; cvt.u32.u64 c, C; cvt.u32.u64 d, R;"                      \
    "cvt.u16.u64 x, A; cvt.u16.u64 y, B; cvt.u16.u64 z, C; and.b32 s, d, 1; setp.ne.b32 t, s, 0;"  \
    "mov.b64 G, %2; mov.b32 S, %3;"
#define BEFORE_h "mov.b16 h, 0;"
#define BEFORE_r "mov.b32 r, 0;"
#define BEFORE_R "mov.b64 R, 0;"
#define BEFORE_D ""
#define BEFORE_p "mov.pred q, 0;"
#define AFTER_h "cvt.u64.u16 %0, h; }"
#define AFTER_r "cvt.u64.u32 %0, r; }"
#define AFTER_R "mov.b64 %0, R; }"
#define AFTER_D "setp.nan.f64 p, R, R; selp.b64 %0, -1, R, p; }"
#define AFTER_p "selp.b64 %0, 1, 0, p; @q add.u64 %0, %0, 2; }"

__global__ void try_all(const Operands *operands, uint4 *scratch, uint64_t *results)
{
    __shared__ uint4 shared[BLOCK];
    const int index = blockIdx.x * BLOCK + threadIdx.x;
    const uint32_t own_shared = __cvta_generic_to_shared(&shared[threadIdx.x]);
    uint64_t result;
    results += index;
#define EXACT(kind, place, text)                                                                   \
    asm volatile(PROLOGUE BEFORE_##place text AFTER_##place                                        \
                 : "=l"(result)                                                                    \
                 : "l"(&operands[kind * CASES + index]), "l"(&scratch[index]), "r"(own_shared)     \
                 : "memory");                                                                      \
    *results = result;                                                                             \
    results += CASES;
#define CLOSE(kind, place, text, relative, absolute) EXACT(kind, place, text)
#include "instruction_list.h"
#undef EXACT
#undef CLOSE
}

static const struct Trial {
    Kind kind;
    const char *text;
    double relative; // 0 if it must be exact
    double absolute;
} trials[] = {
#define EXACT(kind, place, text) {kind, text, 0, 0},
#define CLOSE(kind, place, text, relative, absolute) {kind, text, relative, absolute},
#include "instruction_list.h"
};

static void report(const Trial &trial, const uint64_t *results)
{
    if (trial.relative == 0) {
        report_exact(trial.text, results, CASES);
        return;
    }
    // One case for each edge value, then random ones.
    double values[CLOSE_CASES];
    for (int i = 0; i < CLOSE_CASES; i++) {
        const uint64_t *const bits = &results[i < EDGES ? i * EDGES + 7 * i % EDGES : CASES - i];
        float narrow;
        memcpy(&narrow, bits, sizeof narrow);
        values[i] = narrow;
        if (trial.kind == DOUBLES)
            memcpy(&values[i], bits, sizeof values[i]);
    }
    report_close(trial.text, trial.relative, trial.absolute, values, CLOSE_CASES);
}

int main(int argc, char **)
{
    const size_t count = sizeof trials / sizeof *trials;
    Operands *operands;
    uint4 *d_scratch;
    uint64_t *results;
    cudaMallocManaged(&operands, KINDS * CASES * sizeof *operands);
    cudaMalloc(&d_scratch, CASES * sizeof *d_scratch);
    cudaMallocManaged(&results, count * CASES * sizeof *results);
    for (int i = 0; i < KINDS * CASES; i++)
        operands[i] = operands_of(Kind(i / CASES), i % CASES);
    try_all<<<CASES / BLOCK, BLOCK>>>(operands, d_scratch, results);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));

    for (size_t trial = 0; trial < count; trial++) {
        report(trials[trial], &results[trial * CASES]);
        for (int i = 0; argc > 1 && i < CASES; i++) {
            const uint64_t *const in = operands[trials[trial].kind * CASES + i].of;
            printf(" %lx %lx %lx %lx: %lx\n", in[0], in[1], in[2], in[3],
                   results[trial * CASES + i]);
        }
    }
    cudaFree(operands);
    cudaFree(d_scratch);
    cudaFree(results);
}
