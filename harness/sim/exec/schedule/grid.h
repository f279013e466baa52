// The clusters of a launch that one thread of the host has under way.
#pragma once

#include "sim/exec/state/run.h"

typedef struct {
    ExecRun run;
    ExecContext *kernel;
    uint32_t thread_count;
    GArray *shared;      // of ExecRegion: a model of each block's, with no memory
    GPtrArray *clusters; // owns them
    GPtrArray *spare;
} ExecGrid;

// Borrows all that it is given.
ExecGrid *exec_grid_create(ExecDevice *device, const ExecLaunch *launch, ExecContext *kernel,
                           const ExecObserver *observers, Room *room);
void exec_grid_destroy(ExecGrid *grid);

// How many clusters are to run. Their places count from 0 to there.
uint64_t exec_cluster_count(const ExecLaunch *launch);

// Fills in the number and the index of a block that has its rank, in the cluster at a place.
void exec_locate_block(const ExecLaunch *launch, uint64_t place, ExecBlock *block);

ExecCluster *exec_cluster_begin(ExecGrid *grid, uint64_t place);
void exec_cluster_end(ExecGrid *grid, ExecCluster *cluster);

// Runs a cluster until it ends, or does nothing but wait for another.
void exec_cluster_run(ExecGrid *grid, ExecCluster *cluster);

static inline bool exec_cluster_is_live(const ExecCluster *cluster)
{
    uint32_t threads = 0;
    for (uint32_t rank = 0; rank < cluster->size; rank++)
        threads += cluster->blocks[rank]->live_threads;
    return threads > 0;
}
