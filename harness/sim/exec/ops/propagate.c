// Follows undefined bits through arithmetic: exactly where they only move, else by simple rules.
#include "sim/exec/ops/propagate.h"

#include "sim/exec/state/undefined.h"

// For an instruction that only moves the bits of its first sources about, the undefined bits are
// found by running it on them. Returns how many sources it treats so; the rest steer it.
static size_t moved_sources(const PtxInstruction *instruction)
{
    switch (instruction->op) {
    case PTX_OP_PACK:
        return instruction->source_count;
    case PTX_OP_CVT:
        return !ptx_type_is_float(instruction->type) &&
               !ptx_type_is_float(instruction->source_type) && !(instruction->flags & PTX_FLAG_SAT);
    case PTX_OP_MOV:
    case PTX_OP_UNPACK:
    case PTX_OP_SHL:
    case PTX_OP_SHR:
    case PTX_OP_BFE:
    case PTX_OP_BREV:
        return 1;
    case PTX_OP_PRMT:
    case PTX_OP_SHF:
    case PTX_OP_BFI:
    case PTX_OP_SELP:
    case PTX_OP_SLCT:
        return 2;
    default:
        return 0;
    }
}

// `bits` holds what moving the undefined bits gave. Returns whether the result counts as
// arithmetic, and not as packing or unpacking bytes.
static bool find_bits(const ExecRun *run, const ExecVector *undefined, uint32_t lane,
                      uint64_t *bits)
{
    const PtxInstruction *const instruction = run->instruction;
    const uint64_t a = exec_source(run, 0)[lane];
    const uint64_t b = exec_source(run, 1)[lane];
    const uint64_t undefined_a = undefined[0].of[lane];
    const uint64_t undefined_b = undefined[1].of[lane];
    const uint64_t undefined_c = undefined[2].of[lane];
    const uint64_t either = undefined_a | undefined_b;
    const uint64_t width = exec_low_bits(ptx_type_bits(instruction->type));
    const bool is_integer = !ptx_type_is_float(instruction->type) && instruction->flags == 0;

    uint64_t steering = 0;
    for (size_t i = moved_sources(instruction); i < PTX_MAX_SOURCES; i++)
        steering |= undefined[i].of[lane];
    if (steering == 0)
        return (instruction->op == PTX_OP_SHL || instruction->op == PTX_OP_SHR) && b % 8 != 0;
    for (size_t i = 0; i < PTX_MAX_RESULTS; i++)
        bits[i] = UINT64_MAX;
    switch (instruction->op) {
    case PTX_OP_AND:
        bits[0] = either & (a | undefined_a) & (b | undefined_b);
        return false;
    case PTX_OP_OR:
        bits[0] = either & (~a | undefined_a) & (~b | undefined_b);
        return false;
    case PTX_OP_XOR:
    case PTX_OP_NOT:
        bits[0] = either;
        break;
    case PTX_OP_LOP3:
        bits[0] = either | undefined_c;
        break;
    case PTX_OP_ADD:
    case PTX_OP_SUB:
        // A carry only travels upwards.
        bits[0] = is_integer ? either | -either : UINT64_MAX;
        break;
    case PTX_OP_MUL:
    case PTX_OP_MAD:
        // An integer times 0 is 0. A float might be NaN.
        if (is_integer && (((a | undefined_a) & width) == 0 || ((b | undefined_b) & width) == 0))
            bits[0] = undefined_c | -undefined_c;
        break;
    default:
        break;
    }
    return true;
}

static uint64_t result_width(const PtxInstruction *instruction)
{
    const uint32_t bits = ptx_type_bits(instruction->type);
    if (instruction->op == PTX_OP_SETP || instruction->op == PTX_OP_TESTP)
        return 1;
    return exec_low_bits(instruction->mode == PTX_MODE_WIDE ? 2 * bits : bits);
}

// Fills in a lane's undefined bits, by source, and returns the taint that the results inherit.
static ExecTaint gather(ExecRun *run, uint32_t lane, ExecVector *undefined)
{
    const PtxInstruction *const instruction = run->instruction;
    ExecTaint blamed = {0};
    for (size_t i = 0; i < instruction->source_count; i++) {
        if (instruction->op == PTX_OP_SELP && i == (exec_source(run, 2)[lane] & 1))
            continue; // the value that was not chosen
        const ExecTaint taint = exec_taint_of(run, instruction->sources[i], lane);
        undefined[i].of[lane] = taint.bits;
        // A conversion may read less than its whole register.
        if (instruction->op == PTX_OP_CVT)
            undefined[i].of[lane] &= exec_low_bits(ptx_type_bits(instruction->source_type));
        if (undefined[i].of[lane] != 0 &&
            (blamed.bits == 0 || taint.is_computed > blamed.is_computed))
            blamed = taint;
    }
    return blamed;
}

void exec_propagate(ExecRun *run, ExecSources in, uint32_t lanes,
                    ExecTaint results[LANES][PTX_MAX_RESULTS])
{
    const PtxInstruction *const instruction = run->instruction;
    ExecVector undefined[PTX_MAX_SOURCES] = {0};
    FOR_EACH_LANE (lane, lanes)
        results[lane][0] = gather(run, lane, undefined);

    ExecVector moved[PTX_MAX_RESULTS] = {0};
    for (size_t i = 0; i < moved_sources(instruction); i++)
        in.of[i] = undefined[i].of;
    if (moved_sources(instruction) > 0)
        exec_running_step(run)->operation(instruction, &in, moved);

    FOR_EACH_LANE (lane, lanes) {
        ExecTaint blamed = results[lane][0];
        uint64_t bits[PTX_MAX_RESULTS] = {0};
        for (size_t i = 0; blamed.bits != 0 && i < instruction->result_count; i++)
            bits[i] = moved[i].of[lane];
        if (blamed.bits != 0 && find_bits(run, undefined, lane, bits))
            blamed.is_computed = true;
        for (size_t i = 0; i < instruction->result_count; i++) {
            results[lane][i] = blamed;
            results[lane][i].bits = bits[i] & result_width(instruction);
        }
    }
}
