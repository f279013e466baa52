// Runs arithmetic for a warp: all lanes together where that can be done, else a lane at a time.
#include "sim/exec/arithmetic.h"

#include "sim/exec/frame.h"
#include "sim/exec/number.h"
#include "sim/exec/together.h"
#include "sim/exec/undefined.h"

static void compute_apart(ExecRun *run)
{
    const PtxInstruction *const instruction = run->instruction;
    const uint64_t *sources[PTX_MAX_SOURCES];
    for (size_t i = 0; i < PTX_MAX_SOURCES; i++)
        sources[i] = exec_source(run, i);
    FOR_EACH_LANE (lane, run->lanes) {
        uint64_t operands[PTX_MAX_SOURCES];
        uint64_t results[PTX_MAX_RESULTS] = {0};
        for (size_t i = 0; i < PTX_MAX_SOURCES; i++)
            operands[i] = sources[i][lane];
        exec_compute_lane(instruction, operands, results);
        for (size_t i = 0; i < instruction->result_count; i++)
            run->frame->registers[instruction->results[i]].of[lane] = results[i];
    }
    for (size_t i = 0; i < instruction->result_count; i++)
        run->frame->undefined[instruction->results[i]] &= ~run->lanes;
}

static void compute(ExecRun *run)
{
    ExecVector results;
    ExecFrame *const frame = run->frame;
    const PtxOperand result = run->instruction->results[0];
    const PtxOperand *const sources = run->instruction->sources;
    const bool can_write_in_place = run->lanes == frame->lanes && result != sources[0] &&
                                    result != sources[1] && result != sources[2];
    if (!exec_compute_together(run, can_write_in_place ? frame->registers[result].of : results.of))
        compute_apart(run);
    else if (can_write_in_place)
        frame->undefined[result] &= ~run->lanes;
    else
        exec_write_result(run, result, results.of);
}

__attribute__((noinline)) static void compute_with_taints(ExecRun *run, uint32_t undefined)
{
    ExecTaint taints[LANES][PTX_MAX_RESULTS];
    FOR_EACH_LANE (lane, undefined)
        exec_propagate(run, lane, taints[lane]);
    compute(run);
    FOR_EACH_LANE (lane, undefined)
        for (size_t i = 0; i < run->instruction->result_count; i++)
            exec_set_taint(run, run->instruction->results[i], lane, taints[lane][i]);
}

void exec_arithmetic(ExecRun *run)
{
    uint32_t undefined = 0;
    for (size_t i = 0; i < PTX_MAX_SOURCES; i++)
        undefined |= run->frame->undefined[run->instruction->sources[i]];
    if (undefined & run->lanes)
        compute_with_taints(run, undefined & run->lanes);
    else
        compute(run);
}
