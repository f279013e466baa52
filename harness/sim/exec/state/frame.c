// Makes and reuses the frames of calls, so that memory does not grow with the number of blocks.
#include "sim/exec/state/frame.h"

#include <string.h>

static ExecFrame *create_frame(ExecFrames *frames, const ExecCode *code)
{
    const size_t registers = code->body->register_count;
    const size_t constants = code->body->constants->len;
    const size_t stack_bytes = (size_t)LANES * code->stack_bytes;
    const size_t mask_bytes = (constants + 2 * registers) * sizeof(uint32_t);
    const size_t bytes = registers * sizeof(ExecVector) + mask_bytes + 2 * stack_bytes;
    if (frames->bytes + bytes > EXEC_MOST_FRAME_BYTES || !room_take(frames->room, bytes))
        return NULL;
    ExecVector *const storage = g_malloc0(bytes);
    frames->bytes += bytes;

    ExecFrame *const frame = g_new0(ExecFrame, 1);
    frame->registers = storage;
    frame->constants = code->constants;
    frame->undefined = (uint32_t *)(storage + registers) + constants;
    frame->tainted = frame->undefined + registers;
    frame->stack = (uint8_t *)(frame->tainted + registers);
    frame->stack_states = frame->stack + stack_bytes;
    return frame;
}

ExecFrame *exec_frame_enter(ExecFrames *frames, ExecContext *context, ExecFrame *caller,
                            uint32_t lanes)
{
    ExecCode *const code = context->code;
    ExecFrame *const frame = code->spare_frames ? code->spare_frames : create_frame(frames, code);
    if (!frame)
        return NULL;
    code->spare_frames = frame->caller;
    frame->context = context;
    frame->caller = caller;
    frame->depth = caller ? caller->depth + 1 : 0;
    frame->lanes = lanes;

    const size_t mask_bytes = code->body->register_count * sizeof(uint32_t);
    memset(frame->undefined, 0xff, mask_bytes);
    memset(frame->tainted, 0, mask_bytes);
    memset(frame->stack_states, EXEC_BYTE_UNSET, (size_t)LANES * code->stack_bytes);

    if (!context->has_run)
        g_ptr_array_add(frames->contexts, context);
    context->has_run = true;
    return frame;
}

void exec_frame_leave(ExecFrame *frame, uint32_t lanes)
{
    frame->lanes &= ~lanes;
    if (frame->lanes != 0)
        return;
    ExecCode *const code = frame->context->code;
    frame->caller = code->spare_frames;
    code->spare_frames = frame;
}

void exec_frame_unwind(ExecFrame *frame, uint32_t lanes)
{
    while (frame) {
        ExecFrame *const caller = frame->caller;
        exec_frame_leave(frame, lanes);
        frame = caller;
    }
}

void exec_frames_free(ExecFrames *frames)
{
    for (guint i = 0; i < frames->contexts->len; i++) {
        ExecCode *const code = ((ExecContext *)g_ptr_array_index(frames->contexts, i))->code;
        while (code->spare_frames) {
            ExecFrame *const frame = code->spare_frames;
            code->spare_frames = frame->caller;
            g_free(frame->registers);
            g_free(frame->taints);
            g_free(frame);
        }
    }
    g_ptr_array_unref(frames->contexts);
}

uint32_t exec_true_lanes(const uint64_t *predicates)
{
    // Even and odd lanes go side by side, so that a vector of two can take each step.
    uint64_t pairs[2] = {0, 0};
#pragma GCC unroll 16
    for (size_t lane = 0; lane < LANES; lane += 2) {
        pairs[0] |= (predicates[lane] & 1) << lane;
        pairs[1] |= (predicates[lane + 1] & 1) << lane;
    }
    return (uint32_t)(pairs[0] | pairs[1] << 1);
}
