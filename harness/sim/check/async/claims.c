// What a cp.async writes, and what a bulk copy does to global memory, the race checker sees too, as
// an access by the thread that starts it. That covers what came before. This covers what comes
// after.
#include "sim/check/async/claims.h"

#include "sim/check/async/mbarriers.h"
#include "sim/check/async/pages.h"
#include "sim/check/async/proxy.h"
#include "sim/check/async/report.h"
#include "sim/check/async/tasks.h"
#include "sim/check/races/rivals.h"

enum { MEMOS = 16 };

// Whoever is using some bytes: one thread, a task that it starts, or the warps of a wgmma.
typedef struct {
    Async *async;
    Side side;
    bool updates;
    uint32_t warps; // a bit for each, from that of the side's thread
    uint32_t lanes; // it is enough for any of them to know
    // What has been judged for these warps already.
    Claim claims[MEMOS];
    Stamp stores[MEMOS];
    bool has_own_copy; // among them is a cp.async of the thread's own
} User;

static uint32_t first_warp(const User *user)
{
    return stamp_thread(user->side.stamp) / SIM_WARP_LANES;
}

static bool warp_knows_done(const User *user, uint32_t warp, Claim claim, bool writes,
                            const ExecRegion *region)
{
    FOR_EACH_LANE (lane, user->lanes)
        if (tasks_is_done(user->async, claim, writes, region, warp * SIM_WARP_LANES + lane))
            return true;
    return false;
}

__attribute__((noinline)) static void judge_claim(User *user, Claim claim, bool writes, Spot spot)
{
    const Task *task = tasks_find(user->async, claim);
    if (!task || task == user->side.task || (writes && task->updates && user->updates))
        return;
    user->has_own_copy |=
        task->queue == EXEC_QUEUE_COPIES &&
        stamp_thread(task->start) + claim % SIM_WARP_LANES == stamp_thread(user->side.stamp);
    FOR_EACH_LANE (warp, user->warps) {
        if (warp_knows_done(user, first_warp(user) + warp, claim, writes, spot.region))
            continue;
        Side side = user->side;
        side.stamp = stamp_along(side.stamp, warp * SIM_WARP_LANES);
        if (task->has_mbarrier && !side.writes)
            mbarriers_blame_wait(user->async, task, side.stamp);
        async_report_unfinished(user->async, side, claim, writes, spot);
        return;
    }
}

static inline void check_claim(User *user, Claim claim, bool writes, Spot spot)
{
    Claim *memo = &user->claims[claim / SIM_WARP_LANES % MEMOS];
    if (claim == 0 || *memo == claim)
        return;
    *memo = claim;
    judge_claim(user, claim, writes, spot);
}

// A span is the part of an access that lies in one page.
typedef struct {
    const ExecRegion *region;
    uint64_t start; // of the page
    uint32_t begin, end;
} Span;

static Span span_at(const ExecRegion *region, uint64_t offset, uint64_t end)
{
    const uint64_t start = offset - offset % CLAIM_PAGE_BYTES;
    return (Span){region, start, (uint32_t)(offset - start),
                  (uint32_t)MIN(end - start, CLAIM_PAGE_BYTES)};
}

static inline void check_claims(User *user, const ClaimPage *page, Span span)
{
    for (uint32_t at = span.begin; page->writers && at < span.end; at += CLAIM_WORD_BYTES)
        check_claim(user, page->writers[at / CLAIM_WORD_BYTES], true,
                    (Spot){span.region, span.start + at});
    for (size_t i = 0; user->side.writes && i < CLAIM_READERS; i++)
        for (uint32_t at = span.begin; page->readers[i] && at < span.end; at += EXEC_CHUNK_BYTES)
            check_claim(user, page->readers[i][at / EXEC_CHUNK_BYTES], false,
                        (Spot){span.region, span.start + at});
}

