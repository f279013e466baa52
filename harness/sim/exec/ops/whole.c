// Loads and stores that serve a usual request whole, in a version for each size and vector set.
#include "sim/exec/ops/whole.h"

#include "sim/exec/ops/access.h"
#include "sim/exec/ops/layout.h"

EXEC_INLINE void keep_rows(ExecRun *run, const ExecSpan *span)
{
    const uint64_t lowest = MIN(span->rows[0], span->rows[1]);
    const uint64_t extent = MAX(span->rows[0], span->rows[1]) - lowest +
                            (uint64_t)span->stride * (EXEC_ROW_LANES - 1) + sizeof(uint32_t);
    *exec_rows_of(run, run->instruction) =
        (ExecRows){span->region->bytes,
                   span->stride,
                   {span->rows[0] - lowest, span->rows[1] - lowest},
                   run->instruction->offset - lowest,
                   span->region->size - extent + 1};
}

// `size` is that of one element. Returns false, having done nothing, if the request is unusual.
EXEC_INLINE bool load_whole(ExecRun *run, uint32_t size, uint32_t elements)
{
    const PtxInstruction *const instruction = run->instruction;
    ExecSpan span;
    ExecLayout layout;
    ExecAccess *const event = &run->event;
    const bool keeps_rows = run->is_unchecked && size == sizeof(uint32_t) && elements == 1;
    if (keeps_rows)
        exec_rows_of(run, instruction)->offset_count = 0;
    if (!exec_lay_out(run, EXEC_LOAD, size * elements, &span, event, &layout))
        return false;
    if (keeps_rows && span.is_regular)
        keep_rows(run, &span);
    if (!run->is_unchecked) {
        for (size_t element = 0; element < elements; element++)
            if (!exec_lanes_are_defined(span.region->states + element * size, &layout, size))
                return false;
        for (size_t element = 0; element < elements; element++)
            run->frame->undefined[instruction->results[element]] &= ~layout.lanes;
    }
    if (!run->is_unchecked && exec_span_is_seen(&span)) {
        exec_begin_event(run, event, EXEC_LOAD, size * elements);
        exec_announce_span(run, &span, event);
    }
    for (size_t element = 0; element < elements; element++) {
        uint64_t *const values = run->frame->registers[instruction->results[element]].of;
        exec_read_lanes(values, span.region->bytes + element * size, &layout, size);
        if (size < sizeof(uint64_t) && ptx_type_is_signed(instruction->type)) {
            FOR_EACH_LANE (lane, layout.lanes)
                values[lane] = (uint64_t)exec_sign_extend(values[lane], 8 * size);
        }
    }
    if (instruction->order != PTX_ORDER_WEAK && exec_span_is_seen(&span)) {
        const uint32_t lane = lowest_lane(layout.lanes);
        exec_note_poll(run, span.region->bytes + exec_offset_of(&layout, lane),
                       run->frame->registers[instruction->results[0]].of[lane]);
    }
    return true;
}

EXEC_INLINE void announce_store(ExecRun *run, const ExecSpan *span, uint32_t size,
                                uint32_t elements)
{
    uint8_t packed[LANES * EXEC_WIDEST_ACCESS];
    const uint64_t stride = (uint64_t)size * elements;
    const ExecLayout layout = {UINT32_MAX, true, stride, {0, EXEC_ROW_LANES * stride}, NULL};
    for (size_t element = 0; element < elements; element++)
        exec_write_lanes(packed + element * size, exec_source(run, 1 + element), &layout, size);
    exec_begin_event(run, &run->event, EXEC_STORE, size * elements);
    run->event.stored = packed;
    exec_announce_span(run, span, &run->event);
    run->event.stored = NULL;
}

EXEC_INLINE bool store_whole(ExecRun *run, uint32_t size, uint32_t elements)
{
    for (size_t element = 0; element < elements; element++)
        if (run->frame->undefined[run->instruction->sources[1 + element]] & run->lanes)
            return false;
    ExecSpan span;
    ExecLayout layout;
    if (exec_is_watching(run) ||
        !exec_lay_out(run, EXEC_STORE, size * elements, &span, &run->event, &layout))
        return false;
    run->has_advanced |= exec_span_is_seen(&span);
    if (!run->is_unchecked) {
        if (exec_span_is_seen(&span))
            announce_store(run, &span, size, elements);
        for (size_t element = 0; element < elements; element++)
            exec_write_lanes(span.region->states + element * size, run->defined_states.of, &layout,
                             size);
    }
    for (size_t element = 0; element < elements; element++)
        exec_write_lanes(span.region->bytes + element * size, exec_source(run, 1 + element),
                         &layout, size);
    return true;
}

#define ACCESSES(suffix, size, elements)                                                           \
    EXEC_HANDLER(load_##suffix, if (!load_whole(run, size, elements)) exec_load_by_lane(run));     \
    EXEC_HANDLER(store_##suffix, if (!store_whole(run, size, elements)) exec_store_by_lane(run))

ACCESSES(byte, 1, 1);
ACCESSES(word, 4, 1);
ACCESSES(long, 8, 1);
ACCESSES(four_words, 4, 4);

// Other shapes are too rare to be worth versions of their own.
static void load_any(ExecRun *run)
{
    if (!load_whole(run, ptx_type_bits(run->instruction->type) / 8, run->instruction->elements))
        exec_load_by_lane(run);
}

static void store_any(ExecRun *run)
{
    if (!store_whole(run, ptx_type_bits(run->instruction->type) / 8, run->instruction->elements))
        exec_store_by_lane(run);
}

// Every lane reads the same defined bytes, so there is nothing to check for each.
EXEC_HANDLER(load_parameter, {
    const PtxInstruction *const instruction = run->instruction;
    const uint8_t *const bytes = run->launch->parameters + (instruction->offset - PTX_LOCALS_START);
    const uint64_t value = exec_read_bytes(bytes, ptx_type_bits(instruction->type) / 8);
    exec_write_uniform(run, instruction->results[0], exec_extend(value, instruction->type));
});

static bool reads_own_parameter(const PtxFunction *function, const PtxInstruction *instruction)
{
    const uint64_t offset = instruction->offset - PTX_LOCALS_START;
    return function->is_kernel && instruction->op == PTX_OP_LD &&
           instruction->space == PTX_SPACE_PARAM && instruction->sources[0] == PTX_OPERAND_ZERO &&
           !(instruction->flags & PTX_FLAG_IN_FRAME) && instruction->elements == 1 &&
           offset <= function->parameter_bytes &&
           offset + ptx_type_bits(instruction->type) / 8 <= function->parameter_bytes;
}

ExecHandler *exec_choose_access(const PtxFunction *function, const PtxInstruction *instruction,
                                ExecVectorSet set)
{
    const bool is_load = instruction->op == PTX_OP_LD;
    const uint32_t size = ptx_type_bits(instruction->type) / 8;
    if (reads_own_parameter(function, instruction))
        return load_parameter[set];
    if (size == 4 && instruction->elements == 4)
        return is_load ? load_four_words[set] : store_four_words[set];
    if (size == 2 || instruction->elements > 1)
        return is_load ? load_any : store_any;
    if (size == 1)
        return is_load ? load_byte[set] : store_byte[set];
    if (size == 4)
        return is_load ? load_word[set] : store_word[set];
    return is_load ? load_long[set] : store_long[set];
}
