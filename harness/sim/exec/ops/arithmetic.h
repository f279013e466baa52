// Runs an instruction in which each lane computes from its own registers.
#pragma once

#include "sim/exec/state/run.h"

ExecOperation *exec_choose_arithmetic(const PtxInstruction *instruction, ExecVectorSet set);

// Takes any such instruction, with its undefined values.
ExecHandler exec_arithmetic;

// The short way for a simple step, which need not be the running instruction. Returns
// false, having done nothing, if a source is undefined.
EXEC_INLINE bool exec_simple_arithmetic(ExecRun *run, const ExecFrame *frame, const ExecStep *step,
                                        uint32_t lanes)
{
    const PtxOperand *const sources = step->sources;
    if (!run->is_unchecked) {
        uint32_t *const undefined = frame->undefined;
        if ((undefined[sources[0]] | undefined[sources[1]] | undefined[sources[2]]) & lanes)
            return false;
        undefined[step->result] &= ~lanes;
    }
    for (size_t i = 0; i < EXEC_SIMPLE_SOURCES; i++)
        run->sources.of[i] = exec_values(frame, sources[i]);
    run->sources.lanes = lanes;
    ExecVector *const result = &frame->registers[step->result];
    if (lanes == frame->lanes && !step->reads_result) {
        step->operation(step->instruction, &run->sources, result);
    } else {
        step->operation(step->instruction, &run->sources, &run->aside);
        exec_blend(result->of, run->aside.of, lanes);
    }
    return true;
}
