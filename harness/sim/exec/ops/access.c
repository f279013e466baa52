// Loads, stores and copies. Each moves the states of the bytes along with the bytes.
#include "sim/exec/ops/access.h"

#include "sim/exec/state/budget.h"
#include "sim/exec/state/undefined.h"

#include <string.h>

enum { WIDEST_ACCESS = 32 };

void exec_resolve_operand(ExecRun *run, ExecPlaces *places, ExecAccessKind kind, uint32_t size)
{
    const PtxInstruction *const instruction = run->instruction;
    uint64_t displacement = instruction->offset;
    if (instruction->flags & PTX_FLAG_IN_FRAME)
        displacement += exec_frame_address(run->frame);
    if (run->frame->undefined[instruction->sources[0]] & run->lanes)
        exec_use_operand(run, instruction->sources[0], UINT64_MAX, EXEC_USE_ADDRESS);
    exec_resolve(run, places, kind, instruction->space, size, exec_source(run, 0), displacement);
}

static inline uint64_t read_bytes(const uint8_t *bytes, uint32_t size)
{
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return value;
}

// Inlined with each constant size, these compile to single moves. Returns the undefined lanes.
static inline uint32_t read_sized(const ExecPlaces *places, size_t offset, uint64_t *values,
                                  uint32_t size)
{
    uint64_t common_states = exec_low_bits(8 * size);
    if (places->lanes == UINT32_MAX) {
#pragma GCC unroll 8
        for (size_t lane = 0; lane < LANES; lane++) {
            values[lane] = read_bytes(places->bytes[lane] + offset, size);
            common_states &= read_bytes(places->states[lane] + offset, size);
        }
        if (common_states == exec_low_bits(8 * size))
            return 0;
    }
    uint32_t undefined = 0;
    FOR_EACH_LANE (lane, places->lanes) {
        values[lane] = read_bytes(places->bytes[lane] + offset, size);
        if (read_bytes(places->states[lane] + offset, size) != exec_low_bits(8 * size))
            undefined |= 1U << lane;
    }
    return undefined;
}

static uint32_t read_element(const ExecPlaces *places, size_t offset, uint64_t *values,
                             uint32_t size)
{
    switch (size) {
    case 1:
        return read_sized(places, offset, values, 1);
    case 2:
        return read_sized(places, offset, values, 2);
    case 4:
        return read_sized(places, offset, values, 4);
    default:
        return read_sized(places, offset, values, 8);
    }
}

// Every lane reads the same defined bytes, so there is nothing to check for each.
static bool load_kernel_parameter(ExecRun *run, uint32_t size)
{
    const PtxInstruction *const instruction = run->instruction;
    const uint64_t offset = instruction->offset - PTX_LOCALS_START;
    const uint32_t available = run->launch->kernel->parameter_bytes;
    if (instruction->space != PTX_SPACE_PARAM || instruction->sources[0] != PTX_OPERAND_ZERO ||
        (instruction->flags & PTX_FLAG_IN_FRAME) || instruction->elements != 1 ||
        offset > available || offset + size > available)
        return false;
    uint64_t value = 0;
    memcpy(&value, run->launch->parameters + offset, size);
    value = exec_extend(value, instruction->type);
    ExecVector values;
    for (uint32_t lane = 0; lane < LANES; lane++)
        values.of[lane] = value;
    exec_write_result(run, instruction->results[0], values.of);
    return true;
}

void exec_load(ExecRun *run)
{
    const PtxInstruction *const instruction = run->instruction;
    const uint32_t size = ptx_type_bits(instruction->type) / 8;
    if (load_kernel_parameter(run, size))
        return;
    ExecPlaces places;
    exec_resolve_operand(run, &places, EXEC_LOAD, size * instruction->elements);
    exec_announce_access(run, &places);

    for (size_t element = 0; element < instruction->elements; element++) {
        const PtxOperand result = instruction->results[element];
        uint64_t *const values = run->frame->registers[result].of;
        const uint32_t undefined = read_element(&places, element * size, values, size);
        run->frame->undefined[result] &= ~run->lanes;
        FOR_EACH_LANE (lane, run->lanes & ~places.lanes)
            values[lane] = 0;
        if (ptx_type_is_signed(instruction->type) && size < 8) {
            FOR_EACH_LANE (lane, places.lanes)
                values[lane] = exec_extend(values[lane], instruction->type);
        }
        FOR_EACH_LANE (lane, undefined)
            exec_set_taint(run, result, lane,
                           exec_taint_in_memory(run, &places, lane, element * size, size));
    }
    const uint32_t visible = places.global_lanes | places.shared_lanes;
    if (instruction->order != PTX_ORDER_WEAK && visible != 0) {
        const uint32_t lane = lowest_lane(visible);
        exec_note_poll(run, places.bytes[lane],
                       run->frame->registers[instruction->results[0]].of[lane]);
    }
}

static inline void pack_sized(uint8_t *restrict packed, const uint64_t *restrict values,
                              size_t stride, size_t size)
{
    for (size_t lane = 0; lane < LANES; lane++)
        memcpy(packed + lane * stride, &values[lane], size);
}

static void pack_element(uint8_t *packed, const uint64_t *values, size_t stride, size_t size)
{
    if (size == 4)
        pack_sized(packed, values, stride, 4);
    else if (size == 8)
        pack_sized(packed, values, stride, 8);
    else if (size == 2)
        pack_sized(packed, values, stride, 2);
    else
        pack_sized(packed, values, stride, 1);
}

