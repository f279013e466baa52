// The functions that the driver supplies to device code: printf, assert, malloc and free.
#include "sim/exec/ops/builtin.h"

#include "sim/exec/ops/print.h"
#include "sim/exec/state/undefined.h"

#include <string.h>

enum { MOST_ARGUMENTS = 5, HEAP_OVERHEAD_BYTES = 64 };

static void fail_assertion(ExecRun *run, const uint64_t *arguments)
{
    g_autofree char *condition = exec_read_string(run, arguments[0]);
    g_autofree char *file = exec_read_string(run, arguments[1]);
    g_autofree char *function = exec_read_string(run, arguments[3]);
    const uint32_t *const block = run->block->seen.index;
    uint32_t thread[3];
    exec_thread_index(run->launch->block, LANES * run->warp->index + lowest_lane(run->lanes),
                      thread);
    exec_stop(run, exec_threads(run, run->lanes), EXEC_ASSERTION_FAILED,
              "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.", file,
              (uint32_t)arguments[2], function, block[0], block[1], block[2], thread[0], thread[1],
              thread[2], condition);
}

static uint64_t allocate(ExecRun *run, uint64_t size)
{
    ExecDevice *const device = run->device;
    const uint64_t limit =
        run->launch->heap_bytes ? run->launch->heap_bytes : EXEC_DEFAULT_HEAP_BYTES;
    if (size == 0 || size > limit || device->heap_bytes + size + HEAP_OVERHEAD_BYTES > limit)
        return 0;
    ExecRegion *const region = exec_memory_allocate(device->memory, NULL, size);
    exec_check_room(run);
    if (!region)
        return 0;
    region->kind = EXEC_REGION_HEAP;
    device->heap_bytes += size + HEAP_OVERHEAD_BYTES;
    return region->base;
}

static void release(ExecRun *run, uint64_t address)
{
    ExecRegion *const region = exec_memory_find(run->device->memory, address);
    if (region && region->kind == EXEC_REGION_HEAP && region->base == address) {
        run->device->heap_bytes -= region->size + HEAP_OVERHEAD_BYTES;
        exec_memory_free(run->device->memory, region);
        exec_forget_regions(run);
    } else if (address != 0) {
        exec_stop(run, exec_threads(run, run->lanes), EXEC_BAD_CALL,
                  "free() of a pointer that malloc() did not give, or that is already freed");
    }
}

static uint64_t call_in_lane(ExecRun *run, PtxBuiltin builtin, const uint64_t *arguments)
{
    switch (builtin) {
    case PTX_BUILTIN_VPRINTF:
        return (uint64_t)exec_print(run, arguments[0], arguments[1]);
    case PTX_BUILTIN_MALLOC:
        return allocate(run, arguments[0]);
    case PTX_BUILTIN_FREE:
        release(run, arguments[0]);
        return 0;
    default:
        fail_assertion(run, arguments);
        return 0;
    }
}

void exec_builtin(ExecRun *run, PtxBuiltin builtin, const PtxCall *call)
{
    enum { COST_OF_A_CALL = 64 << 10 };
    ExecFrame *const frame = run->frame;
    const GArray *const places = frame->context->code->body->arguments;
    const uint32_t lanes = run->lanes;
    FOR_EACH_LANE (lane, lanes) {
        if (exec_has_stopped(run))
            break;
        run->lanes = 1U << lane;
        uint8_t *const bytes = frame->stack + exec_parameters_index(frame, lane);
        uint8_t *const states = frame->stack_states + exec_parameters_index(frame, lane);
        uint64_t arguments[MOST_ARGUMENTS + 1] = {0};
        for (uint32_t i = call->has_result; i < MIN(call->argument_count, MOST_ARGUMENTS); i++) {
            const PtxParameter place =
                g_array_index(places, PtxParameter, call->first_argument + i);
            memcpy(&arguments[i], bytes + place.offset, MIN(place.size, sizeof(uint64_t)));
        }
        const uint64_t result = call_in_lane(run, builtin, arguments + call->has_result);
        if (call->has_result) {
            const PtxParameter place = g_array_index(places, PtxParameter, call->first_argument);
            memcpy(bytes + place.offset, &result, MIN(place.size, sizeof result));
            memset(states + place.offset, EXEC_BYTE_DEFINED, place.size);
        }
        exec_charge_bytes(run, COST_OF_A_CALL);
    }
    run->lanes = lanes;
}
