// Atomic updates, made one lane at a time from the lowest up.
#include "sim/exec/ops/atomic.h"

#include "sim/exec/ops/access.h"
#include "sim/exec/ops/layout.h"
#include "sim/exec/state/undefined.h"

#include <math.h>

// Nearly all atomics add words, and these two give them loops of their own.
static const PtxInstruction adds_integer = {.type = PTX_TYPE_U32, .mode = PTX_MODE_ADD};
static const PtxInstruction adds_float = {.type = PTX_TYPE_F32, .mode = PTX_MODE_ADD};

static const PtxInstruction *form_of(const PtxInstruction *instruction)
{
    if (instruction->mode != PTX_MODE_ADD || ptx_type_bits(instruction->type) != 32)
        return instruction;
    if (!ptx_type_is_float(instruction->type))
        return &adds_integer;
    return instruction->type == PTX_TYPE_F32 ? &adds_float : instruction;
}

static bool is_subnormal(float value)
{
    return fpclassify(value) == FP_SUBNORMAL;
}

EXEC_INLINE uint64_t add_floats(PtxType type, bool is_global, uint64_t a, uint64_t b)
{
    const float sum = exec_as_float(a) + exec_as_float(b);
    if (type == PTX_TYPE_F32 && !is_subnormal(exec_as_float(a)) &&
        !is_subnormal(exec_as_float(b)) && !is_subnormal(sum))
        return exec_float_bits(sum);
    // In global memory, a card adds floats with subnormals flushed to zero.
    const bool flushes = is_global && type == PTX_TYPE_F32;
    const PtxInstruction add = {
        .op = PTX_OP_ADD, .type = type, .flags = flushes ? PTX_FLAG_FTZ : 0};
    return exec_floating_lane(&add, a, b, 0);
}

EXEC_INLINE uint64_t updated(const PtxInstruction *form, bool is_global, uint64_t old, uint64_t b,
                             uint64_t c)
{
    if (ptx_type_is_float(form->type) && form->mode != PTX_MODE_ADD) {
        const PtxOp op = form->mode == PTX_MODE_MIN ? PTX_OP_MIN : PTX_OP_MAX;
        return exec_floating_lane(&(PtxInstruction){.op = op, .type = form->type}, old, b, 0);
    }
    if (ptx_type_is_float(form->type))
        return add_floats(form->type, is_global, old, b);
    switch (form->mode) {
    case PTX_MODE_EXCH:
        return b;
    case PTX_MODE_CAS:
        return old == b ? c : old;
    case PTX_MODE_INC:
        return old >= b ? 0 : old + 1;
    case PTX_MODE_DEC:
        return old == 0 || old > b ? b : old - 1;
    default:
        return exec_merge(form->mode, form->type, old, b);
    }
}

typedef struct {
    uint64_t old;
    bool has_changed;
    bool has_failed; // a compare-and-swap that wrote nothing
} Effect;

EXEC_INLINE Effect update(const PtxInstruction *form, bool is_global, uint8_t *where,
                          uint64_t operand, uint64_t replacement)
{
    const uint32_t size = ptx_type_bits(form->type) / 8;
    const uint64_t width = exec_low_bits(8 * size);
    const uint64_t old = exec_read_bytes(where, size);
    const uint64_t value = updated(form, is_global, old, operand & width, replacement) & width;
    exec_write_bytes(where, value, size);
    return (Effect){old, value != old, form->mode == PTX_MODE_CAS && old != (operand & width)};
}

void exec_update_bytes(const PtxInstruction *form, bool flushes, uint8_t *where,
                       const uint8_t *operands, uint32_t bytes)
{
    const uint32_t size = ptx_type_bits(form->type) / 8;
    for (uint32_t at = 0; at < bytes; at += size)
        update(form, flushes, where + at, exec_read_bytes(operands + at, size), 0);
}

static void use_unset_memory(ExecRun *run, const ExecPlaces *places, uint32_t lane)
{
    // An exchange only copies what was there. Other updates depend on it, unless it is a word of
    // which only some bytes are the program's, as in a 16-bit atomic.
    const uint32_t size = places->event.size;
    const ExecTaint taint = exec_taint_in_memory(run, places, lane, 0, size);
    if (run->instruction->mode == PTX_MODE_EXCH)
        exec_set_taint(run, run->instruction->results[0], lane, taint);
    else if (taint.bits == exec_low_bits(8 * size))
        exec_use_taint(run, taint, 1U << lane, EXEC_USE_ATOMIC);
    memset(places->states[lane], EXEC_BYTE_DEFINED, size);
}

__attribute__((noinline)) static void update_by_lane(ExecRun *run)
{
    const PtxInstruction *const instruction = run->instruction;
    const uint32_t size = ptx_type_bits(instruction->type) / 8;
    const uint64_t width = exec_low_bits(8 * size);
    ExecPlaces places;
    exec_resolve_operand(run, &places, EXEC_ATOMIC, size);
    exec_use_operand(run, instruction->sources[1], width, EXEC_USE_ATOMIC);
    exec_use_operand(run, instruction->sources[2], width, EXEC_USE_ATOMIC);
    if (places.global_lanes != 0)
        exec_wait_for_turn(run);

    uint64_t *const results = run->frame->registers[instruction->results[0]].of;
    run->frame->undefined[instruction->results[0]] &= ~run->lanes;
    FOR_EACH_LANE (lane, run->lanes & ~places.lanes)
        results[lane] = 0;
    FOR_EACH_LANE (lane, places.lanes) {
        if (exec_read_bytes(places.states[lane], size) != width)
            use_unset_memory(run, &places, lane);
        const Effect effect =
            update(instruction, places.global_lanes >> lane & 1, places.bytes[lane],
                   exec_source(run, 1)[lane], exec_source(run, 2)[lane]);
        results[lane] = effect.old;
        places.event.failed_lanes |= (uint32_t)effect.has_failed << lane;
        if (effect.has_changed)
            exec_note_change(run);
    }
    exec_announce_access(run, &places);
    if (places.lanes != 0 && !places.event.result_is_unused) {
        const uint32_t lane = lowest_lane(places.lanes);
        exec_note_poll(run, places.bytes[lane], results[lane]);
    }
}

