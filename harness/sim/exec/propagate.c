// Which bits of an arithmetic result are undefined, given those of its sources.
#include "sim/exec/number.h"
#include "sim/exec/undefined.h"

typedef struct {
    uint64_t values[PTX_MAX_SOURCES];
    uint64_t undefined[PTX_MAX_SOURCES];
} Sources;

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

static bool move_bits(const PtxInstruction *instruction, const Sources *sources, uint64_t *bits)
{
    const size_t moved = moved_sources(instruction);
    uint64_t operands[PTX_MAX_SOURCES];
    for (size_t i = 0; i < PTX_MAX_SOURCES; i++) {
        if (i >= moved && sources->undefined[i] != 0)
            return false;
        operands[i] = i < moved ? sources->undefined[i] : sources->values[i];
    }
    exec_compute_lane(instruction, operands, bits);
    return true;
}

// Returns whether the result counts as arithmetic, and not as packing or unpacking bytes.
static bool find_bits(const PtxInstruction *instruction, const Sources *sources, uint64_t *bits)
{
    const uint64_t a = sources->values[0];
    const uint64_t b = sources->values[1];
    const uint64_t undefined_a = sources->undefined[0];
    const uint64_t undefined_b = sources->undefined[1];
    const uint64_t either = undefined_a | undefined_b;
    const uint64_t width = exec_low_bits(ptx_type_bits(instruction->type));
    const bool is_integer = !ptx_type_is_float(instruction->type) && instruction->flags == 0;

    if (move_bits(instruction, sources, bits))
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
        bits[0] = either | sources->undefined[2];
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
            bits[0] = sources->undefined[2] | -sources->undefined[2];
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

void exec_propagate(ExecRun *run, uint32_t lane, ExecTaint results[PTX_MAX_RESULTS])
{
    const PtxInstruction *const instruction = run->instruction;
    const bool is_select = instruction->op == PTX_OP_SELP;
    Sources sources = {0};
    ExecTaint blamed = {0};
    for (size_t i = 0; i < instruction->source_count; i++) {
        sources.values[i] = exec_source(run, i)[lane];
        if (is_select && i == (exec_source(run, 2)[lane] & 1))
            continue; // the value that was not chosen
        const ExecTaint taint = exec_taint_of(run, instruction->sources[i], lane);
        sources.undefined[i] = taint.bits;
        // A conversion may read less than its whole register.
        if (instruction->op == PTX_OP_CVT)
            sources.undefined[i] &= exec_low_bits(ptx_type_bits(instruction->source_type));
        if (sources.undefined[i] != 0 &&
            (blamed.bits == 0 || taint.is_computed > blamed.is_computed))
            blamed = taint;
    }
    uint64_t bits[PTX_MAX_RESULTS] = {0};
    if (blamed.bits != 0 && find_bits(instruction, &sources, bits))
        blamed.is_computed = true;
    for (size_t i = 0; i < instruction->result_count; i++) {
        results[i] = blamed;
        results[i].bits = bits[i] & result_width(instruction);
    }
}
