// Begins, runs and ends blocks, and uses their memory again for later ones.
#include "sim/exec/schedule/grid.h"

#include "sim/exec/ops/barrier.h"
#include "sim/exec/schedule/warp.h"
#include "sim/ptx/names.h"

#include <stdlib.h>
#include <string.h>

// A block whose warps keep yielding gives way after this many rounds, even if memory changes.
enum { MOST_ROUNDS = 256 };

static void plan_shared_region(ExecGrid *grid, ExecRegionKind kind, const char *name, uint32_t slot,
                               uint64_t size)
{
    const ExecRegion region = {.space = PTX_SPACE_SHARED,
                               .kind = kind,
                               .name = name,
                               .base = ptx_shared_slot_address(slot),
                               .size = size,
                               .room = grid->run.room};
    g_array_append_val(grid->shared, region);
    grid->run.shared_index[slot] = (uint16_t)grid->shared->len;
}

static void clear_region(const ExecRegion *region)
{
    memset(region->bytes, 0, region->size);
    if (region->states)
        memset(region->states, EXEC_BYTE_DEFINED, region->size);
}

static void plan_shared_memory(ExecGrid *grid)
{
    const ExecLaunch *const launch = grid->run.launch;
    const PtxFunction *const function = launch->kernel->function;
    for (guint i = 0; i < function->shared_arrays->len; i++) {
        const PtxVariable *const array = g_ptr_array_index(function->shared_arrays, i);
        plan_shared_region(grid, EXEC_REGION_VARIABLE, ptx_variable_source_name(array->symbol.name),
                           array->shared_slot, array->size);
    }
    if (function->dynamic_shared_name || launch->dynamic_shared_bytes > 0)
        plan_shared_region(grid, EXEC_REGION_DYNAMIC_SHARED, function->dynamic_shared_name,
                           PTX_DYNAMIC_SHARED_SLOT, launch->dynamic_shared_bytes);
}

static ExecBlockState *create_block(ExecGrid *grid)
{
    room_take(grid->run.room, sizeof(ExecBlockState));
    ExecBlockState *const block = g_new(ExecBlockState, 1);
    block->seen = (ExecBlock){
        .slot = grid->blocks->len,
        .thread_count = grid->thread_count,
        .warp_count = (grid->thread_count + LANES - 1) / LANES,
        .shared = g_new(ExecRegion, grid->shared->len),
        .shared_count = grid->shared->len,
    };
    for (size_t i = 0; i < block->seen.shared_count; i++) {
        ExecRegion *const region = &block->seen.shared[i];
        *region = g_array_index(grid->shared, ExecRegion, i);
        room_take(region->room, 2 * region->size);
        region->bytes = g_malloc0(2 * region->size + 1);
        region->states = region->bytes + region->size;
        grid->run.frames.bytes += 2 * region->size;
    }
    g_ptr_array_add(grid->blocks, block);
    return block;
}

static void destroy_block(void *data)
{
    ExecBlockState *const block = data;
    for (size_t i = 0; i < block->seen.shared_count; i++) {
        const ExecRegion *const region = &block->seen.shared[i];
        if (region->release)
            region->release(region->owner, region->checker);
        g_free(region->bytes);
    }
    g_free(block->seen.shared);
    g_free(block);
}

