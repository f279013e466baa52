// Scopes are not held against an mbarrier: real kernels signal other blocks with the default one.
#include "sim/check/async/mbarriers.h"

#include "sim/check/async/report.h"
#include "sim/check/async/tasks.h"

#include <inttypes.h>

typedef struct {
    uint64_t key;
    const ExecBlock *block;
    Stamp init;
    uint32_t informed[EXEC_MAX_WARPS]; // lanes of its block that are known to come after that
    Knowledge *arrived;
    Knowledge *ended;
    bool is_unseen;                      // no wait has passed since the last phase ended
    ExecSite idle_waits[EXEC_MAX_WARPS]; // each warp's latest, if it passed with nothing new
} Record;

// A use of bytes that held no mbarrier.
typedef struct {
    Stamp stamp;
    const ExecRegion *region;
    uint64_t offset;
    Phrase name;
} EarlyUse;

static void destroy_record(void *data)
{
    Record *record = data;
    knowledge_set(&record->arrived, NULL);
    knowledge_set(&record->ended, NULL);
    g_free(record);
}

void mbarriers_start(Async *async)
{
    async->mbarriers = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, destroy_record);
    async->early_uses = g_array_new(false, false, sizeof(EarlyUse));
}

static void report_never_set_up(const Async *async, const EarlyUse *use)
{
    const Watch *watch = async->watch;
    const FindingKey key = {.kind = SIM_UNINITIALIZED,
                            .variety = "mbarrier",
                            .where = watch_where(watch, stamp_site(use->stamp))};
    SimFinding *finding = log_add(watch->checks->log, key);
    if (!finding)
        return;
    finding_headline(finding, "use of an mbarrier that has not been set up in `%s`",
                     watch->record->kernel);
    finding_detail(finding,
                   "%s has had no mbarrier.init, or has been overwritten or invalidated since.",
                   use->name.text);
    watch_add_site(watch, finding, stamp_site(use->stamp),
                   phrase("%s uses it", async_phrase_thread(async, use->stamp).text));
}

void mbarriers_finish(Async *async)
{
    g_array_unref(async->early_uses);
    g_hash_table_unref(async->mbarriers);
}

static gboolean belongs_to(G_GNUC_UNUSED void *key, void *record, void *block)
{
    return ((const Record *)record)->block == block;
}

void mbarriers_end_block(Async *async, const ExecBlock *block)
{
    g_hash_table_foreach_remove(async->mbarriers, belongs_to, (void *)block);
    for (guint i = async->early_uses->len; i-- > 0;) {
        const EarlyUse *use = &g_array_index(async->early_uses, EarlyUse, i);
        if (exec_block_of(use->region) == block) {
            report_never_set_up(async, use);
            g_array_remove_index(async->early_uses, i);
        }
    }
}

// A cluster's barrier goes with the first block to use it, since they all end together.
static Record *record_of(Async *async, const ExecMbarrier *barrier, const ExecBlock *user)
{
    const uint64_t key = key_of_phases(barrier);
    Record *record = g_hash_table_lookup(async->mbarriers, &key);
    if (!record) {
        room_take_entry(async->order->room, g_hash_table_size(async->mbarriers), sizeof(Record));
        record = g_new(Record, 1);
        *record =
            (Record){.key = key, .block = barrier->region ? exec_block_of(barrier->region) : user};
        g_hash_table_add(async->mbarriers, record);
    }
    return record;
}

static void report_unordered_init(const Async *async, const ExecMbarrier *barrier, Stamp init,
                                  Stamp use)
{
    SimFinding *finding = async_add_race(async, "mbarrier-init", stamp_site(use), stamp_site(init));
    if (!finding)
        return;
    finding_headline(finding, "an mbarrier may be used before it is set up in `%s`",
                     async->watch->record->kernel);
    finding_detail(finding, "nothing makes this use of %s wait for its mbarrier.init.",
                   phrase_mbarrier(barrier).text);
    watch_add_site(async->watch, finding, stamp_site(use),
                   phrase("%s uses it", async_phrase_thread(async, use).text));
    watch_add_site(async->watch, finding, stamp_site(init),
                   phrase("%s sets it up", async_phrase_thread(async, init).text));
}

