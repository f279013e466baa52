// Which accesses of a launch come before which, whatever order the interpreter ran them in.
//
// One clock ticks at each synchronisation, and whenever another block gets its turn. So a time
// tells the block, and an access comes before a thread if the thread knows of a later time at which
// the accessor synchronised: by a barrier, a __syncwarp, or a release that it acquired.
#pragma once

#include "sim/check/knowledge.h"
#include "sim/exec/observer.h"

#include <glib.h>

// One access: 31 bits of time, 22 of site, a mark and 10 of thread number. 0 is no access.
typedef uint64_t Stamp;
enum { STAMP_MARK = 1 << 10, STAMP_SITE_SHIFT = 11, STAMP_TIME_SHIFT = 33 };

static inline Stamp stamp_make(uint32_t time, ExecSite site, uint32_t thread)
{
    return (Stamp)time << STAMP_TIME_SHIFT | (Stamp)site << STAMP_SITE_SHIFT | thread;
}

static inline uint32_t stamp_time(Stamp stamp)
{
    return (uint32_t)(stamp >> STAMP_TIME_SHIFT);
}

static inline ExecSite stamp_site(Stamp stamp)
{
    return (ExecSite)(stamp >> STAMP_SITE_SHIFT) % EXEC_MAX_SITES;
}

static inline uint32_t stamp_thread(Stamp stamp)
{
    return (uint32_t)stamp % STAMP_MARK;
}

enum { ORDER_BARRIER_IDS = 16 };

typedef struct {
    uint32_t synced_at; // the last __syncwarp of all its lanes
    // After one of only some lanes: [a][b] is the time up to which lane a knows of lane b.
    uint32_t (*seen)[SIM_WARP_LANES];
} WarpOrder;

typedef struct ThreadOrder ThreadOrder;

typedef struct {
    uint64_t number;
    uint32_t thread_count;
    uint32_t began_at;
    uint32_t resumed_at; // no other block has run since
    uint32_t barrier_at;
    bool has_lane_order; // some warp has `seen`, or there are `threads`
    WarpOrder warps[EXEC_MAX_WARPS];
    ThreadOrder *threads;                  // NULL until one of them releases or acquires
    Knowledge *arrived[ORDER_BARRIER_IDS]; // at barriers of part of the block
} BlockOrder;

typedef struct {
    uint32_t now;
    BlockOrder *running;
    bool has_fences;
    GArray *turns; // when each block's turns began
    Room *room;
} Order;

// What the writers of one word of memory have released.
typedef struct {
    Knowledge *to_device;
    Knowledge *to_block;
    uint64_t block;
} Released;

void released_destroy(void *released);

void order_init(Order *order, Room *room);
void order_clear(Order *order);
// Whether a launch has synchronised more often than a Stamp can tell.
bool order_is_exhausted(const Order *order);

// Follows the blocks, barriers, exchanges and fences of a launch.
ExecObserver order_observer(Order *order);
// Makes this the running block. The queries below are about its threads.
BlockOrder *order_enter(Order *order, const ExecBlock *block);

// For one thread's volatile or atomic access to a word.
bool order_has_fenced(const Order *order, uint32_t thread);
void order_acquire(Order *order, uint32_t thread, const ExecAccess *access, const Released *word);
void order_release(Order *order, uint32_t thread, const ExecAccess *access, Released *word);

uint64_t order_block_at(const Order *order, uint32_t time);
bool order_lanes_know(const Order *order, Stamp earlier, uint32_t thread, bool is_strong);

static inline bool order_in_running_block(const Order *order, Stamp stamp)
{
    const BlockOrder *block = order->running;
    const uint32_t time = stamp_time(stamp);
    return time >= block->resumed_at ||
           (time >= block->began_at && order_block_at(order, time) == block->number);
}

// Whether an access comes before what `thread` does now. A strong access is volatile or atomic.
static inline bool order_precedes(const Order *order, Stamp earlier, uint32_t thread,
                                  bool is_strong)
{
    const BlockOrder *block = order->running;
    if (order_in_running_block(order, earlier)) {
        const uint32_t time = stamp_time(earlier);
        const uint32_t other = stamp_thread(earlier);
        if (time < block->barrier_at || other == thread)
            return true;
        if ((other ^ thread) < SIM_WARP_LANES &&
            time < block->warps[thread / SIM_WARP_LANES].synced_at)
            return true;
    }
    return block->has_lane_order && order_lanes_know(order, earlier, thread, is_strong);
}
