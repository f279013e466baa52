// Announces fences, commits and waits.
#include "sim/exec/async/groups.h"

void exec_fence(ExecRun *run)
{
    const ExecThreads threads = exec_threads(run, run->lanes);
    EXEC_ANNOUNCE(run, fence, &threads, run->instruction->order, exec_scope(run));
}

void exec_proxy_fence(ExecRun *run)
{
    const ExecThreads threads = exec_threads(run, run->lanes);
    EXEC_ANNOUNCE(run, proxy_fence, &threads, run->instruction->space);
}

static ExecQueue queue_of(const PtxInstruction *instruction)
{
    if (instruction->op == PTX_OP_CP_COMMIT || instruction->op == PTX_OP_CP_WAIT)
        return EXEC_QUEUE_COPIES;
    return instruction->flags & PTX_FLAG_READ ? EXEC_QUEUE_BULK_READS : EXEC_QUEUE_BULK;
}

void exec_commit_copies(ExecRun *run)
{
    const ExecThreads threads = exec_threads(run, run->lanes);
    EXEC_ANNOUNCE(run, commit, &threads, queue_of(run->instruction));
}

void exec_wait_for_copies(ExecRun *run)
{
    if (run->instruction->source_count == 0)
        exec_commit_copies(run);
    const ExecThreads threads = exec_threads(run, run->lanes);
    EXEC_ANNOUNCE(run, wait, &threads, queue_of(run->instruction),
                  (uint32_t)exec_source(run, 0)[0]);
}
