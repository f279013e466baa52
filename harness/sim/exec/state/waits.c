// Parks lanes at an instruction that waits, and lets them go on.
#include "sim/exec/state/waits.h"

static uint32_t own_attempt(ExecRun *run)
{
    return exec_running_step(run)->attempt(run);
}

bool exec_wait(ExecRun *run)
{
    ExecPath path = exec_running_path(run, EXEC_PATH_WAITING);
    const uint32_t passed = own_attempt(run);
    if (passed == path.lanes)
        return true;
    path.lanes &= ~passed;
    exec_warp_add_path(run->warp, path);
    exec_warp_go_on(run->warp, path.frame, path.at, passed);
    return false;
}

static bool wake_warp(ExecRun *run, ExecAttempt *attempt)
{
    ExecWarp *const warp = run->warp;
    bool has_woken = false;
    for (uint32_t i = warp->path_count; i > 0; i--) {
        const ExecPath path = warp->paths[i - 1];
        if (path.state != EXEC_PATH_WAITING)
            continue;
        exec_turn_to_path(run, &path);
        const uint32_t passed = attempt(run);
        g_assert(i <= warp->path_count);
        warp->paths[i - 1].lanes &= ~passed;
        if (passed == path.lanes)
            exec_warp_take_path(warp, i - 1);
        exec_warp_go_on(warp, path.frame, path.at, passed);
        has_woken |= passed != 0;
    }
    return has_woken;
}

bool exec_wake_by(ExecRun *run, ExecBlockState *block, ExecAttempt *attempt)
{
    const ExecFocus running = exec_focus(run);
    bool has_woken = false;
    run->block = block;
    for (uint32_t i = 0; i < block->seen.warp_count; i++) {
        run->warp = &block->warps[i];
        has_woken |= wake_warp(run, attempt);
    }
    exec_turn_to(run, running);
    return has_woken;
}

bool exec_wake(ExecRun *run, ExecBlockState *block)
{
    return exec_wake_by(run, block, own_attempt);
}
