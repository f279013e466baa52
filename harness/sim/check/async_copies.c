// The interpreter copies at once. This keeps which words of shared memory a card might not yet have
// filled, and reports any use of them.
#include "sim/check/async_copies.h"

#include <inttypes.h>

enum { WORD_BYTES = 4, MOST_COPY_BYTES = 16 };

// An access to bytes that a copy had not yet been waited for.
typedef struct {
    ExecSite site;
    uint32_t thread;
    bool reads;
    const ExecRegion *region;
    uint64_t offset;
    uint32_t copiers_lane;
    uint32_t commits; // by that lane, since the copy began
} EarlyUse;

// One warp's cp.async. Its lanes go as their waits cover them.
typedef struct {
    ExecAccess write;
    uint32_t groups[SIM_WARP_LANES]; // how many groups each lane had committed before it
    uint64_t barriers;               // that its block had passed by then
    EarlyUse suspect; // by another warp, which may only have run ahead; no region if there is none
} Copy;

typedef struct {
    Copy *copy; // NULL if none is under way
    uint32_t lane;
} Claim;

typedef struct {
    GQueue copies[EXEC_MAX_WARPS];                    // of Copy, oldest first
    uint32_t commits[EXEC_MAX_WARPS][SIM_WARP_LANES]; // by each thread
    Claim **claims;                                   // for each shared array, by word; or NULL
    size_t array_count;
    size_t copy_count;
    uint64_t barriers;
} BlockCopies;

struct AsyncCopies {
    Watch *watch;
    ExecObserver races;
    GPtrArray *blocks; // of BlockCopies, by slot; NULL where there has been no copy
    bool has_reported;
};

static void destroy_block(void *data)
{
    BlockCopies *block = data;
    if (!block)
        return;
    for (size_t i = 0; i < EXEC_MAX_WARPS; i++)
        g_queue_clear_full(&block->copies[i], g_free);
    for (size_t i = 0; i < block->array_count; i++)
        g_free(block->claims[i]);
    g_free(block->claims);
    g_free(block);
}

AsyncCopies *async_copies_create(Watch *watch, ExecObserver races)
{
    AsyncCopies *copies = g_new(AsyncCopies, 1);
    *copies = (AsyncCopies){watch, races, g_ptr_array_new_with_free_func(destroy_block), false};
    return copies;
}

void async_copies_destroy(AsyncCopies *copies)
{
    g_ptr_array_unref(copies->blocks);
    g_free(copies);
}

static BlockCopies *copies_of(AsyncCopies *copies, const ExecBlock *block)
{
    if (block->slot >= copies->blocks->len)
        g_ptr_array_set_size(copies->blocks, (gint)block->slot + 1);
    BlockCopies **own = (BlockCopies **)&copies->blocks->pdata[block->slot];
    if (!*own) {
        *own = g_new0(BlockCopies, 1);
        (*own)->array_count = block->shared_count;
        (*own)->claims = g_new0(Claim *, block->shared_count);
    }
    return *own;
}

// The claim on the first word of a lane's access.
static Claim *claims_at(BlockCopies *block, const ExecAccess *access, uint32_t lane)
{
    const ExecRegion *region = access->regions[lane];
    Claim **claims = &block->claims[region - access->by.block->shared];
    if (!*claims)
        *claims = g_new0(Claim, region->size / WORD_BYTES + 1);
    return &(*claims)[access->offsets[lane] / WORD_BYTES];
}

static uint32_t words_in(const ExecAccess *access)
{
    return MAX(access->size / WORD_BYTES, 1U);
}

static void report(AsyncCopies *copies, const Copy *copy, const EarlyUse *use)
{
    const Watch *watch = copies->watch;
    const ExecThreads *copier = &copy->write.by;
    const SimLocation where = watch_where(watch, use->site);
    const SimLocation started = watch_where(watch, copier->site);
    copies->has_reported = true;
    SimFinding *finding =
        log_add(watch->checks->log, (FindingKey){SIM_RACE, "async-copy", where, started, false});
    if (!finding)
        return;
    const char *verb = use->reads ? "reads" : "writes";
    finding_headline(finding, "`%s` %s %s while a copy into it is under way", watch->record->kernel,
                     verb, phrase_region(use->region).text);
    if (use->commits == 0)
        finding_detail(finding,
                       "the copy to byte %" PRIu64 " has not been committed, so only a "
                       "wait for all copies would cover it.",
                       use->offset);
    else
        finding_detail(finding,
                       "no wait has covered the copy to byte %" PRIu64 ". Its thread has "
                       "committed %u group%s since, so a wait may leave at most that many.",
                       use->offset, use->commits - 1, use->commits == 2 ? "" : "s");
    const uint64_t number = copier->block->number;
    finding_site(finding, where, "%s %s", watch_thread(watch, number, use->thread).text, verb);
    finding_site(
        finding, started, "%s starts the copy",
        watch_thread(watch, number, copier->warp * SIM_WARP_LANES + use->copiers_lane).text);
}