// False if the updates have to be made now, for which the block then has its turn.
EXEC_INLINE bool postpone(ExecRun *run, const ExecRegion *region, const uint64_t *offsets)
{
    // The watch for endless loops has to know whether memory changes.
    ExecUpdate *next = exec_is_watching(run) ? NULL : exec_postpone(run, region);
    if (!next) {
        exec_wait_for_turn(run);
        return false;
    }
    uint8_t *const bytes = region->bytes;
    const uint64_t *const operands = exec_source(run, 1);
    FOR_EACH_LANE (lane, run->lanes)
        *next++ = (ExecUpdate){bytes + offsets[lane], operands[lane]};
    return true;
}

// Returns false, having done nothing, if the request is unusual.
EXEC_INLINE bool update_whole(ExecRun *run, const PtxInstruction *form)
{
    const PtxInstruction *const instruction = run->instruction;
    const uint32_t size = ptx_type_bits(form->type) / 8;
    uint32_t *const undefined = run->frame->undefined;
    ExecAccess *const event = &run->event;
    ExecSpan span;
    ExecLayout layout;
    if (((undefined[instruction->sources[1]] | undefined[instruction->sources[2]]) & run->lanes) ||
        !exec_lay_out(run, EXEC_ATOMIC, size, &span, event, &layout) ||
        (!run->is_unchecked && !exec_lanes_are_defined(span.region->states, &layout, size)))
        return false;
    for (uint32_t lane = 0; layout.is_regular && run->is_unchecked && lane < LANES; lane++)
        event->offsets[lane] = exec_offset_of(&layout, lane);
    const bool is_global = span.region->space == PTX_SPACE_GLOBAL;
    if (is_global && run->postponed && postpone(run, span.region, event->offsets))
        return true;

    uint8_t *const bytes = span.region->bytes;
    const uint64_t *const operands = exec_source(run, 1);
    const uint64_t *const replacements = exec_source(run, 2);
    uint64_t *const results = run->frame->registers[instruction->results[0]].of;
    bool has_changed = false;
    uint32_t failed_lanes = 0;
    FOR_EACH_LANE (lane, layout.lanes) {
        const Effect effect = update(form, is_global, bytes + event->offsets[lane], operands[lane],
                                     replacements[lane]);
        results[lane] = effect.old;
        has_changed |= effect.has_changed;
        failed_lanes |= (uint32_t)effect.has_failed << lane;
    }
    if (has_changed)
        exec_note_change(run);
    if (!run->is_unchecked) {
        undefined[instruction->results[0]] &= ~layout.lanes;
        exec_begin_event(run, event, EXEC_ATOMIC, size);
        event->failed_lanes = failed_lanes;
        exec_announce_span(run, &span, event);
    }
    if (!(instruction->flags & PTX_FLAG_RESULT_UNUSED)) {
        const uint32_t lane = lowest_lane(layout.lanes);
        exec_note_poll(run, bytes + event->offsets[lane], results[lane]);
    }
    return true;
}

EXEC_HANDLER(integer_sum, if (!update_whole(run, &adds_integer)) update_by_lane(run));
EXEC_HANDLER(float_sum, if (!update_whole(run, &adds_float)) update_by_lane(run));
EXEC_HANDLER(any_update, if (!update_whole(run, run->instruction)) update_by_lane(run));

static void start_of_vector(ExecRun *run)
{
    const uint32_t alignment = run->instruction->target;
    FOR_EACH_LANE (lane, run->lanes) {
        const uint64_t address = exec_source(run, 0)[lane] + exec_displacement(run);
        if (address % alignment != 0) {
            const ExecTarget target = exec_aim(run, EXEC_ATOMIC, run->instruction->space, address);
            run->lanes &= UINT32_MAX << lane;
            exec_check_multiple(run, &target, alignment, "the address of a vector");
            return;
        }
    }
    any_update[run->device->vectors](run);
}

ExecHandler *exec_choose_atomic(const PtxInstruction *instruction, ExecVectorSet set)
{
    if (instruction->target != 0)
        return start_of_vector;
    const PtxInstruction *const form = form_of(instruction);
    if (form == &adds_integer)
        return integer_sum[set];
    return form == &adds_float ? float_sum[set] : any_update[set];
}

EXEC_INLINE void make_updates(const PtxInstruction *form, const ExecUpdate *updates, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        update(form, true, updates[i].where, updates[i].operand, 0);
}

void exec_make_postponed_updates(ExecPostponed *postponed)
{
    const ExecUpdate *updates = postponed->updates;
    for (size_t i = 0; i < postponed->group_count; i++) {
        const ExecUpdateGroup group = postponed->groups[i];
        const PtxInstruction *const form = form_of(group.instruction);
        if (form == &adds_integer)
            make_updates(&adds_integer, updates, group.count);
        else if (form == &adds_float)
            make_updates(&adds_float, updates, group.count);
        else
            make_updates(form, updates, group.count);
        updates += group.count;
    }
    postponed->update_count = postponed->group_count = postponed->region_count = 0;
}
