// Lays out a launch's shared arrays, and leads from one block's addresses to another's.
#include "sim/exec/state/shared.h"

#include "sim/ptx/names.h"

// The widest swizzle repeats after this many bytes. A smaller array than a tile is never an
// operand.
enum { PLACE_ALIGNMENT = 1024, TILE_BYTES = PTX_TILE_LINES * EXEC_CHUNK_BYTES };

// The dynamic memory is at the bottom, and the others go down from the top.
static uint32_t *find_places(const PtxKernel *kernel)
{
    uint32_t *const places = g_new0(uint32_t, PTX_SHARED_SLOTS);
    const GPtrArray *const arrays = kernel->function->shared_arrays;
    uint64_t top = EXEC_DESCRIPTOR_REACH;
    for (guint i = 0; i < arrays->len; i++) {
        const PtxVariable *const array = g_ptr_array_index(arrays, i);
        if (array->size < TILE_BYTES || array->size > top)
            continue;
        top = (top - array->size) / PLACE_ALIGNMENT * PLACE_ALIGNMENT;
        places[array->shared_slot] = (uint32_t)top;
    }
    return places;
}

bool exec_place_shared_arrays(ExecDevice *device, const PtxKernel *kernel)
{
    if (!(kernel->uses & PTX_USES_WGMMA))
        return false;
    g_autofree uint32_t *before = device->shared_places;
    device->shared_places = find_places(kernel);
    return !before || memcmp(before, device->shared_places, PTX_SHARED_SLOTS * sizeof *before) != 0;
}

static void plan_region(ExecRun *run, GArray *regions, uint32_t slot, ExecRegion region)
{
    region.space = PTX_SPACE_SHARED;
    region.base = ptx_shared_slot_address(slot) + exec_shared_place(run->device, slot);
    region.room = run->room;
    g_array_append_val(regions, region);
    run->shared_slots[slot].index = (uint16_t)regions->len;
}

bool exec_has_slots_for_cluster(const ExecLaunch *launch)
{
    const uint64_t arrays = launch->kernel->function->shared_arrays->len + 1;
    return !exec_has_neighbours(launch) ||
           arrays * (exec_cluster_size(launch) + 1) < PTX_SHARED_SLOTS;
}

static void plan_neighbours(ExecRun *run, uint32_t arrays)
{
    const uint32_t count = arrays * exec_cluster_size(run->launch);
    run->neighbour_slots = g_new(uint16_t, count);
    uint16_t slot = PTX_SHARED_SLOTS - 1;
    for (uint32_t i = 0; i < count; i++) {
        while (run->shared_slots[slot].index != 0)
            slot--;
        run->shared_slots[slot] =
            (ExecSharedSlot){(uint16_t)(i % arrays + 1), (uint16_t)(i / arrays + 1)};
        run->neighbour_slots[i] = slot;
    }
}

GArray *exec_plan_shared_memory(ExecRun *run)
{
    const ExecLaunch *const launch = run->launch;
    const PtxFunction *const function = launch->kernel->function;
    GArray *const regions = g_array_new(FALSE, FALSE, sizeof(ExecRegion));
    for (guint i = 0; i < function->shared_arrays->len; i++) {
        const PtxVariable *const array = g_ptr_array_index(function->shared_arrays, i);
        plan_region(run, regions, array->shared_slot,
                    (ExecRegion){.kind = EXEC_REGION_VARIABLE,
                                 .name = ptx_variable_source_name(array->symbol.name),
                                 .size = array->size});
    }
    if (function->dynamic_shared_name || launch->dynamic_shared_bytes > 0)
        plan_region(run, regions, PTX_DYNAMIC_SHARED_SLOT,
                    (ExecRegion){.kind = EXEC_REGION_DYNAMIC_SHARED,
                                 .name = function->dynamic_shared_name,
                                 .size = launch->dynamic_shared_bytes});
    if (exec_has_neighbours(launch))
        plan_neighbours(run, regions->len);
    return regions;
}

ExecRegion *exec_neighbours_array(const ExecRun *run, ExecSharedSlot slot)
{
    const PtxInstruction *const instruction = run->instruction;
    ExecBlockState *const block = run->cluster->blocks[slot.rank - 1];
    const bool reaches = instruction->space == PTX_SPACE_GENERIC ||
                         (instruction->flags & PTX_FLAG_CLUSTER) || block == run->block;
    return reaches ? &block->seen.shared[slot.index - 1] : NULL;
}

static ExecSharedSlot slot_at(const ExecRun *run, uint64_t address)
{
    return run->shared_slots[(uint32_t)address >> PTX_SHARED_SLOT_BITS];
}

uint32_t exec_rank_at(const ExecRun *run, uint64_t address)
{
    const ExecSharedSlot slot = slot_at(run, address);
    return slot.rank ? slot.rank - 1U : run->block->seen.rank;
}

uint64_t exec_address_in_rank(const ExecRun *run, uint64_t address, uint64_t rank)
{
    const ExecBlock *const own = &run->block->seen;
    const uint32_t index = slot_at(run, address).index;
    if (index == 0 || rank >= run->cluster->size)
        return exec_move_to_slot(address, 0);
    return exec_move_to_slot(
        address, rank == own->rank ? own->shared[index - 1].base >> PTX_SHARED_SLOT_BITS
                                   : run->neighbour_slots[rank * own->shared_count + index - 1]);
}

uint64_t exec_address_of_descriptor(const ExecRun *run, uint32_t low_bits)
{
    const ExecBlock *const block = &run->block->seen;
    uint64_t nearest = EXEC_DESCRIPTOR_REACH;
    uint64_t address = low_bits;
    for (const ExecRegion *array = block->shared; array < block->shared + block->shared_count;
         array++) {
        const uint64_t offset = (low_bits - array->base) % EXEC_DESCRIPTOR_REACH;
        if (array->size >= TILE_BYTES && offset < nearest) {
            nearest = offset;
            address = array->base + offset;
        }
    }
    return address;
}