static inline void write_sized(const ExecPlaces *places, const uint8_t *packed, size_t size)
{
    FOR_EACH_LANE (lane, places->lanes) {
        uint8_t *const states = places->states[lane];
        memcpy(places->bytes[lane], packed + lane * size, size);
        memset(states, EXEC_BYTE_DEFINED, size);
    }
}

static void watch_store(ExecRun *run, const ExecPlaces *places, const uint8_t *packed)
{
    const size_t size = places->event.size;
    FOR_EACH_LANE (lane, places->global_lanes | places->shared_lanes)
        if (memcmp(places->bytes[lane], packed + lane * size, size) != 0)
            exec_note_change(run);
}

static void write_packed(ExecRun *run, ExecPlaces *places, const uint8_t *packed)
{
    places->event.stored = packed;
    exec_announce_access(run, places);
    run->has_advanced |= (places->global_lanes | places->shared_lanes) != 0;
    if (exec_is_watching(run))
        watch_store(run, places, packed);
    switch (places->event.size) {
    case 1:
        write_sized(places, packed, 1);
        break;
    case 4:
        write_sized(places, packed, 4);
        break;
    case 8:
        write_sized(places, packed, 8);
        break;
    case 16:
        write_sized(places, packed, 16);
        break;
    default:
        write_sized(places, packed, places->event.size);
    }
}

static void store_taints(ExecRun *run, const ExecPlaces *places, size_t element, uint32_t size)
{
    const PtxOperand source = run->instruction->sources[1 + element];
    bool has_announced = false;
    FOR_EACH_LANE (lane, places->lanes & run->frame->undefined[source]) {
        ExecTaint taint = exec_taint_of(run, source, lane);
        taint.bits &= exec_low_bits(8 * size);
        if (taint.bits == 0)
            continue;
        if (!taint.is_computed || !(places->global_lanes >> lane & 1)) {
            exec_taint_memory(run->device, taint, places->states[lane] + element * size, size);
        } else if (!has_announced) {
            exec_use_taint(run, taint, 1U << lane, EXEC_USE_STORE);
            has_announced = true;
        }
    }
}

void exec_store(ExecRun *run)
{
    const PtxInstruction *const instruction = run->instruction;
    const uint32_t size = ptx_type_bits(instruction->type) / 8;
    ExecPlaces places;
    exec_resolve_operand(run, &places, EXEC_STORE, size * instruction->elements);
    uint8_t packed[LANES * WIDEST_ACCESS];
    for (size_t element = 0; element < instruction->elements; element++)
        pack_element(packed + element * size, exec_source(run, 1 + element), places.event.size,
                     size);
    write_packed(run, &places, packed);
    for (size_t element = 0; element < instruction->elements; element++)
        store_taints(run, &places, element, size);
}

// cp.async [to], [from], size, bytes to read: the rest of the size is filled with zeros.
void exec_copy(ExecRun *run)
{
    const PtxInstruction *const instruction = run->instruction;
    const uint32_t lanes = run->lanes;
    const uint32_t size = (uint32_t)exec_source(run, 2)[0];
    const uint64_t *const wanted = exec_source(run, instruction->source_count == 4 ? 3 : 2);
    if (size != 4 && size != 8 && size != 16) {
        exec_stop(run, exec_threads(run, lanes), EXEC_UNSUPPORTED, "cp.async of %u bytes", size);
        return;
    }
    uint8_t packed[LANES * WIDEST_ACCESS] = {0};
    uint8_t states[LANES * WIDEST_ACCESS];
    memset(states, EXEC_BYTE_DEFINED, sizeof states);
    ExecPlaces places;
    exec_use_operand(run, instruction->sources[1], UINT64_MAX, EXEC_USE_ADDRESS);
    // A part of the size is read a byte at a time, since the rest may lie outside the array.
    for (uint32_t step = 0; step <= size; step++) {
        const uint32_t offset = step == size ? 0 : step;
        const uint32_t piece = step == size ? size : 1;
        run->lanes = 0;
        FOR_EACH_LANE (lane, lanes) {
            const uint32_t count = MIN((uint32_t)wanted[lane], size);
            run->lanes |= (uint32_t)(count == size ? step == size : step < count) << lane;
        }
        if (run->lanes == 0)
            continue;
        exec_resolve(run, &places, EXEC_LOAD, PTX_SPACE_GLOBAL, piece, exec_source(run, 1),
                     (uint64_t)(int32_t)instruction->target + offset);
        exec_announce_access(run, &places);
        FOR_EACH_LANE (lane, places.lanes) {
            memcpy(&packed[lane * size + offset], places.bytes[lane], piece);
            memcpy(&states[lane * size + offset], places.states[lane], piece);
        }
    }
    run->lanes = lanes;
    exec_use_operand(run, instruction->sources[0], UINT64_MAX, EXEC_USE_ADDRESS);
    exec_resolve(run, &places, EXEC_STORE, PTX_SPACE_SHARED, size, exec_source(run, 0),
                 instruction->offset);
    write_packed(run, &places, packed);
    FOR_EACH_LANE (lane, places.lanes)
        memcpy(places.states[lane], &states[(size_t)lane * size], size);
}
