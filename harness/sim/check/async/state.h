// What the parts of this checker share. tasks.c knows what has been waited for, and claims.c which
// bytes each task uses. proxy.c, mbarriers.c and exits.c each have one more rule, and report.c
// words the races.
#pragma once

#include "sim/check/races/handover.h"
#include "sim/check/watch.h"

// A thread has passed it once it knows that so many of some phases or groups have ended.
typedef struct {
    uint64_t key;
    uint64_t count;
} Milestone;

static inline bool milestone_is_known(Milestone milestone, const Knowledge *knowledge)
{
    return milestone.key != 0 && knowledge_time(knowledge, milestone.key) >= milestone.count;
}

static inline uint64_t key_of_phases(const ExecMbarrier *barrier)
{
    return KEY_OF_COUNT | barrier->id << 1;
}

// One bulk copy or wgmma, or a warp's cp.async.
typedef struct {
    uint64_t number; // from 1
    ExecQueue queue;
    bool has_mbarrier;
    bool updates; // atomically
    Stamp start;  // for a cp.async, that of lane 0
    uint64_t block;
    Milestone has_read; // a cp.async has neither: see Trail
    Milestone has_written;
} Task;

// A task's number times 32, plus the lane of a cp.async. 0 is none.
typedef uint64_t Claim;

typedef struct ClaimPage ClaimPage;
typedef struct Trail Trail;
typedef struct Visitor Visitor;

// Of a thread's bulk copies, or a warp's wgmma.
typedef struct {
    uint64_t key; // for those that have read their sources; 2 more for those that have written
    uint32_t commits;
} Groups;

typedef struct {
    const ExecBlock *seen;
    // Each of these arrays is made on first use.
    ClaimPage **pages; // by shared array
    Trail *trails;     // by thread
    Groups *bulk_groups;
    uint32_t *cluster_arrivals; // how many phases each thread has arrived in
    Visitor *visitors;          // by thread of the cluster
    GArray *debts;
    Groups product_groups[EXEC_MAX_WARPS];
    uint32_t cluster_waits; // how many phases some thread has seen end
} AsyncBlock;

typedef struct Async {
    Watch *watch;
    Order *order;
    size_t first_finding; // earlier ones in the log belong to other launches
    GPtrArray *blocks;    // of AsyncBlock, by slot
    GArray *tasks;        // a ring of the latest
    uint64_t task_count;
    uint64_t key_count;
    ClaimPage *global_pages; // a cache, or NULL
    GArray *fences;          // a ring of the latest
    uint64_t fence_count;
    GHashTable *mbarriers; // by id
    GArray *early_uses;    // of mbarriers
    GArray *racing_reads;  // of SimLocation
} Async;

static inline AsyncBlock *async_block(const Async *async, const ExecBlock *block)
{
    return g_ptr_array_index(async->blocks, block->slot);
}

static inline uint32_t thread_of(const ExecThreads *threads, uint32_t lane)
{
    return threads->warp * SIM_WARP_LANES + lane;
}

// For the lowest of the lanes, which are running.
static inline Stamp async_stamp(const Async *async, const ExecThreads *threads)
{
    return stamp_along(order_stamp(async->order, threads), lowest_lane(threads->lanes));
}