// Between two barriers, another warp's wait may only have yet to run. It is then a barrier that is
// missing, and the race checker says so, as it does if none has come since the copy began.
static void judge_use(AsyncCopies *copies, const BlockCopies *block, const ExecAccess *access,
                      uint32_t lane, Claim claim)
{
    Copy *copy = claim.copy;
    const uint32_t warp = copy->write.by.warp;
    const EarlyUse use = {access->by.site,
                          access->by.warp * SIM_WARP_LANES + lane,
                          access->kind == EXEC_LOAD,
                          access->regions[lane],
                          access->offsets[lane],
                          claim.lane,
                          block->commits[warp][claim.lane] - copy->groups[claim.lane]};
    if (warp == access->by.warp)
        report(copies, copy, &use);
    else if (copy->barriers != block->barriers && !copy->suspect.region)
        copy->suspect = use;
}

static void report_suspects(AsyncCopies *copies, const BlockCopies *block)
{
    for (size_t warp = 0; warp < EXEC_MAX_WARPS; warp++) {
        for (const GList *link = block->copies[warp].head; link; link = link->next) {
            Copy *copy = link->data;
            if (copy->suspect.region && copy->write.by.lanes >> copy->suspect.copiers_lane & 1)
                report(copies, copy, &copy->suspect);
            copy->suspect.region = NULL;
        }
    }
}

static void on_barrier(void *context, const ExecBarrier *barrier)
{
    BlockCopies *block = copies_of(context, barrier->block);
    if (barrier->is_whole_block)
        report_suspects(context, block);
    block->barriers++;
}

static void on_block_end(void *context, ExecBlock *block)
{
    AsyncCopies *copies = context;
    report_suspects(copies, copies_of(copies, block));
    destroy_block(g_steal_pointer(&copies->blocks->pdata[block->slot]));
}

static void check_claims(AsyncCopies *copies, BlockCopies *block, const ExecAccess *access)
{
    FOR_EACH_LANE (lane, access->by.lanes) {
        const Claim *claims = claims_at(block, access, lane);
        for (uint32_t word = 0; word < words_in(access); word++) {
            if (claims[word].copy) {
                judge_use(copies, block, access, lane, claims[word]);
                break;
            }
        }
    }
}

static void begin_copy(BlockCopies *block, const ExecAccess *access)
{
    Room *room = access->regions[lowest_lane(access->by.lanes)]->room;
    if (room && !room_take(room, sizeof(Copy)))
        return;
    Copy *copy = g_new(Copy, 1);
    *copy = (Copy){.write = *access, .barriers = block->barriers};
    memcpy(copy->groups, block->commits[access->by.warp], sizeof copy->groups);
    g_queue_push_tail(&block->copies[access->by.warp], copy);
    block->copy_count++;
    FOR_EACH_LANE (lane, access->by.lanes) {
        Claim *claims = claims_at(block, access, lane);
        for (uint32_t word = 0; word < words_in(access); word++)
            claims[word] = (Claim){copy, lane};
    }
}

static void on_access(void *context, const ExecAccess *access)
{
    if (access->space != PTX_SPACE_SHARED)
        return;
    BlockCopies *block = copies_of(context, access->by.block);
    if (block->copy_count > 0)
        check_claims(context, block, access);
    if (access->is_asynchronous)
        begin_copy(block, access);
}

static void land(const AsyncCopies *copies, BlockCopies *block, Copy *copy, uint32_t lanes)
{
    ExecAccess write = copy->write;
    uint8_t stored[SIM_WARP_LANES * MOST_COPY_BYTES];
    write.is_regular &= lanes == write.by.lanes && lanes == UINT32_MAX;
    write.by.lanes = lanes;
    write.stored = stored;
    FOR_EACH_LANE (lane, lanes) {
        memcpy(&stored[(size_t)lane * write.size], write.regions[lane]->bytes + write.offsets[lane],
               write.size);
        Claim *claims = claims_at(block, &write, lane);
        for (uint32_t word = 0; word < words_in(&write); word++)
            if (claims[word].copy == copy)
                claims[word].copy = NULL;
    }
    copy->write.by.lanes &= ~lanes;
    // After a use that came too early, this would only report it again in other words.
    if (!copies->has_reported)
        copies->races.access(copies->races.context, &write);
}

static void on_commit(void *context, const ExecThreads *threads)
{
    BlockCopies *block = copies_of(context, threads->block);
    FOR_EACH_LANE (lane, threads->lanes)
        block->commits[threads->warp][lane]++;
}

static void on_wait(void *context, const ExecThreads *threads, uint32_t groups_left)
{
    BlockCopies *block = copies_of(context, threads->block);
    const uint32_t *commits = block->commits[threads->warp];
    GQueue *queue = &block->copies[threads->warp];
    for (GList *link = queue->head, *next; link; link = next) {
        next = link->next;
        Copy *copy = link->data;
        uint32_t covered = 0;
        FOR_EACH_LANE (lane, copy->write.by.lanes & threads->lanes)
            covered |= (uint32_t)(commits[lane] - copy->groups[lane] > groups_left) << lane;
        if (covered)
            land(context, block, copy, covered);
        if (copy->write.by.lanes == 0) {
            g_queue_delete_link(queue, link);
            g_free(copy);
            block->copy_count--;
        }
    }
}

ExecObserver async_copies_observer(AsyncCopies *copies)
{
    if (!copies->watch->launch->kernel->copies_asynchronously)
        return (ExecObserver){.context = copies};
    return (ExecObserver){.context = copies,
                          .block_end = on_block_end,
                          .access = on_access,
                          .barrier = on_barrier,
                          .commit_copies = on_commit,
                          .wait_for_copies = on_wait};
}
