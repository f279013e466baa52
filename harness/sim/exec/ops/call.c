// Calls, returns and exits. Arguments and results are copied between the frames' parameters.
#include "sim/exec/ops/call.h"

#include "sim/exec/ops/barrier.h"
#include "sim/exec/ops/builtin.h"
#include "sim/exec/state/budget.h"
#include "sim/exec/state/site.h"
#include "sim/exec/state/undefined.h"
#include "sim/ptx/names.h"

#include <string.h>

static const PtxCall *call_of(const ExecFrame *frame, const PtxInstruction *instruction)
{
    return &g_array_index(frame->context->code->body->calls, PtxCall, instruction->target);
}

static PtxParameter argument_of(const ExecFrame *frame, const PtxCall *call, uint32_t index)
{
    return g_array_index(frame->context->code->body->arguments, PtxParameter,
                         call->first_argument + index);
}

static inline void copy_sized(ExecFrame *to, size_t to_offset, const ExecFrame *from,
                              size_t from_offset, uint32_t lanes, size_t size)
{
    const size_t to_stride = to->context->code->stack_bytes;
    const size_t from_stride = from->context->code->stack_bytes;
    to_offset += exec_parameters_index(to, 0);
    from_offset += exec_parameters_index(from, 0);
    uint8_t *const to_bytes = to->stack + to_offset;
    uint8_t *const to_states = to->stack_states + to_offset;
    const uint8_t *const from_bytes = from->stack + from_offset;
    const uint8_t *const from_states = from->stack_states + from_offset;
    FOR_EACH_LANE (lane, lanes) {
        memcpy(to_bytes + lane * to_stride, from_bytes + lane * from_stride, size);
        memcpy(to_states + lane * to_stride, from_states + lane * from_stride, size);
    }
}

static void copy_parameter(ExecRun *run, ExecFrame *to, PtxParameter destination,
                           const ExecFrame *from, PtxParameter source)
{
    const size_t size = MIN(destination.size, source.size);
    exec_charge_bytes(run, size * 2 * LANES);
    if (size == 4)
        copy_sized(to, destination.offset, from, source.offset, run->lanes, 4);
    else if (size == 8)
        copy_sized(to, destination.offset, from, source.offset, run->lanes, 8);
    else
        copy_sized(to, destination.offset, from, source.offset, run->lanes, size);
}

static ExecFrame *enter(ExecRun *run, const PtxFunction *callee)
{
    ExecFrame *const caller = run->frame;
    ExecContext **const context = &caller->context->callees[run->instruction->target];
    if (!*context || (*context)->code->function != callee)
        *context = exec_context(run->device, caller->context, run->instruction, callee);
    if (!*context) {
        exec_stop(run, exec_threads(run, run->lanes), EXEC_UNSUPPORTED, EXEC_PROGRAM_TOO_LARGE);
        return NULL;
    }
    ExecFrame *const frame =
        caller->depth < EXEC_MAX_CALL_DEPTH ? exec_enter(run, *context, caller, run->lanes) : NULL;
    if (!frame)
        exec_stop(run, exec_threads(run, run->lanes), EXEC_STACK_OVERFLOW,
                  "the stack is full after %u nested calls", caller->depth);
    return frame;
}

// Returns whether the lanes entered a frame.
static bool call_function(ExecRun *run, const PtxCall *call, const PtxFunction *callee)
{
    if (!callee || callee->is_kernel || callee->has_result != call->has_result ||
        callee->parameters->len != call->argument_count) {
        exec_stop(run, exec_threads(run, run->lanes), EXEC_BAD_CALL,
                  "a call through a pointer that is not to a device function of that type");
        return false;
    }
    if (callee->builtin != PTX_BUILTIN_NONE) {
        exec_builtin(run, callee->builtin, call);
        return false;
    }
    if (!callee->text) {
        exec_stop(run, exec_threads(run, run->lanes), EXEC_UNSUPPORTED, "the device function `%s`",
                  ptx_function_source_name(callee->symbol.name));
        return false;
    }
    ExecFrame *const frame = enter(run, callee);
    if (!frame)
        return false;
    for (uint32_t i = call->has_result; i < call->argument_count; i++)
        copy_parameter(run, frame, g_array_index(callee->parameters, PtxParameter, i), run->frame,
                       argument_of(run->frame, call, i));
    return true;
}

bool exec_call(ExecRun *run)
{
    const PtxCall *const call = call_of(run->frame, run->instruction);
    if (call->callee)
        return !call_function(run, call, call->callee);

    exec_use_operand(run, run->instruction->sources[0], UINT64_MAX, EXEC_USE_ADDRESS);
    const uint64_t *const pointers = exec_source(run, 0);
    for (uint32_t left = run->lanes; left != 0; left &= ~run->lanes) {
        const uint64_t pointer = pointers[lowest_lane(left)];
        run->lanes = 0;
        FOR_EACH_LANE (lane, left)
            run->lanes |= (uint32_t)(pointers[lane] == pointer) << lane;
        if (!call_function(run, call, ptx_program_function_at(run->device->program, pointer)))
            exec_warp_go_on(run->warp, run->frame, run->instruction, run->lanes);
    }
    return false;
}

void exec_return(ExecRun *run)
{
    ExecFrame *const frame = run->frame;
    if (exec_ends_threads(run)) {
        exec_frame_unwind(frame, run->lanes);
        run->block->seen.live_lanes[run->warp->index] &= ~run->lanes;
        run->block->live_threads -= count_lanes(run->lanes);
        if (run->block->live_threads == 0)
            run->block->seen.exit_site = exec_site_of(frame, run->instruction);
        exec_note_change(run);
        exec_open_barriers(run);
        return;
    }
    const PtxCall *const call = call_of(frame->caller, frame->call);
    if (call->has_result)
        copy_parameter(run, frame->caller, argument_of(frame->caller, call, 0), frame,
                       g_array_index(frame->context->code->function->parameters, PtxParameter, 0));
    exec_warp_go_on(run->warp, frame->caller, frame->call, run->lanes);
    exec_frame_leave(frame, run->lanes);
}
