// Atomic updates, made one lane at a time from the lowest up.
#include "sim/exec/ops/access.h"
#include "sim/exec/state/budget.h"
#include "sim/exec/state/undefined.h"

#include <string.h>

static uint64_t updated(const PtxInstruction *instruction, bool is_global, uint64_t old, uint64_t b,
                        uint64_t c)
{
    if (ptx_type_is_float(instruction->type)) {
        // In global memory, a card adds floats with subnormals flushed to zero.
        const bool flushes = is_global && instruction->type == PTX_TYPE_F32;
        const PtxInstruction add = {
            .op = PTX_OP_ADD, .type = instruction->type, .flags = flushes ? PTX_FLAG_FTZ : 0};
        return exec_floating_lane(&add, old, b, 0);
    }
    switch (instruction->mode) {
    case PTX_MODE_EXCH:
        return b;
    case PTX_MODE_CAS:
        return old == b ? c : old;
    case PTX_MODE_INC:
        return old >= b ? 0 : old + 1;
    case PTX_MODE_DEC:
        return old == 0 || old > b ? b : old - 1;
    default:
        return exec_merge(instruction->mode, instruction->type, old, b);
    }
}

void exec_atomic(ExecRun *run)
{
    const PtxInstruction *const instruction = run->instruction;
    const uint32_t size = ptx_type_bits(instruction->type) / 8;
    const uint64_t width = exec_low_bits(8 * size);
    const PtxOperand result = instruction->results[0];
    ExecPlaces places;
    exec_resolve_operand(run, &places, EXEC_ATOMIC, size);
    exec_use_operand(run, instruction->sources[1], width, EXEC_USE_ATOMIC);
    exec_use_operand(run, instruction->sources[2], width, EXEC_USE_ATOMIC);

    const uint64_t *const operands = exec_source(run, 1);
    const uint64_t *const replacements = exec_source(run, 2);
    uint64_t *const results = run->frame->registers[result].of;
    run->frame->undefined[result] &= ~run->lanes;
    FOR_EACH_LANE (lane, run->lanes & ~places.lanes)
        results[lane] = 0;
    FOR_EACH_LANE (lane, places.lanes) {
        uint64_t old = 0;
        uint64_t states = 0;
        memcpy(&old, places.bytes[lane], size);
        memcpy(&states, places.states[lane], size);
        if (states != width) {
            // An exchange only copies what was there. Other updates depend on it, unless it is a
            // word of which only some bytes are the program's, as in a 16-bit atomic.
            const ExecTaint taint = exec_taint_in_memory(run, &places, lane, 0, size);
            if (instruction->mode != PTX_MODE_EXCH && taint.bits == width)
                exec_use_taint(run, taint, 1U << lane, EXEC_USE_ATOMIC);
            else if (instruction->mode == PTX_MODE_EXCH)
                exec_set_taint(run, result, lane, taint);
            memset(places.states[lane], EXEC_BYTE_DEFINED, size);
        }
        const uint64_t operand = operands[lane] & width;
        const uint64_t value =
            updated(instruction, places.global_lanes >> lane & 1, old, operand, replacements[lane]);
        memcpy(places.bytes[lane], &value, size);
        results[lane] = old;
        if ((value & width) != old)
            exec_note_change(run);
        if (instruction->mode == PTX_MODE_CAS && old != operand)
            places.event.failed_lanes |= 1U << lane;
    }
    exec_announce_access(run, &places);
    if (places.lanes != 0 && !places.event.result_is_unused) {
        const uint32_t lane = lowest_lane(places.lanes);
        exec_note_poll(run, places.bytes[lane], results[lane]);
    }
}
