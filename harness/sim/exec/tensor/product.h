// One warp's product of two small matrices, added to its accumulators.
//
// Every factor is exact as a float, and so is each product of two. They are added up in floats in
// the order of k, and the accumulator comes last. A card keeps other bits, and does not say which.
#pragma once

#include "sim/exec/number/narrow.h"
#include "sim/exec/tensor/fragment.h"

enum { EXEC_MOST_LINES = 256, EXEC_MOST_LENGTH = 32 };

typedef struct {
    uint32_t lines;
    bool has_taints;
    _Alignas(
        EXEC_VECTOR_ALIGNMENT) float values[EXEC_MOST_LENGTH * EXEC_MOST_LINES]; // by k, then line
    ExecTaint taints[EXEC_MOST_LINES]; // of any undefined element in each line
} ExecFactor;

static inline void exec_factor_begin(ExecFactor *factor, uint32_t lines)
{
    factor->lines = lines;
    factor->has_taints = false;
}

void exec_factor_taint(ExecFactor *factor, uint32_t line, ExecTaint taint);

// Decodes some elements, which are packed as in memory. `count` is a multiple of 8.
void exec_decode_factors(ExecVectorSet set, PtxType type, const uint8_t *bytes, uint32_t count,
                         float *values);

void exec_factor_from_registers(ExecRun *run, const PtxFragment *fragment,
                                const PtxOperand *sources, ExecFactor *factor);

// Writes the running instruction's results. With no `addends`, they are only the product.
void exec_multiply(ExecRun *run, const ExecFactor *a, const ExecFactor *b,
                   const PtxOperand *addends);

ExecHandler exec_mma;
