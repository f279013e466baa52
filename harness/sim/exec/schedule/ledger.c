// Hands out batches of blocks, and enters them in order.
//
// A block may use the whole budget, and the sum is checked as blocks are entered. So where the
// launch stops depends neither on the sizes of the batches nor on who ran them.
#include "sim/exec/schedule/ledger.h"

#include "sim/exec/ops/atomic.h"
#include "sim/exec/schedule/grid.h"

#include <string.h>

// About a millisecond of instructions, in which a kernel goes through a huge page of its arrays.
enum { BATCH_WORK = 1 << 19, MOST_BATCH_BLOCKS = 1 << 13 };

// So that a slow batch does not at once hold up the others.
enum { BATCHES_FOR_EACH_WORKER = 3 };

enum { REPORT_INTERVAL = 1000000 };

void exec_ledger_init(ExecLedger *ledger, const ExecLaunch *launch, const ExecObserver *observers,
                      ExecSite first_site, uint32_t workers)
{
    *ledger = (ExecLedger){.launch = launch,
                           .observers = observers,
                           .first_site = first_site,
                           .workers = workers,
                           .batch_count = BATCHES_FOR_EACH_WORKER * workers,
                           .batch_blocks = 1};
    g_mutex_init(&ledger->lock);
    g_cond_init(&ledger->moved);
    ledger->batches = g_new0(ExecBatch, ledger->batch_count);
    for (uint32_t i = 0; i < ledger->batch_count; i++)
        ledger->batches[i].bills = g_array_new(FALSE, FALSE, sizeof(ExecBill));
}

void exec_ledger_clear(ExecLedger *ledger)
{
    for (uint32_t i = 0; i < ledger->batch_count; i++) {
        g_array_unref(ledger->batches[i].bills);
        exec_postponed_free(&ledger->batches[i].postponed);
    }
    g_free(ledger->batches);
    g_cond_clear(&ledger->moved);
    g_mutex_clear(&ledger->lock);
}

ExecBatch *exec_ledger_take(ExecLedger *ledger, bool *has_turn)
{
    const uint64_t all = exec_cluster_count(ledger->launch);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&ledger->lock);
    while (!ledger->is_closed && ledger->next_place < all &&
           ledger->handed_out - ledger->entered == ledger->batch_count)
        g_cond_wait(&ledger->moved, &ledger->lock);
    if (ledger->is_closed || ledger->next_place == all)
        return NULL;
    ExecBatch *const batch = &ledger->batches[ledger->handed_out % ledger->batch_count];
    batch->number = ledger->handed_out++;
    batch->first = ledger->next_place;
    batch->count = MIN(ledger->batch_blocks, (all - batch->first - 1) / ledger->workers + 1);
    batch->is_done = false;
    ledger->next_place += batch->count;
    *has_turn = batch->number == ledger->entered;
    return batch;
}

bool exec_ledger_is_closed(ExecLedger *ledger)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&ledger->lock);
    return ledger->is_closed;
}

bool exec_ledger_covers(const ExecLedger *ledger, uint64_t cost)
{
    return ledger->launch->renews_budget || cost <= ledger->launch->budget - ledger->spent;
}

void exec_ledger_close(ExecLedger *ledger, const ExecOutcome *outcome, uint64_t cost)
{
    const ExecLaunch *const launch = ledger->launch;
    const ExecOutcome before = ledger->outcome;
    ExecOutcome *const whole = &ledger->outcome;
    *whole = *outcome;
    if (!exec_ledger_covers(ledger, cost) && outcome->status != EXEC_OUT_OF_BUDGET &&
        outcome->status != EXEC_ABANDONED) {
        const uint64_t last = exec_cluster_count(launch) - 1;
        const uint64_t done = before.blocks_done / exec_cluster_size(launch);
        ExecBlock block = {0};
        exec_locate_block(launch, launch->is_reversed ? last - done : done, &block);
        *whole = (ExecOutcome){.status = EXEC_OUT_OF_BUDGET,
                               .warp_instructions = outcome->warp_instructions,
                               .site = ledger->first_site,
                               .message = "the instruction budget ran out"};
        memcpy(whole->block, block.index, sizeof whole->block);
    }
    whole->blocks_done = before.blocks_done;
    whole->warp_instructions += before.warp_instructions;
    if (!launch->renews_budget)
        whole->warp_instructions = MIN(whole->warp_instructions, launch->budget);
    whole->last_progress =
        MIN(before.warp_instructions + whole->last_progress, whole->warp_instructions);

    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&ledger->lock);
    ledger->is_closed = true;
    g_cond_broadcast(&ledger->moved);
}

// Returns whether the launch goes on.
static bool enter(ExecLedger *ledger, ExecBatch *batch)
{
    ExecOutcome *const outcome = &ledger->outcome;
    for (guint i = 0; i < batch->bills->len; i++) {
        const ExecBill bill = g_array_index(batch->bills, ExecBill, i);
        if (!exec_ledger_covers(ledger, bill.cost)) {
            exec_ledger_close(ledger, &(ExecOutcome){.warp_instructions = bill.instructions},
                              bill.cost);
            return false;
        }
        ledger->spent += bill.cost;
        outcome->warp_instructions += bill.instructions;
        outcome->last_progress = outcome->warp_instructions;
        outcome->blocks_done += exec_cluster_size(ledger->launch);
    }
    g_array_set_size(batch->bills, 0);
    exec_make_postponed_updates(&batch->postponed);
    if (outcome->warp_instructions - ledger->last_report >= REPORT_INTERVAL) {
        ledger->last_report = outcome->warp_instructions;
        EXEC_ANNOUNCE(ledger, progress, outcome->blocks_done);
    }
    return true;
}

bool exec_ledger_wait(ExecLedger *ledger, ExecBatch *batch)
{
    g_mutex_lock(&ledger->lock);
    while (!ledger->is_closed && ledger->entered != batch->number)
        g_cond_wait(&ledger->moved, &ledger->lock);
    const bool is_closed = ledger->is_closed;
    g_mutex_unlock(&ledger->lock);
    return !is_closed && enter(ledger, batch);
}

void exec_ledger_return(ExecLedger *ledger, ExecBatch *batch, uint64_t work)
{
    g_mutex_lock(&ledger->lock);
    // Early blocks may be unlike the rest, so batches grow by steps.
    const uint64_t fitting = batch->count * BATCH_WORK / (work + 1);
    ledger->batch_blocks = CLAMP(MIN(fitting, 4 * ledger->batch_blocks), 1, MOST_BATCH_BLOCKS);
    batch->is_done = true;
    // Whoever has the turn enters the finished batches behind its own too.
    while (!ledger->is_closed && batch->number == ledger->entered && batch->is_done) {
        g_mutex_unlock(&ledger->lock);
        enter(ledger, batch);
        g_mutex_lock(&ledger->lock);
        batch = &ledger->batches[++ledger->entered % ledger->batch_count];
        g_cond_broadcast(&ledger->moved);
    }
    g_mutex_unlock(&ledger->lock);
}
