// A warp's lanes, held as paths: the groups of them that are at one place.
#pragma once

#include "sim/exec/state/frame.h"

typedef enum {
    EXEC_PATH_READY,
    EXEC_PATH_YIELDED, // it is spinning, so everything else goes first
    EXEC_PATH_AT_BARRIER,
    EXEC_PATH_AT_COLLECTIVE,
    EXEC_PATH_AT_ALIGNED, // for the rest of the warp, or of the warpgroup
    EXEC_PATH_WAITING,    // see waits.h
} ExecPathState;

// Lanes of a warp that are at the same place. Waiting lanes stay at the instruction that waits.
typedef struct {
    ExecFrame *frame;
    const PtxInstruction *at;
    uint32_t rank;
    uint32_t lanes;
    ExecPathState state;
    uint32_t barrier;
} ExecPath;

// The outermost loop that a warp went round as the budget ran out.
typedef struct {
    ExecSite site;
    uint64_t extent;
    uint64_t renewals; // of the budget, by then
    uint32_t rounds;
    uint64_t state; // a hash of an earlier round's variables
    bool repeats;
} ExecLoop;

// A warp's groups of wgmma. They are numbered from 1.
typedef struct {
    uint32_t started; // the latest that has a product
    uint32_t committed;
    uint32_t waited;
    bool has_fenced;
} ExecProducts;

enum { EXEC_REMEMBERED_POLLS = 16 };

typedef struct {
    uint32_t index;
    bool has_started;
    uint32_t path_count;
    ExecPath paths[LANES];
    // To tell a loop that waits for another thread from one that works.
    bool has_polled; // until then, `polls` holds anything
    uint64_t polls[EXEC_REMEMBERED_POLLS];
    uint32_t repeated_polls;
    uint32_t turns_since_poll; // 0 if there has been none
    ExecLoop loop;
    ExecProducts products;
    uint32_t registers; // from setmaxnreg, or 0
    // Lanes that have arrived in this phase of the cluster's barrier, and that have yet to wait.
    uint32_t cluster_arrived;
    uint32_t cluster_owing;
} ExecWarp;

static inline void exec_warp_reset(ExecWarp *warp, uint32_t index)
{
    warp->index = index;
    warp->has_started = warp->has_polled = false;
    warp->path_count = warp->repeated_polls = warp->turns_since_poll = 0;
    warp->loop.site = EXEC_NO_SITE;
    warp->products = (ExecProducts){0};
    warp->registers = warp->cluster_arrived = warp->cluster_owing = 0;
}

static inline uint32_t exec_lanes_in_state(const ExecWarp *warp, ExecPathState state)
{
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < warp->path_count; i++)
        lanes |= warp->paths[i].state == state ? warp->paths[i].lanes : 0;
    return lanes;
}

// Adds lanes to a warp's paths. They join any that are at the same place.
static inline void exec_warp_add_path(ExecWarp *warp, ExecPath path)
{
    for (uint32_t i = 0; i < warp->path_count; i++) {
        ExecPath *const other = &warp->paths[i];
        if (other->at == path.at && other->frame == path.frame && other->state == path.state &&
            other->barrier == path.barrier) {
            other->lanes |= path.lanes;
            other->rank = MAX(other->rank, path.rank);
            return;
        }
    }
    warp->paths[warp->path_count++] = path;
}

static inline ExecPath exec_warp_take_path(ExecWarp *warp, uint32_t index)
{
    // By fields, as it was written: a wider read would wait for those writes to reach the cache.
    const ExecPath *const from = &warp->paths[index];
    const ExecPath path = {from->frame, from->at,    from->rank,
                           from->lanes, from->state, from->barrier};
    if (index != --warp->path_count)
        warp->paths[index] = warp->paths[warp->path_count];
    return path;
}

// Makes lanes ready at the instruction after this one.
static inline void exec_warp_go_on(ExecWarp *warp, ExecFrame *frame, const PtxInstruction *done,
                                   uint32_t lanes)
{
    if (lanes != 0)
        exec_warp_add_path(warp,
                           (ExecPath){frame, done + 1, done->next_rank, lanes, EXEC_PATH_READY, 0});
}
