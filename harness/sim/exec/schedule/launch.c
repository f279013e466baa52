// Runs a launch: its blocks in order, and each block's warps in turn.
#include "sim/exec/ops/barrier.h"
#include "sim/exec/schedule/warp.h"
#include "sim/exec/state/site.h"
#include "sim/ptx/names.h"

#include <string.h>

enum { DEFAULT_RESIDENT_BLOCKS = 256, MOST_RESIDENT_BLOCKS = 4096 };

// A block whose warps keep yielding gives way after this many rounds, even if memory changes.
enum { MOST_ROUNDS = 256 };

// A reversed launch turns round once this many blocks wait.
enum { MOST_WAITING_IN_REVERSE = 4 };

typedef struct {
    ExecRun run;
    ExecContext *kernel;
    uint32_t thread_count;
    GArray *shared;    // of ExecRegion: a model of each block's, with no memory
    GPtrArray *blocks; // owns them
    GQueue waiting;    // blocks that have begun, and spin
    GQueue spare;
} Grid;

static void plan_shared_region(Grid *grid, ExecRegionKind kind, const char *name, uint32_t slot,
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

static void plan_shared_memory(Grid *grid)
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

static ExecBlockState *create_block(Grid *grid)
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

static ExecBlockState *begin_block(Grid *grid, uint64_t number)
{
    ExecBlockState *const block =
        grid->spare.length > 0 ? g_queue_pop_head(&grid->spare) : create_block(grid);
    ExecBlock *const seen = &block->seen;
    if (grid->run.launch->chosen_blocks)
        number = grid->run.launch->chosen_blocks[number];
    const uint32_t *const sides = grid->run.launch->grid;
    seen->number = number;
    seen->index[0] = (uint32_t)(number % sides[0]);
    seen->index[1] = (uint32_t)(number / sides[0] % sides[1]);
    seen->index[2] = (uint32_t)(number / sides[0] / sides[1]);
    block->live_threads = seen->thread_count;
    block->barriers_in_use = 0;
    for (uint32_t i = 0; i < seen->warp_count; i++) {
        const uint32_t threads = MIN(seen->thread_count - LANES * i, LANES);
        seen->live_lanes[i] = UINT32_MAX >> (LANES - threads);
        exec_warp_reset(&block->warps[i], i);
    }
    for (size_t i = 0; i < seen->shared_count; i++) {
        memset(seen->shared[i].states, EXEC_BYTE_UNSET, seen->shared[i].size);
        exec_charge_bytes(&grid->run, seen->shared[i].size);
    }
    EXEC_ANNOUNCE(&grid->run, block_begin, seen);
    return block;
}

static void end_block(Grid *grid, ExecBlockState *block)
{
    for (uint32_t i = 0; i < block->seen.warp_count; i++) {
        const ExecWarp *const warp = &block->warps[i];
        for (uint32_t path = 0; path < warp->path_count; path++)
            exec_frame_unwind(warp->paths[path].frame, warp->paths[path].lanes);
    }
    EXEC_ANNOUNCE(&grid->run, block_end, &block->seen);
    g_queue_push_head(&grid->spare, block);
    grid->run.outcome.blocks_done += block->live_threads == 0;
}

// Runs a block until it ends, or does nothing but wait for another block.
static void run_block(Grid *grid, ExecBlockState *block)
{
    ExecRun *const run = &grid->run;
    run->block = block;
    exec_check_room(run);
    for (uint32_t spinning_rounds = 0; block->live_threads > 0;) {
        const uint64_t before = run->outcome.warp_instructions;
        bool has_yielded = false;
        run->has_advanced = false;
        for (uint32_t i = 0; i < block->seen.warp_count && !exec_has_stopped(run); i++) {
            const uint32_t warp = run->launch->is_reversed ? block->seen.warp_count - 1 - i : i;
            has_yielded |= exec_warp_run(run, &block->warps[warp], grid->kernel);
        }
        if (exec_has_stopped(run))
            return;
        if (has_yielded && (!run->has_advanced || ++spinning_rounds == MOST_ROUNDS))
            return;
        if (!has_yielded && run->outcome.warp_instructions == before) {
            exec_report_deadlock(run);
            return;
        }
    }
}

static void give_turn(Grid *grid, ExecBlockState *block)
{
    run_block(grid, block);
    if (block->live_threads == 0)
        end_block(grid, block);
    else
        g_queue_push_tail(&grid->waiting, block);
}

// A block that waits goes on as soon as it can, and so runs ahead of all that it did not wait for.
// Returns how many blocks, from the first, have not begun.
static uint64_t run_from_the_last(Grid *grid, uint64_t count)
{
    while (count > 0 && grid->waiting.length < MOST_WAITING_IN_REVERSE &&
           !exec_has_stopped(&grid->run)) {
        const guint waiting = grid->waiting.length;
        give_turn(grid, begin_block(grid, --count));
        for (guint i = 0; i < waiting && !exec_has_stopped(&grid->run); i++)
            give_turn(grid, g_queue_pop_head(&grid->waiting));
    }
    return count;
}

static void run_blocks(Grid *grid)
{
    ExecRun *const run = &grid->run;
    const ExecLaunch *const launch = run->launch;
    const uint64_t all = launch->chosen_blocks
                             ? launch->chosen_count
                             : (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
    const uint64_t count = launch->is_reversed ? run_from_the_last(grid, all) : all;
    const uint32_t room = launch->max_resident_blocks
                              ? MIN(launch->max_resident_blocks, MOST_RESIDENT_BLOCKS)
                              : DEFAULT_RESIDENT_BLOCKS;
    for (uint64_t next = 0; !exec_has_stopped(run) && (next < count || grid->waiting.length > 0);) {
        const bool has_room = grid->waiting.length == 0 || grid->spare.length > 0 ||
                              (grid->waiting.length < room &&
                               run->frames.bytes < (uint64_t)EXEC_MOST_FRAME_BYTES / 4 * 3);
        ExecBlockState *const block =
            next < count && has_room ? begin_block(grid, next++) : g_queue_pop_head(&grid->waiting);
        give_turn(grid, block);
    }
    while (grid->waiting.length > 0)
        end_block(grid, g_queue_pop_head(&grid->waiting));
}

static void list_thread_indices(Grid *grid)
{
    const uint32_t warps = (grid->thread_count + LANES - 1) / LANES;
    grid->run.thread_indices = g_malloc_n(warps, sizeof *grid->run.thread_indices);
    for (uint32_t thread = 0; thread < warps * LANES; thread++) {
        uint32_t index[3];
        exec_thread_index(grid->run.launch->block, thread, index);
        for (size_t axis = 0; axis < 3; axis++)
            grid->run.thread_indices[thread / LANES][axis].of[thread % LANES] = index[axis];
    }
}

static void run_grid(Grid *grid)
{
    enum { GRID_WORKSPACE_BYTES = 8 };
    ExecRun *const run = &grid->run;
    const uint32_t parameter_bytes = run->launch->kernel->parameter_bytes;
    run->frames = (ExecFrames){.room = run->room, .contexts = g_ptr_array_new()};
    run->parameter_states =
        memset(g_malloc(parameter_bytes + 1), EXEC_BYTE_DEFINED, parameter_bytes);
    memset(run->defined_states, EXEC_BYTE_DEFINED, sizeof run->defined_states);
    if (run->launch->is_cooperative)
        run->grid_workspace =
            exec_memory_allocate(run->device->memory, "grid barrier", GRID_WORKSPACE_BYTES);
    if (run->grid_workspace && !run->launch->is_unchecked)
        memset(run->grid_workspace->states, EXEC_BYTE_DEFINED, GRID_WORKSPACE_BYTES);
    grid->shared = g_array_new(FALSE, FALSE, sizeof(ExecRegion));
    grid->blocks = g_ptr_array_new_with_free_func(destroy_block);
    plan_shared_memory(grid);
    list_thread_indices(grid);

    run_blocks(grid);
    exec_report_tallies(run);

    exec_frames_free(&run->frames);
    g_queue_clear(&grid->spare);
    g_ptr_array_unref(grid->blocks);
    g_array_unref(grid->shared);
    if (run->grid_workspace)
        exec_memory_free(run->device->memory, run->grid_workspace);
    g_free(run->thread_indices);
    g_free(run->parameter_states);
}

ExecOutcome exec_device_launch(ExecDevice *device, const ExecLaunch *launch,
                               const ExecObserver *observers)
{
    Grid grid = {
        .run = {.device = device,
                .launch = launch,
                .observers = observers,
                .room = exec_memory_room(device->memory),
                .budget = launch->budget},
        .kernel = exec_context(device, NULL, NULL, launch->kernel->function),
        .thread_count = launch->block[0] * launch->block[1] * launch->block[2],
    };
    g_assert(grid.thread_count >= 1 && grid.thread_count <= LANES * EXEC_MAX_WARPS);
    device->launches++;
    if (!grid.kernel)
        exec_stop(&grid.run, (ExecThreads){0}, EXEC_UNSUPPORTED, EXEC_PROGRAM_TOO_LARGE);
    else if (launch->kernel->static_shared_bytes > EXEC_MAX_SHARED_BYTES ||
             launch->dynamic_shared_bytes > EXEC_MAX_SHARED_BYTES)
        exec_stop(&grid.run, (ExecThreads){0}, EXEC_UNSUPPORTED,
                  "more than %d KiB of shared memory in a block", EXEC_MAX_SHARED_BYTES >> 10);
    else
        run_grid(&grid);
    device->clock += grid.run.outcome.warp_instructions;
    return grid.run.outcome;
}
