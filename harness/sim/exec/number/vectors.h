// The processor's vector instructions. A loop over a warp's lanes is written once, in plain C, and
// compiled once for each set of them. Every set gives the same bits.
#pragma once

#include "sim/lanes.h"

#include <stddef.h>

// A register of a whole warp. The bits above its type's width hold anything: readers cut them off.
typedef struct {
    uint64_t of[LANES];
} ExecVector;

// A vector that lies across two cache lines takes twice as long to move.
enum { EXEC_VECTOR_ALIGNMENT = 64 };

// Zeroed and aligned. Release it with free().
void *exec_aligned_create(size_t bytes);

typedef enum { EXEC_PORTABLE, EXEC_AVX2, EXEC_AVX512, EXEC_VECTOR_SETS } ExecVectorSet;

// The widest that this processor has. WORKBOOK_VECTORS=portable or avx2 asks for no more than that.
ExecVectorSet exec_best_vector_set(void);

// A function with this mark becomes part of its caller, and so uses the caller's vector set. Where
// it is given a constant size or operation, the compiler keeps only the code for that case.
#define EXEC_INLINE __attribute__((always_inline)) static inline

// NOLINTBEGIN(bugprone-macro-parentheses): these are parts of declarations
#define EXEC_VERSION(name, vector_set, parameters, ...)                                            \
    __attribute__((flatten)) static void name parameters                                           \
    {                                                                                              \
        __attribute__((unused)) const ExecVectorSet set = vector_set;                              \
        __VA_ARGS__;                                                                               \
    }

// Defines `name`, an array by vector set of functions with this body. In it, `set` is their own.
#ifdef __x86_64__
#define EXEC_VERSIONS(name, parameters, ...)                                                       \
    EXEC_VERSION(name##_portable, EXEC_PORTABLE, parameters, __VA_ARGS__)                          \
    __attribute__((target("avx2,fma,bmi2,popcnt"))) EXEC_VERSION(name##_avx2, EXEC_AVX2,           \
                                                                 parameters, __VA_ARGS__)          \
        __attribute__((target("avx512f,avx512vl,avx512bw,avx512dq,fma,bmi2,popcnt")))              \
        EXEC_VERSION(name##_avx512, EXEC_AVX512, parameters,                                       \
                     __VA_ARGS__) static void(*const name[EXEC_VECTOR_SETS])                       \
            parameters = {name##_portable, name##_avx2, name##_avx512}
#else
#define EXEC_VERSIONS(name, parameters, ...)                                                       \
    EXEC_VERSION(name##_portable, EXEC_PORTABLE, parameters, __VA_ARGS__)                          \
    static void(*const name[EXEC_VECTOR_SETS]) parameters = {name##_portable}
#endif
// NOLINTEND(bugprone-macro-parentheses)

// All ones if the lane is in the mask, else 0.
EXEC_INLINE uint64_t exec_lane_ones(uint32_t lanes, uint64_t lane)
{
    return -((uint64_t)lanes >> lane & 1);
}

// The lanes in which a predicate holds.
EXEC_INLINE uint32_t exec_true_lanes(const uint64_t *predicates)
{
    uint64_t lanes = 0;
    for (uint64_t lane = 0; lane < LANES; lane++)
        lanes |= (predicates[lane] & 1) << lane;
    return (uint32_t)lanes;
}

// Copies some lanes, and leaves the others as they are.
EXEC_INLINE void exec_blend(uint64_t *restrict to, const uint64_t *restrict from, uint32_t lanes)
{
    for (uint64_t lane = 0; lane < LANES; lane++)
        to[lane] ^= (to[lane] ^ from[lane]) & exec_lane_ones(lanes, lane);
}
