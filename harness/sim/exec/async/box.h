// A tensor copy: a box of a tensor in global memory, to or from dense rows in shared memory.
#pragma once

#include "sim/exec/async/transfer.h"
#include "sim/exec/tensor_map.h"

typedef struct {
    ExecTensorMap map;
    int64_t corner[EXEC_TENSOR_DIMENSIONS];
    bool is_load;
} ExecBox;

// Reads the running lane's map and coordinates. False if they have stopped the launch.
bool exec_box_find(ExecRun *run, const PtxBulkForm *form, ExecBox *box);

void exec_box_copy(ExecTransfer *transfer, const ExecBox *box, uint64_t shared_address);
