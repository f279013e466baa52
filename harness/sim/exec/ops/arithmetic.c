// Hands an instruction's registers to the arithmetic, and writes its results and their taints.
#include "sim/exec/ops/arithmetic.h"

#include "sim/exec/ops/propagate.h"
#include "sim/exec/state/undefined.h"

static uint64_t window_shift(const PtxInstruction *instruction)
{
    uint64_t window = instruction->space == PTX_SPACE_SHARED ? EXEC_SHARED_WINDOW : 0;
    if (instruction->space == PTX_SPACE_LOCAL || instruction->space == PTX_SPACE_PARAM)
        window = EXEC_STACK_WINDOW;
    return instruction->flags & PTX_FLAG_TO_SPACE ? -window : window;
}

static bool is_in_space(const ExecRun *run, uint64_t address)
{
    PtxSpace space = exec_space_of(address);
    const ExecRegion *const region = exec_memory_find(run->device->memory, address);
    if (region)
        space = region->space;
    if (space == PTX_SPACE_LOCAL && (address - EXEC_STACK_WINDOW) >> PTX_STACK_SLOT_BITS == 0)
        space = PTX_SPACE_PARAM;
    return space == run->instruction->space;
}

static inline void compute_into(const ExecRun *run, const ExecSources *in, ExecVector *restrict out)
{
    const PtxInstruction *const instruction = run->instruction;
    if (instruction->op == PTX_OP_CVTA)
        EVERY_LANE(a + window_shift(instruction))
    else if (instruction->op == PTX_OP_ISSPACEP)
        WANTED_LANES(is_in_space(run, a))
    else
        exec_compute(instruction, in, out);
}

// For when a result may not go straight into its register.
static void compute_aside(ExecRun *run, const ExecSources *in)
{
    const PtxInstruction *const instruction = run->instruction;
    // What lands in idle lanes must be the same on every run: the watch for endless loops sees it.
    ExecVector results[PTX_MAX_RESULTS];
    for (size_t i = 1; i < instruction->result_count; i++)
        results[i] = (ExecVector){{0}};
    compute_into(run, in, results);
    for (size_t i = 0; i < instruction->result_count; i++)
        exec_write_result(run, instruction->results[i], results[i].of);
}

__attribute__((noinline)) static void compute_with_taints(ExecRun *run, const ExecSources *in,
                                                          uint32_t undefined)
{
    ExecTaint taints[LANES][PTX_MAX_RESULTS];
    exec_propagate(run, *in, undefined, taints);
    compute_aside(run, in);
    FOR_EACH_LANE (lane, undefined)
        for (size_t i = 0; i < run->instruction->result_count; i++)
            exec_set_taint(run, run->instruction->results[i], lane, taints[lane][i]);
}

void exec_arithmetic(ExecRun *run)
{
    const PtxInstruction *const instruction = run->instruction;
    ExecFrame *const frame = run->frame;
    const PtxOperand result = instruction->results[0];
    const uint64_t *const zeros = exec_values(frame, PTX_OPERAND_ZERO);
    ExecSources in = {{zeros, zeros, zeros, zeros, zeros}, run->lanes};
    uint32_t undefined = 0;
    bool reads_result = false;
    for (size_t i = 0; i < instruction->source_count; i++) {
        in.of[i] = exec_source(run, i);
        undefined |= frame->undefined[instruction->sources[i]];
        reads_result |= instruction->sources[i] == result;
    }
    if (undefined & run->lanes) {
        compute_with_taints(run, &in, undefined & run->lanes);
    } else if (reads_result || run->lanes != frame->lanes || instruction->result_count != 1) {
        compute_aside(run, &in);
    } else {
        frame->undefined[result] &= ~run->lanes;
        compute_into(run, &in, &frame->registers[result]);
    }
}
