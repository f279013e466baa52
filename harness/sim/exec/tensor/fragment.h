// Where in its matrix each element of a fragment belongs. ptx/forms.h describes the layout.
#pragma once

#include "sim/exec/state/run.h"

enum { EXEC_LANES_IN_A_LINE = LANES / PTX_TILE_LINES };

typedef struct {
    uint32_t line;
    uint32_t along;
} ExecCell;

// Lane 0's element with this number, counting through its registers.
static inline ExecCell exec_first_cell(const PtxFragment *fragment, uint32_t element)
{
    const uint32_t width = EXEC_LANES_IN_A_LINE * fragment->run;
    const uint32_t tiles_along = fragment->length / width;
    const uint32_t tile = element / fragment->run;
    const uint32_t band = tile / (fragment->band * tiles_along);
    return (ExecCell){(band * fragment->band + tile % fragment->band) * PTX_TILE_LINES,
                      tile / fragment->band % tiles_along * width + element % fragment->run};
}

// The same element of another lane.
static inline ExecCell exec_lanes_cell(const PtxFragment *fragment, ExecCell first, uint32_t lane)
{
    return (ExecCell){first.line + lane / EXEC_LANES_IN_A_LINE,
                      first.along + lane % EXEC_LANES_IN_A_LINE * fragment->run};
}

static inline const PtxMatrixForm *exec_running_form(const ExecRun *run)
{
    return ptx_matrix_form(exec_running_body(run), run->instruction);
}

// Adds to the undefined bits of a lane's register.
void exec_add_taint(ExecRun *run, PtxOperand result, uint32_t lane, ExecTaint taint);