// Sets the entries that a span has any part of.
static void fill(uint64_t *plane, uint32_t unit, Span span, uint64_t value)
{
    for (uint32_t i = span.begin / unit; i * unit < span.end; i++)
        plane[i] = value;
}

void claims_check_access(Async *async, const ExecAccess *access)
{
    const bool writes = access->kind != EXEC_LOAD;
    const bool keeps_stores =
        writes && (async->watch->launch->kernel->uses &
                   (PTX_USES_BULK | (access->space == PTX_SPACE_SHARED ? PTX_USES_WGMMA : 0)));
    const bool is_copy = writes && access->is_asynchronous;
    if (access->space == PTX_SPACE_GLOBAL && !keeps_stores && !async->global_pages)
        return;
    const Claim copy =
        is_copy ? tasks_add(async, &access->by, EXEC_QUEUE_COPIES)->number * SIM_WARP_LANES : 0;
    const Stamp first = order_stamp(async->order, &access->by);
    User user = {
        .async = async, .side.writes = writes, .updates = access->kind == EXEC_ATOMIC, .warps = 1};
    const Knowledge *known =
        handover_known(async->order, thread_of(&access->by, lowest_lane(access->by.lanes)));
    FOR_EACH_LANE (lane, access->by.lanes) {
        const uint64_t offset = access->offsets[lane];
        const Span span = span_at(access->regions[lane], offset, offset + access->size);
        ClaimPage *page = keeps_stores || is_copy ? pages_make(async, span.region, offset)
                                                  : pages_find(async, span.region, offset);
        if (!page)
            continue;
        // Lanes may know different things, and at first only one knows of a wait for a cp.async.
        if (known != handover_known(async->order, thread_of(&access->by, lane)) ||
            user.has_own_copy)
            memset(user.claims, 0, sizeof user.claims);
        known = handover_known(async->order, thread_of(&access->by, lane));
        user.side.stamp = stamp_along(first, lane);
        user.has_own_copy = false;
        user.lanes = 1U << lane;
        check_claims(&user, page, span);
        if (is_copy)
            fill(pages_plane(async, &page->writers, CLAIM_PAGE_WORDS), CLAIM_WORD_BYTES, span,
                 copy + lane);
        if (keeps_stores)
            fill(pages_plane(async, &page->stores, CLAIM_PAGE_CHUNKS), EXEC_CHUNK_BYTES, span,
                 user.side.stamp);
    }
}

static bool warp_knows_of(const User *user, uint32_t warp, Stamp store)
{
    const Order *order = user->async->order;
    FOR_EACH_LANE (lane, user->lanes)
        if (order_precedes(order, store, warp * SIM_WARP_LANES + lane, false))
            return true;
    return false;
}

// A cp.async writes at any time until its wait, so the fence has to come after that.
static Stamp moment_of(const Async *async, const ClaimPage *page, uint32_t at,
                       const ExecRegion *region)
{
    const Stamp store = page->stores[at / EXEC_CHUNK_BYTES];
    const Claim claim = page->writers ? page->writers[at / CLAIM_WORD_BYTES] : 0;
    const Task *copy = tasks_find(async, claim);
    if (!copy || copy->queue != EXEC_QUEUE_COPIES ||
        store != stamp_along(copy->start, claim % SIM_WARP_LANES))
        return store;
    const Progress progress =
        tasks_progress(async, claim, async_block(async, exec_block_of(region)));
    return progress.wait && !progress.is_attached ? progress.wait : store;
}