static void note_early_use(Async *async, const ExecSignal *signal)
{
    enum { MOST_EARLY_USES = 64 };
    const ExecMbarrier *barrier = signal->barrier;
    const EarlyUse use = {async_stamp(async, &signal->by), barrier->region, barrier->offset,
                          phrase_mbarrier(barrier)};
    if (async->early_uses->len < MOST_EARLY_USES)
        g_array_append_val(async->early_uses, use);
}

static void note_init(Async *async, const ExecSignal *signal)
{
    const ExecMbarrier *barrier = signal->barrier;
    const Stamp init = record_of(async, barrier, NULL)->init = async_stamp(async, &signal->by);
    for (guint i = async->early_uses->len; i-- > 0;) {
        const EarlyUse *use = &g_array_index(async->early_uses, EarlyUse, i);
        if (use->region == barrier->region && use->offset == barrier->offset) {
            report_unordered_init(async, barrier, init, use->stamp);
            g_array_remove_index(async->early_uses, i);
        }
    }
}

static Record *begin_use(Async *async, const ExecMbarrier *barrier, const ExecThreads *by)
{
    Record *record = record_of(async, barrier, by->block);
    uint32_t lanes = record->init ? by->lanes : 0;
    if (by->block == record->block) {
        lanes &= ~record->informed[by->warp];
        record->informed[by->warp] |= lanes;
    }
    FOR_EACH_LANE (lane, lanes)
        if (!order_precedes(async->order, record->init, thread_of(by, lane), true))
            report_unordered_init(async, barrier, record->init,
                                  stamp_along(order_stamp(async->order, by), lane));
    return record;
}

static void report_unseen_phase(const Async *async, const ExecSignal *arrival)
{
    const Watch *watch = async->watch;
    const ExecMbarrier *barrier = arrival->barrier;
    SimFinding *finding = async_add_race(async, "arrivals", arrival->by.site, barrier->init_site);
    if (!finding)
        return;
    finding_headline(finding, "an mbarrier runs ahead of those who wait for it in `%s`",
                     watch->record->kernel);
    finding_detail(finding,
                   "this arrival falls in phase %u of %s, though no thread has waited for the end "
                   "of the one before.",
                   barrier->phase, phrase_mbarrier(barrier).text);
    watch_add_site(watch, finding, arrival->by.site,
                   phrase("%s arrives", watch_lowest_thread(watch, &arrival->by).text));
    watch_add_site(watch, finding, barrier->init_site, phrase_set_up(barrier));
}

static void report_short_count(const Async *async, const ExecMbarrier *barrier)
{
    const ExecSite counted =
        barrier->announcement_site ? barrier->announcement_site : barrier->arrival_site;
    SimFinding *finding = async_add_race(async, "byte-count", counted, barrier->copy_site);
    if (!finding)
        return;
    finding_headline(finding, "an mbarrier's phase ends before its copies are done in `%s`",
                     async->watch->record->kernel);
    finding_detail(finding,
                   "%s are announced for phase %u of %s, and the copies bring %" PRIu64 ".",
                   phrase_bytes(barrier->announced_bytes).text, barrier->phase,
                   phrase_mbarrier(barrier).text, barrier->landed_bytes + barrier->flying_bytes);
    watch_add_site(async->watch, finding, counted,
                   phrase(barrier->announcement_site ? "the bytes are announced here"
                                                     : "the last arrival announces none"));
    watch_add_site(async->watch, finding, barrier->copy_site, phrase("a copy starts here"));
}

static void end_phase(Async *async, const ExecMbarrier *barrier)
{
    Record *record = record_of(async, barrier, NULL);
    knowledge_add(&record->arrived, record->key, barrier->phase + 1);
    knowledge_set(&record->ended, record->arrived);
    record->is_unseen = barrier->region != NULL;
    if (barrier->flying_bytes > 0) {
        report_short_count(async, barrier);
        tasks_postpone(async, (Milestone){record->key, barrier->phase + 1});
    }
}

