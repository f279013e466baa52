// The blocks of a launch that one thread of the host has under way.
#pragma once

#include "sim/exec/state/run.h"

typedef struct {
    ExecRun run;
    ExecContext *kernel;
    uint32_t thread_count;
    GArray *shared;    // of ExecRegion: a model of each block's, with no memory
    GPtrArray *blocks; // owns them
    GPtrArray *spare;
} ExecGrid;

// Borrows all that it is given.
ExecGrid *exec_grid_create(ExecDevice *device, const ExecLaunch *launch, ExecContext *kernel,
                           const ExecObserver *observers, Room *room);
void exec_grid_destroy(ExecGrid *grid);

// How many blocks are to run. Their places count from 0 to there.
uint64_t exec_block_count(const ExecLaunch *launch);

// Fills in the number and the index of the block at a place.
void exec_locate_block(const ExecLaunch *launch, uint64_t place, ExecBlock *block);

ExecBlockState *exec_block_begin(ExecGrid *grid, uint64_t place);
void exec_block_end(ExecGrid *grid, ExecBlockState *block);

// Runs a block until it ends, or does nothing but wait for another block.
void exec_block_run(ExecGrid *grid, ExecBlockState *block);
