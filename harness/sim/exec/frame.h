// The frames of calls: their registers and their part of the stack.
#pragma once

#include "sim/exec/state.h"

enum { EXEC_MOST_FRAME_BYTES = 512 << 20 };

// Returns a frame in which nothing is defined, or NULL if frames take too much memory already.
ExecFrame *exec_frame_enter(ExecRun *run, ExecContext *context, ExecFrame *caller, uint32_t lanes);

// Takes lanes out of a frame. The last to go makes it spare.
void exec_frame_leave(ExecFrame *frame, uint32_t lanes);

// Takes lanes out of a frame and all of its callers.
void exec_frame_unwind(ExecFrame *frame, uint32_t lanes);

// Frees the spare frames, when the launch ends.
void exec_frames_free(ExecRun *run);

// Writes the running lanes of a register, which become defined.
void exec_write_result(ExecRun *run, PtxOperand result, const uint64_t *values);

// The lanes in which a predicate holds.
uint32_t exec_true_lanes(const uint64_t *predicates);