static void report_skipped_phases(const Async *async, const ExecSignal *wait, uint64_t known)
{
    const Watch *watch = async->watch;
    const ExecMbarrier *barrier = wait->barrier;
    SimFinding *finding = async_add_race(async, "phase", wait->by.site, barrier->init_site);
    if (!finding)
        return;
    finding_headline(finding, "a wait cannot tell which phase of an mbarrier has ended in `%s`",
                     watch->record->kernel);
    finding_detail(finding,
                   "%u phases of %s have ended, and this thread knows of %" PRIu64
                   ". The same parity would have let it through two phases sooner.",
                   barrier->phase, phrase_mbarrier(barrier).text, known);
    watch_add_site(watch, finding, wait->by.site,
                   phrase("%s waits here", watch_lowest_thread(watch, &wait->by).text));
    watch_add_site(watch, finding, barrier->init_site, phrase("the mbarrier is set up here"));
}

// A wait shows only as much as it would have in any other order of the threads.
static void pass(Async *async, const ExecSignal *wait, Record *record)
{
    const uint64_t known = handover_heard(async->order, &wait->by, record->key);
    record->is_unseen = false;
    record->idle_waits[wait->by.warp] =
        known == wait->barrier->phase ? wait->by.site : EXEC_NO_SITE;
    if (wait->is_by_parity && wait->barrier->phase >= known + 2)
        report_skipped_phases(async, wait, known);
    else
        handover_learn(async->order, &wait->by, wait->order, record->ended);
}

void mbarriers_note_signal(Async *async, const ExecSignal *signal)
{
    const ExecMbarrier *barrier = signal->barrier;
    if (signal->kind == EXEC_SIGNAL_END_PHASE) {
        end_phase(async, barrier);
    } else if (signal->kind == EXEC_SIGNAL_NOT_SET_UP) {
        note_early_use(async, signal);
    } else if (signal->kind == EXEC_SIGNAL_INIT) {
        note_init(async, signal);
    } else {
        Record *record = begin_use(async, barrier, &signal->by);
        if (signal->kind == EXEC_SIGNAL_PASS)
            pass(async, signal, record);
        if (signal->kind == EXEC_SIGNAL_ARRIVE && record->is_unseen)
            report_unseen_phase(async, signal);
        if (signal->kind == EXEC_SIGNAL_ATTACH_COPIES)
            tasks_attach_copies(async, &signal->by, (Milestone){record->key, barrier->phase + 1});
        if (signal->kind == EXEC_SIGNAL_ARRIVE || signal->kind == EXEC_SIGNAL_ATTACH_COPIES)
            handover_publish(async->order, &signal->by, signal->order, &record->arrived);
    }
}

// What the copy does to global memory counts as its thread's doing, so that has to be passed on.
void mbarriers_note_task(Async *async, const ExecTask *task)
{
    handover_publish(async->order, &task->by, PTX_ORDER_RELEASE,
                     &begin_use(async, task->barrier, &task->by)->arrived);
}

void mbarriers_blame_wait(Async *async, const Task *task, Stamp access)
{
    const Watch *watch = async->watch;
    const Record *record = g_hash_table_lookup(async->mbarriers, &task->has_written.key);
    if (!record || record->block->number != order_block_at(async->order, stamp_time(access)))
        return;
    const ExecSite wait = record->idle_waits[stamp_thread(access) / SIM_WARP_LANES];
    SimFinding *finding =
        wait ? async_add_race(async, "phase", wait, stamp_site(task->start)) : NULL;
    if (!finding)
        return;
    finding_headline(finding, "a wait is for the wrong phase of an mbarrier in `%s`",
                     watch->record->kernel);
    finding_detail(finding,
                   "the copy belongs to phase %" PRIu64 ", whose parity is %" PRIu64
                   ". This wait names the other, and so passes at once.",
                   task->has_written.count - 1, (task->has_written.count - 1) % 2);
    watch_add_site(watch, finding, wait,
                   phrase("%s waits here", async_phrase_thread(async, access).text));
    watch_add_site(watch, finding, stamp_site(task->start),
                   phrase("%s starts the copy", async_phrase_thread(async, task->start).text));
}
