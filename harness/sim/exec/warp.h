// Runs a warp: picks which of its diverged lanes go next, and steps them through their code.
#pragma once

#include "sim/exec/state.h"

void exec_warp_reset(ExecWarp *warp, uint32_t index);

// Runs until every lane has exited, waits at a barrier or spins. Returns whether any spin.
bool exec_warp_run(ExecRun *run, ExecWarp *warp, ExecContext *kernel);

// Adds lanes to a warp's paths. They join any that are at the same place.
void exec_warp_add_path(ExecWarp *warp, ExecPath path);
ExecPath exec_warp_take_path(ExecWarp *warp, uint32_t index);

// Makes lanes ready at the instruction after this one.
void exec_warp_go_on(ExecWarp *warp, ExecFrame *frame, const PtxInstruction *done, uint32_t lanes);

// The running lanes as a path.
ExecPath exec_running_path(const ExecRun *run, ExecPathState state);

// The running instruction has read memory that another thread may change, and seen this.
void exec_note_poll(ExecRun *run, const uint8_t *where, uint64_t value);