static void check_store(User *user, const ClaimPage *page, Span span, uint32_t at)
{
    Async *async = user->async;
    const Stamp store = page->stores[at / EXEC_CHUNK_BYTES];
    // A store's lanes are taken as one, unless a lane among them starts the task.
    const bool is_by_own_warp = user->lanes != UINT32_MAX &&
                                in_one_warp(stamp_thread(store), stamp_thread(user->side.stamp));
    const Stamp request = is_by_own_warp ? store : store - stamp_thread(store) % SIM_WARP_LANES;
    Stamp *memo = &user->stores[stamp_thread(store) / SIM_WARP_LANES % MEMOS];
    if (store == 0 || *memo == request)
        return;
    *memo = request;
    const Spot spot = {span.region, span.start + at};
    const Stamp moment = moment_of(async, page, at, span.region);
    FOR_EACH_LANE (index, user->warps) {
        const uint32_t warp = first_warp(user) + index;
        Side side = user->side;
        side.stamp = stamp_along(side.stamp, index * SIM_WARP_LANES);
        if (!warp_knows_of(user, warp, store))
            async_report_overtaking(async, side, (Side){store, true, NULL}, spot);
        else if (!proxy_is_fenced(async, moment, span.region->space, warp, user->lanes))
            async_report_unfenced(async, side, store, spot);
    }
}

static size_t reader_slot(const Task *task)
{
    const uint32_t warpgroup = stamp_thread(task->start) / (EXEC_WARPGROUP_WARPS * SIM_WARP_LANES);
    return task->queue == EXEC_QUEUE_PRODUCTS ? 1 + warpgroup % (CLAIM_READERS - 1) : 0;
}

static void take_span(User *user, Span span, bool needs_fence)
{
    Async *async = user->async;
    const Task *task = user->side.task;
    const bool is_kept = user->side.writes || span.region->space == PTX_SPACE_SHARED;
    ClaimPage *page = is_kept ? pages_make(async, span.region, span.start)
                              : pages_find(async, span.region, span.start);
    if (!page)
        return;
    check_claims(user, page, span);
    for (uint32_t at = span.begin; needs_fence && page->stores && at < span.end;
         at += EXEC_CHUNK_BYTES)
        check_store(user, page, span, at);
    const Claim claim = task->number * SIM_WARP_LANES;
    if (user->side.writes)
        fill(pages_plane(async, &page->writers, CLAIM_PAGE_WORDS), CLAIM_WORD_BYTES, span, claim);
    else if (is_kept)
        fill(pages_plane(async, &page->readers[reader_slot(task)], CLAIM_PAGE_CHUNKS),
             EXEC_CHUNK_BYTES, span, claim);
    if (user->side.writes && needs_fence && page->stores)
        fill(page->stores, EXEC_CHUNK_BYTES, span, 0);
}

static void check_earlier_accesses(const User *user, const ExecPiece *piece)
{
    const Rival rival = rivals_make_way(user->async->order, piece, stamp_thread(user->side.stamp));
    if (!rival.stamp)
        return;
    if (!role_writes(rival.role))
        mbarriers_blame_wait(user->async, user->side.task, rival.stamp);
    async_report_overtaking(user->async, user->side,
                            (Side){rival.stamp, role_writes(rival.role), NULL},
                            (Spot){piece->region, rival.offset});
}

static void take_pieces(Async *async, const ExecTask *event, const Task *task, bool writes)
{
    const ExecPieces pieces = writes ? event->destinations : event->sources;
    User user = {0};
    for (const ExecPiece *piece = pieces.of; piece < pieces.of + pieces.count; piece++) {
        const uint32_t warps = MAX(piece->warps, 1U);
        if (warps != user.warps)
            user = (User){.async = async,
                          .side = {task->start, writes, task},
                          .updates = writes && task->updates,
                          .warps = warps,
                          .lanes = event->by.lanes};
        if (writes && piece->region->space == PTX_SPACE_SHARED)
            check_earlier_accesses(&user, piece);
        const uint64_t end = piece->offset + piece->size;
        for (uint64_t at = piece->offset; at < end; at += CLAIM_PAGE_BYTES - at % CLAIM_PAGE_BYTES)
            take_span(&user, span_at(piece->region, at, end), event->needs_proxy_fence);
    }
}

void claims_check_task(Async *async, const ExecTask *event, const Task *task)
{
    take_pieces(async, event, task, false);
    take_pieces(async, event, task, true);
}
