// Which accesses of a launch come before which, whatever order the interpreter ran them in.
//
// One clock ticks at each synchronisation or write of a flag, and whenever another block gets its
// turn. So a time tells the block, and an access comes before a thread if the thread knows of a
// later time at which the accessor synchronised: by a barrier, a __syncwarp, or a release that it
// acquired.
#pragma once

#include "sim/check/knowledge.h"
#include "sim/check/races/stamp.h"

#include <glib.h>

enum { ORDER_BARRIER_IDS = 16 };

// About the most that one thread's fence or release adds to what is known.
enum { KNOWLEDGE_STEP_BYTES = 2048 };

// A key of Knowledge is a block's number and one of these, or a thread's number, or WHO_WARPS plus
// a warp's. Or it is a word that has been observed, or a count of phases or groups that have ended.
enum { WHO_WARPS = 1024, WHO_BLOCK = 2047, WHO_COUNT };
#define KEY_OF_WORD (UINT64_C(2) << 62)
#define KEY_OF_COUNT (UINT64_C(3) << 62)

static inline uint64_t order_key(uint64_t block, uint32_t who)
{
    return block * WHO_COUNT + who;
}

typedef struct {
    uint32_t synced_at; // the last __syncwarp of all its lanes
    // After one of only some lanes: [a][b] is the time up to which lane a knows of lane b.
    uint32_t (*seen)[SIM_WARP_LANES];
} WarpOrder;

typedef enum {
    VIEW_KNOWN, // comes before all that the thread does next
    // Read from a flag, with no fence since. That orders the thread's volatile and atomic accesses,
    // which bypass the caches; plain ones must wait for a fence or a barrier.
    VIEW_OBSERVED_IN_BLOCK,
    VIEW_OBSERVED_IN_DEVICE,
    // Before a fence: the next flag that the thread writes passes it on.
    VIEW_FENCED_TO_BLOCK,
    VIEW_FENCED_TO_DEVICE,
    VIEW_COUNT,
} View;

typedef struct {
    Knowledge *views[VIEW_COUNT];
} ThreadOrder;

typedef struct {
    uint64_t number;
    uint32_t thread_count;
    uint32_t began_at;
    uint32_t resumed_at; // no other block has run since
    uint32_t barrier_at;
    uint32_t fenced_at;  // by any of its threads
    bool has_lane_order; // some warp has `seen`, or there are `threads`
    WarpOrder warps[EXEC_MAX_WARPS];
    ThreadOrder *threads;                  // NULL until one of them releases or acquires
    Knowledge *arrived[ORDER_BARRIER_IDS]; // at barriers of part of the block
} BlockOrder;

typedef struct {
    uint32_t now;
    BlockOrder *running;
    uint32_t live_blocks;
    bool has_interleaved; // a block has begun before another had ended
    bool has_fences;
    bool is_fine;  // more than whole barriers orders threads: a fence, a release or a partial mask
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
static inline bool order_is_exhausted(const Order *order)
{
    return order->now == STAMP_LAST_TIME;
}

static inline uint32_t order_tick(Order *order)
{
    order->now += !order_is_exhausted(order);
    return order->now;
}

// For lane 0 of a request that is made now.
static inline Stamp order_stamp(const Order *order, const ExecThreads *by)
{
    return stamp_make(order->now, by->site, by->warp * SIM_WARP_LANES);
}

// Follows the blocks, barriers, exchanges and fences of a launch.
ExecObserver order_observer(Order *order);
void order_begin_turn(Order *order, BlockOrder *block);

// Makes this the running block. The queries below are about its threads.
static inline BlockOrder *order_enter(Order *order, const ExecBlock *block)
{
    if (G_UNLIKELY(order->running != block->checker))
        order_begin_turn(order, block->checker);
    return block->checker;
}

// One for each View.
Knowledge **order_views(BlockOrder *block, uint32_t thread);

// Adds all that comes before what a thread does at `time`.
void order_add_past(Knowledge **knowledge, const BlockOrder *block, uint32_t thread, uint32_t time);

static inline bool order_has_fenced(const Order *order, uint32_t thread)
{
    const ThreadOrder *threads = order->running->threads;
    return threads && threads[thread].views[VIEW_FENCED_TO_BLOCK];
}

static inline bool access_acquires(const ExecAccess *access)
{
    return access->order == PTX_ORDER_ACQUIRE || access->order == PTX_ORDER_ACQUIRE_RELEASE;
}

// For one thread's volatile or atomic access to a word. A read of mere data acquires NULL.
void order_acquire(Order *order, uint32_t thread, const ExecAccess *access, const Released *word);
void order_release(Order *order, uint32_t thread, const ExecAccess *access, Released *word);

// The thread has checked a word, so the volatile and atomic writes to it so far come before what it
// does next, with no fence. `word` is any number below 2^62 that names it.
void order_observe(Order *order, uint32_t thread, uint64_t word);
bool order_has_observed(const Order *order, uint32_t thread, uint64_t word, Stamp write,
                        bool is_strong);

// Whether this knowledge includes an access by this block.
bool order_covers(const Knowledge *knowledge, uint64_t block, Stamp stamp);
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
        if (in_one_warp(other, thread) && time < block->warps[thread / SIM_WARP_LANES].synced_at)
            return true;
    }
    return block->has_lane_order && order_lanes_know(order, earlier, thread, is_strong);
}

// Where a block stood as it made an access, so that the access can be placed after the event.
typedef struct {
    uint32_t turn_at;    // when its turn began
    uint32_t settled_at; // its last barrier
} Outlook;

static inline Outlook order_outlook(const Order *order)
{
    return (Outlook){order->running->resumed_at, order->running->barrier_at};
}

// APART_NOT is no access at all, one by the same thread, or one before a barrier of the same block.
typedef enum { APART_NOT, APART_LANES, APART_WARPS, APART_BLOCKS } Distance;

// The outlook is the later access's.
static inline Distance order_distance(const Order *order, Stamp earlier, Stamp later,
                                      Outlook outlook)
{
    const uint32_t time = stamp_time(earlier);
    if (!earlier)
        return APART_NOT;
    if (time < outlook.turn_at &&
        (!order->has_interleaved ||
         order_block_at(order, time) != order_block_at(order, outlook.turn_at)))
        return APART_BLOCKS;
    if (time < outlook.settled_at || stamp_thread(earlier) == stamp_thread(later))
        return APART_NOT;
    return in_one_warp(stamp_thread(earlier), stamp_thread(later)) ? APART_LANES : APART_WARPS;
}
