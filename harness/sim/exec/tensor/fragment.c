// The elements of one register may be undefined for different reasons. The last is kept.
#include "sim/exec/tensor/fragment.h"

#include "sim/exec/state/undefined.h"

void exec_add_taint(ExecRun *run, PtxOperand result, uint32_t lane, ExecTaint taint)
{
    if (taint.bits == 0)
        return;
    taint.bits |= exec_taint_of(run, result, lane).bits;
    exec_set_taint(run, result, lane, taint);
}
