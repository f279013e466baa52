// What shared addresses mean in one launch.
//
// Each array has a slot of its own. In a cluster, slots that the kernel has no array in stand for
// the arrays of the other blocks. A wgmma descriptor keeps only an address's lowest bits, so in a
// kernel that has one, each array also has a place in its slot that no other has in theirs.
#pragma once

#include "sim/exec/state/run.h"

enum { EXEC_DESCRIPTOR_REACH = 1 << 18 };

// Returns whether any array has moved since the last launch.
bool exec_place_shared_arrays(ExecDevice *device, const PtxKernel *kernel);

static inline uint32_t exec_shared_place(const ExecDevice *device, uint32_t slot)
{
    return device->shared_places ? device->shared_places[slot] : 0;
}

// Fills in the run's slots. Returns a model of each block's ExecRegions, with no memory.
GArray *exec_plan_shared_memory(ExecRun *run);

// Whether the other blocks' arrays can all have slots.
bool exec_has_slots_for_cluster(const ExecLaunch *launch);

static inline uint64_t exec_move_to_slot(uint64_t address, uint64_t slot)
{
    return slot << PTX_SHARED_SLOT_BITS | (address & exec_low_bits(PTX_SHARED_SLOT_BITS));
}

// NULL if the running instruction cannot reach beyond its block.
ExecRegion *exec_neighbours_array(const ExecRun *run, ExecSharedSlot slot);

// The block that an address is in.
uint32_t exec_rank_at(const ExecRun *run, uint64_t address);

// The same place in another block. It is nowhere if there is no such block.
uint64_t exec_address_in_rank(const ExecRun *run, uint64_t address, uint64_t rank);

// The whole address in the running block that has these lowest bits.
uint64_t exec_address_of_descriptor(const ExecRun *run, uint32_t low_bits);

// Where the chunk at this address is kept, when rows of this many bytes are swizzled.
static inline uint64_t exec_swizzle(uint64_t address, uint32_t row_bytes)
{
    return address ^ (address >> 3 & (row_bytes - EXEC_CHUNK_BYTES));
}
