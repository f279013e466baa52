// What any operation may do to the running lanes, and to their launch.
#include "sim/exec/state/run.h"

#include <string.h>

void exec_thread_index(const uint32_t block[3], uint32_t thread, uint32_t index[3])
{
    index[0] = thread % block[0];
    index[1] = thread / block[0] % block[1];
    index[2] = thread / block[0] / block[1];
}

void exec_stop(ExecRun *run, ExecThreads threads, ExecStatus status, const char *format, ...)
{
    ExecOutcome *const outcome = &run->outcome;
    if (exec_has_stopped(run))
        return;
    // Whatever failed, it is then for want of room.
    outcome->status = run->room->error ? EXEC_ABANDONED : status;
    outcome->site = threads.site;
    if (threads.block) {
        memcpy(outcome->block, threads.block->index, sizeof outcome->block);
        exec_thread_index(run->launch->block, LANES * threads.warp + lowest_lane(threads.lanes),
                          outcome->thread);
    }
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(outcome->message, sizeof outcome->message, format, arguments);
    va_end(arguments);
}

void exec_stop_diverged(ExecRun *run, const ExecDivergence *divergence)
{
    if (!exec_has_stopped(run))
        EXEC_ANNOUNCE(run, divergence, divergence);
    exec_stop(run, divergence->first, EXEC_DEADLOCKED, "threads fail to meet");
}

ExecFrame *exec_enter(ExecRun *run, ExecContext *context, ExecFrame *caller, uint32_t lanes)
{
    const ExecCode *const code = context->code;
    ExecFrame *const frame = exec_frame_enter(&run->frames, context, caller, lanes);
    if (!frame)
        return NULL;
    frame->call = caller ? run->instruction : NULL;
    exec_charge_bytes(run, sizeof(ExecVector) * code->body->unset_register_count +
                               (size_t)LANES * code->stack_bytes);
    exec_warp_add_path(run->warp,
                       (ExecPath){.frame = frame, .at = code->instructions, .lanes = lanes});
    return frame;
}

void exec_forget_regions(ExecRun *run)
{
    for (size_t i = 0; i < EXEC_LOOKUPS; i++)
        run->lookups[0][i].region = run->lookups[1][i].region = NULL;
}

void exec_note_poll(ExecRun *run, const uint8_t *where, uint64_t value)
{
    ExecWarp *const warp = run->warp;
    const ExecSite site = exec_site_of(run->frame, run->instruction);
    // Once after a ticket and once after a flag is enough to see a neighbour's work half done.
    enum { MOST_PAUSES = 2 };
    run->block->must_pause |= run->launch->is_reversed && !run->is_unchecked && where &&
                              run->instruction->space != PTX_SPACE_SHARED &&
                              run->block->pauses < MOST_PAUSES;
    if (!warp->has_polled)
        memset(warp->polls, 0, sizeof warp->polls);
    warp->has_polled = true;
    // The slot goes by the instruction alone, so that nothing else affects the order of execution.
    uint64_t *const last = &warp->polls[run->instruction->rank / 2 % EXEC_REMEMBERED_POLLS];
    const uint64_t seen = (uintptr_t)where + (value + site) * UINT64_C(0x9e3779b97f4a7c15);
    warp->repeated_polls += *last == seen;
    *last = seen;
    warp->turns_since_poll = MAX(warp->turns_since_poll, 1);
}
