// A register's promise may be out of date, since nothing is followed once all are kept. Its group
// then shows that it has been.
#include "sim/exec/tensor/promises.h"

static void announce_early_use(const ExecRun *run, ExecSite product)
{
    const ExecThreads threads = exec_threads(run, run->lanes);
    EXEC_ANNOUNCE(run, early_use, &threads, product);
}

void exec_make_promises(ExecRun *run)
{
    ExecFrame *const frame = run->frame;
    ExecProducts *const products = &run->warp->products;
    const PtxBody *const body = exec_running_body(run);
    if (run->is_unchecked)
        return;
    if (!products->has_fenced)
        announce_early_use(run, EXEC_NO_SITE);
    products->has_fenced = true;
    products->started = products->committed + 1;
    if (!frame->promises)
        frame->promises = g_new0(ExecPromise, body->register_count);
    const PtxOperand *const results = ptx_listed_results(body, run->instruction);
    for (uint32_t i = 0; i < run->instruction->list.result_count; i++)
        frame->promises[results[i]] =
            (ExecPromise){products->started, exec_site_of(frame, run->instruction)};
}

static ExecPromise latest_promise(const ExecFrame *frame, const PtxOperand *operands,
                                  uint32_t count)
{
    ExecPromise latest = {0};
    for (uint32_t i = 0; i < count; i++)
        if (operands[i] > PTX_OPERAND_SINK && frame->promises[operands[i]].group > latest.group)
            latest = frame->promises[operands[i]];
    return latest;
}

// Unoptimised code keeps accumulators on the stack, where they are not followed.
static bool only_moves(const PtxInstruction *instruction)
{
    const PtxOp op = instruction->op;
    const bool may_be_to_stack =
        instruction->space != PTX_SPACE_GLOBAL && instruction->space != PTX_SPACE_SHARED;
    return op == PTX_OP_MOV || op == PTX_OP_PACK || op == PTX_OP_UNPACK || op == PTX_OP_SELP ||
           (op == PTX_OP_ST && may_be_to_stack);
}

void exec_follow_promises(ExecRun *run)
{
    ExecFrame *const frame = run->frame;
    const PtxInstruction *const instruction = run->instruction;
    if (!frame->promises)
        return;
    const PtxBody *const body = exec_running_body(run);
    // One wgmma may add to what another is still making.
    const uint32_t listed = instruction->list.source_count -
                            (instruction->op == PTX_OP_WGMMA ? instruction->list.result_count : 0U);
    ExecPromise promise = latest_promise(frame, instruction->sources, instruction->source_count);
    if (promise.group <= run->warp->products.waited)
        promise = latest_promise(frame, ptx_listed_sources(body, instruction), listed);
    if (!only_moves(instruction)) {
        if (promise.group > run->warp->products.waited)
            announce_early_use(run, promise.site);
        promise = (ExecPromise){0};
    }
    for (uint32_t i = 0; i < instruction->result_count; i++)
        frame->promises[instruction->results[i]] = promise;
    for (uint32_t i = 0; i < instruction->list.result_count; i++)
        frame->promises[ptx_listed_results(body, instruction)[i]] = promise;
}

void exec_wgmma_fence(ExecRun *run)
{
    run->warp->products.has_fenced = true;
}

void exec_wgmma_commit(ExecRun *run)
{
    const ExecThreads threads = exec_threads(run, run->lanes);
    run->warp->products.committed++;
    EXEC_ANNOUNCE(run, commit, &threads, EXEC_QUEUE_PRODUCTS);
}

void exec_wgmma_wait(ExecRun *run)
{
    const ExecThreads threads = exec_threads(run, run->lanes);
    ExecProducts *const products = &run->warp->products;
    const uint32_t left = (uint32_t)exec_source(run, 0)[0];
    products->waited = MAX(products->waited, products->committed - MIN(left, products->committed));
    EXEC_ANNOUNCE(run, wait, &threads, EXEC_QUEUE_PRODUCTS, left);
}
