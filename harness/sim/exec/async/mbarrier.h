// The instructions that use an mbarrier.
//
// A copy's bytes count as landed only when no thread of the cluster can do anything else. So copies
// take as long as a card could let them, and each warp sees a phase end before any can go further.
#pragma once

#include "sim/exec/state/address.h"

ExecHandler exec_mbarrier_init, exec_mbarrier_inval, exec_mbarrier_arrive,
    exec_mbarrier_count_bytes, exec_mbarrier_pending, exec_copies_arrive;
ExecAttempt exec_mbarrier_wait;

// Ends such a wait with the answer "not yet". It lets no other kind go on.
ExecAttempt exec_mbarrier_time_out;

// The mbarrier at an address, or NULL if none has been set up there. This announces nothing.
ExecMbarrier *exec_mbarrier_at(const ExecTarget *target);

// The same for the running lanes, which use it, so that a lack is announced.
ExecMbarrier *exec_use_mbarrier(ExecRun *run, const ExecTarget *target);

// The running instruction has sent this many bytes.
void exec_mbarrier_expect_landing(ExecRun *run, ExecMbarrier *barrier, uint64_t bytes);

// Lands the bytes that a block's threads are waiting for. Returns whether any phase has ended.
bool exec_land_copies(ExecRun *run, ExecBlockState *block);

// For the running lanes.
void exec_announce_signal(const ExecRun *run, ExecSignalKind kind, const ExecMbarrier *barrier);