uint64_t exec_block_count(const ExecLaunch *launch)
{
    return launch->chosen_blocks ? launch->chosen_count
                                 : (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
}

void exec_locate_block(const ExecLaunch *launch, uint64_t place, ExecBlock *block)
{
    const uint32_t *const sides = launch->grid;
    block->number = launch->chosen_blocks ? launch->chosen_blocks[place] : place;
    block->index[0] = (uint32_t)(block->number % sides[0]);
    block->index[1] = (uint32_t)(block->number / sides[0] % sides[1]);
    block->index[2] = (uint32_t)(block->number / sides[0] / sides[1]);
}

ExecBlockState *exec_block_begin(ExecGrid *grid, uint64_t place)
{
    ExecBlockState *const block = grid->spare->len > 0
                                      ? g_ptr_array_remove_index(grid->spare, grid->spare->len - 1)
                                      : create_block(grid);
    ExecBlock *const seen = &block->seen;
    exec_locate_block(grid->run.launch, place, seen);
    block->live_threads = seen->thread_count;
    block->barriers_in_use = block->pauses = 0;
    block->must_pause = false;
    for (uint32_t i = 0; i < seen->warp_count; i++) {
        const uint32_t threads = MIN(seen->thread_count - LANES * i, LANES);
        seen->live_lanes[i] = UINT32_MAX >> (LANES - threads);
        exec_warp_reset(&block->warps[i], i);
    }
    for (size_t i = 0; i < seen->shared_count; i++) {
        // Which block used the bytes last depends on the host's cores, so they may not show.
        if (grid->run.is_unchecked)
            memset(seen->shared[i].bytes, EXEC_UNSET_FILLING, seen->shared[i].size);
        else
            memset(seen->shared[i].states, EXEC_BYTE_UNSET, seen->shared[i].size);
        if (g_strcmp0(seen->shared[i].name, PTX_RESERVED_SHARED) == 0)
            clear_region(&seen->shared[i]);
        exec_charge_bytes(&grid->run, seen->shared[i].size);
    }
    EXEC_ANNOUNCE(&grid->run, block_begin, seen);
    return block;
}

void exec_block_end(ExecGrid *grid, ExecBlockState *block)
{
    for (uint32_t i = 0; i < block->seen.warp_count; i++) {
        const ExecWarp *const warp = &block->warps[i];
        for (uint32_t path = 0; path < warp->path_count; path++)
            exec_frame_unwind(warp->paths[path].frame, warp->paths[path].lanes);
    }
    EXEC_ANNOUNCE(&grid->run, block_end, &block->seen);
    g_ptr_array_add(grid->spare, block);
    grid->run.outcome.blocks_done += block->live_threads == 0;
}

void exec_block_run(ExecGrid *grid, ExecBlockState *block)
{
    ExecRun *const run = &grid->run;
    run->block = block;
    exec_check_room(run);
    for (uint32_t spinning_rounds = 0; block->live_threads > 0;) {
        const uint64_t before = run->outcome.warp_instructions;
        run->has_advanced = false;
        const bool has_yielded = exec_run_warps(run, grid->kernel);
        if (exec_has_stopped(run))
            return;
        if (block->must_pause) {
            block->must_pause = false;
            block->pauses++;
            return;
        }
        if (has_yielded && (!run->has_advanced || ++spinning_rounds == MOST_ROUNDS))
            return;
        if (!has_yielded && run->outcome.warp_instructions == before) {
            exec_report_deadlock(run);
            return;
        }
    }
}

static void list_thread_indices(ExecGrid *grid)
{
    const uint32_t warps = (grid->thread_count + LANES - 1) / LANES;
    grid->run.thread_indices = g_malloc_n(warps, sizeof *grid->run.thread_indices);
    for (uint32_t thread = 0; thread < warps * LANES; thread++) {
        uint32_t index[3];
        exec_thread_index(grid->run.launch->block, thread, index);
        for (size_t axis = 0; axis < 3; axis++)
            grid->run.thread_indices[thread / LANES][axis][thread % LANES] = index[axis];
    }
}

static ExecObserver *list_access_observers(const ExecObserver *observers)
{
    GArray *const list = g_array_new(TRUE, FALSE, sizeof(ExecObserver));
    for (const ExecObserver *each = observers; each->context; each++)
        if (each->access)
            g_array_append_vals(list, each, 1);
    return (ExecObserver *)g_array_free(list, FALSE);
}

ExecGrid *exec_grid_create(ExecDevice *device, const ExecLaunch *launch, ExecContext *kernel,
                           const ExecObserver *observers, Room *room)
{
    ExecGrid *const grid = exec_aligned_create(sizeof *grid);
    grid->kernel = kernel;
    grid->thread_count = launch->block[0] * launch->block[1] * launch->block[2];
    g_assert(grid->thread_count >= 1 && grid->thread_count <= LANES * EXEC_MAX_WARPS);
    grid->shared = g_array_new(FALSE, FALSE, sizeof(ExecRegion));
    grid->blocks = g_ptr_array_new_with_free_func(destroy_block);
    grid->spare = g_ptr_array_new();

    ExecRun *const run = &grid->run;
    run->device = device;
    run->launch = launch;
    run->is_unchecked = launch->is_unchecked;
    run->observers = observers;
    run->access_observers = list_access_observers(observers);
    run->room = room;
    run->budget = launch->budget;
    run->frames = exec_frames_create(room, launch->is_unchecked);
    const uint32_t parameter_bytes = launch->kernel->parameter_bytes;
    run->parameter_states =
        memset(g_malloc(parameter_bytes + 1), EXEC_BYTE_DEFINED, parameter_bytes);
    memset(&run->defined_states, EXEC_BYTE_DEFINED, sizeof run->defined_states);
    // A simple step sets only its own sources.
    for (size_t i = 0; i < PTX_MAX_SOURCES; i++)
        run->sources.of[i] = kernel->code->constants[kernel->code->body->constants->len - 1].of;
    plan_shared_memory(grid);
    list_thread_indices(grid);
    return grid;
}

void exec_grid_destroy(ExecGrid *grid)
{
    exec_frames_free(&grid->run.frames);
    g_ptr_array_unref(grid->spare);
    g_ptr_array_unref(grid->blocks);
    g_array_unref(grid->shared);
    g_free(grid->run.access_observers);
    g_free(grid->run.thread_indices);
    g_free(grid->run.parameter_states);
    free(grid);
}
