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
    if (space == PTX_SPACE_SHARED && !(run->instruction->flags & PTX_FLAG_CLUSTER) &&
        exec_rank_at(run, address - EXEC_SHARED_WINDOW) != run->block->seen.rank)
        return false;
    return space == run->instruction->space;
}

EXEC_OPERATION(changing_space, EVERY_LANE(a + window_shift(instruction)));

ExecOperation *exec_choose_arithmetic(const PtxInstruction *instruction, ExecVectorSet set)
{
    return instruction->op == PTX_OP_CVTA ? changing_space[set]
                                          : exec_choose_operation(instruction, set);
}

static void compute(ExecRun *run, const ExecSources *in)
{
    const PtxInstruction *const instruction = run->instruction;
    ExecVector out[PTX_MAX_RESULTS];
    for (size_t i = 1; i < instruction->result_count; i++)
        out[i] = (ExecVector){{0}};
    if (instruction->op == PTX_OP_ISSPACEP)
        WANTED_LANES(is_in_space(run, a))
    else
        exec_running_step(run)->operation(instruction, in, out);
    for (size_t i = 0; i < instruction->result_count; i++) {
        uint64_t *const values = run->frame->registers[instruction->results[i]].of;
        run->frame->undefined[instruction->results[i]] &= ~run->lanes;
        FOR_EACH_LANE (lane, run->lanes)
            values[lane] = out[i].of[lane];
    }
}

__attribute__((noinline)) static void compute_with_taints(ExecRun *run, const ExecSources *in,
                                                          uint32_t undefined)
{
    ExecTaint taints[LANES][PTX_MAX_RESULTS];
    exec_propagate(run, *in, undefined, taints);
    compute(run, in);
    FOR_EACH_LANE (lane, undefined)
        for (size_t i = 0; i < run->instruction->result_count; i++)
            exec_set_taint(run, run->instruction->results[i], lane, taints[lane][i]);
}

void exec_arithmetic(ExecRun *run)
{
    const PtxInstruction *const instruction = run->instruction;
    ExecFrame *const frame = run->frame;
    const uint64_t *const zeros = exec_values(frame, PTX_OPERAND_ZERO);
    ExecSources in = {{zeros, zeros, zeros, zeros, zeros}, run->lanes};
    uint32_t undefined = 0;
    for (size_t i = 0; i < instruction->source_count; i++) {
        in.of[i] = exec_source(run, i);
        undefined |= frame->undefined[instruction->sources[i]];
    }
    if (undefined & run->lanes)
        compute_with_taints(run, &in, undefined & run->lanes);
    else
        compute(run, &in);
}
