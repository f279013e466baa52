// Follows values backwards from branches and addresses, through registers and shared arrays.
// Whatever it cannot follow counts as checked, so that doubt never fails a program.
#include "sim/check/races/uses.h"

// A set of shared arrays. Those whose slots are 64 apart are taken for one.
typedef uint64_t Arrays;
enum { ARRAY_BITS = 64 };

typedef struct {
    const PtxFunction *function;
    const PtxBody *body;
    ValueUse of_returned;
    uint8_t *uses;
    Arrays *points_into;             // by register
    Arrays read_as[USE_CHECKED + 1]; // the arrays from which some value gets this use
    ValueUse of_later_loads;         // from global memory, further down the text
    ValueUse of_loads_past_a_barrier;
    bool has_changed;
} Flow;

static const PtxInstruction *instruction_at(const Flow *flow, guint index)
{
    return &g_array_index(flow->body->unshared, PtxInstruction, index);
}

static Arrays arrays_at(uint64_t address)
{
    const uint32_t slot = (uint32_t)((address >> PTX_SHARED_SLOT_BITS) % PTX_SHARED_SLOTS);
    const uint64_t middle = ptx_shared_slot_address(slot);
    const uint64_t reach = ptx_shared_slot_address(0) / 2;
    const bool is_near = slot != 0 && address - (middle - reach) < 2 * reach;
    return is_near ? UINT64_C(1) << slot % ARRAY_BITS : 0;
}

static Arrays arrays_of_operand(const Flow *flow, PtxOperand operand)
{
    if (operand >= 0)
        return flow->points_into[operand];
    return arrays_at(g_array_index(flow->body->constants, PtxConstant, ~operand).bits);
}

static void follow_pointers(Flow *flow, const PtxInstruction *instruction)
{
    Arrays arrays = 0;
    for (size_t i = 0; i < instruction->source_count; i++)
        arrays |= arrays_of_operand(flow, instruction->sources[i]);
    // A pointer that comes from memory may point anywhere, but an index from there is no pointer.
    if (instruction->op == PTX_OP_LD || instruction->op == PTX_OP_ATOM)
        arrays = 0;
    for (size_t i = 0; i < instruction->result_count; i++) {
        Arrays *known = &flow->points_into[instruction->results[i]];
        flow->has_changed |= (arrays & ~*known) != 0;
        *known |= arrays;
    }
}

static Arrays arrays_accessed(const Flow *flow, const PtxInstruction *instruction)
{
    if (instruction->space != PTX_SPACE_SHARED)
        return instruction->space == PTX_SPACE_GENERIC ? UINT64_MAX : 0;
    const Arrays arrays =
        arrays_of_operand(flow, instruction->sources[0]) | arrays_at(instruction->offset);
    return arrays ? arrays : UINT64_MAX;
}

static void raise_use(Flow *flow, PtxOperand operand, ValueUse use)
{
    if (operand > PTX_OPERAND_SINK && flow->uses[operand] < use) {
        flow->uses[operand] = (uint8_t)use;
        flow->has_changed = true;
    }
}

ValueUse uses_of_results(const uint8_t *uses, const PtxInstruction *instruction)
{
    ValueUse use = USE_DATA;
    for (size_t i = 0; i < instruction->result_count; i++)
        use = MAX(use, (ValueUse)uses[instruction->results[i]]);
    return use;
}

static void note_read(Flow *flow, const PtxInstruction *instruction, ValueUse use)
{
    const Arrays arrays = arrays_accessed(flow, instruction);
    flow->has_changed |= (arrays & ~flow->read_as[use]) != 0;
    flow->read_as[use] |= arrays;
    if (instruction->space == PTX_SPACE_GLOBAL)
        flow->of_later_loads = MAX(flow->of_later_loads, use);
}

static bool stores_returned_value(const Flow *flow, const PtxInstruction *instruction)
{
    if (!flow->function->has_result || !(instruction->flags & PTX_FLAG_IN_FRAME))
        return false;
    const PtxParameter result = g_array_index(flow->function->parameters, PtxParameter, 0);
    return instruction->offset - PTX_PARAMETERS_START - result.offset < result.size;
}

static ValueUse use_of_stored(const Flow *flow, const PtxInstruction *instruction)
{
    if (stores_returned_value(flow, instruction))
        return flow->of_returned;
    // A block can pass a value round through global memory too.
    if (instruction->space == PTX_SPACE_GLOBAL)
        return instruction->order == PTX_ORDER_WEAK ? flow->of_loads_past_a_barrier : USE_DATA;
    if (instruction->space != PTX_SPACE_SHARED)
        return USE_CHECKED;
    const Arrays arrays = arrays_accessed(flow, instruction);
    return arrays & flow->read_as[USE_CHECKED]   ? USE_CHECKED
           : arrays & flow->read_as[USE_ADDRESS] ? USE_ADDRESS
                                                 : USE_DATA;
}

static void follow_values(Flow *flow, const PtxInstruction *instruction)
{
    const PtxOp op = instruction->op;
    ValueUse use = uses_of_results(flow->uses, instruction);
    raise_use(flow, instruction->guard, USE_CHECKED);
    const bool has_address = op == PTX_OP_LD || op == PTX_OP_ATOM || op == PTX_OP_ST;
    if (has_address)
        raise_use(flow, instruction->sources[0], MAX(use, USE_ADDRESS));
    if (op == PTX_OP_LD || op == PTX_OP_ATOM)
        note_read(flow, instruction, use);
    if (op == PTX_OP_ST || op == PTX_OP_ATOM)
        use = MAX(use, use_of_stored(flow, instruction));
    if (op == PTX_OP_BARRIER)
        flow->of_loads_past_a_barrier = flow->of_later_loads;
    if (op == PTX_OP_BRA || op == PTX_OP_CALL || op == PTX_OP_CP_ASYNC)
        use = USE_CHECKED;
    for (size_t i = has_address; i < instruction->source_count; i++)
        raise_use(flow, instruction->sources[i], use);
}

ValueUse uses_of_call(const uint8_t *uses, const PtxBody *body, uint32_t index)
{
    ValueUse use = USE_DATA;
    while (++index < body->unshared->len) {
        const PtxInstruction *instruction = &g_array_index(body->unshared, PtxInstruction, index);
        if (instruction->op == PTX_OP_CALL)
            break;
        if (instruction->op == PTX_OP_LD && instruction->space == PTX_SPACE_PARAM &&
            (instruction->flags & PTX_FLAG_IN_FRAME))
            use = MAX(use, uses_of_results(uses, instruction));
    }
    return use;
}

uint8_t *uses_find(const PtxFunction *function, ValueUse of_returned)
{
    const PtxBody *body = function->body;
    g_autofree Arrays *points_into = g_new0(Arrays, body->unshared_register_count);
    Flow flow = {.function = function,
                 .body = body,
                 .of_returned = of_returned,
                 .uses = g_new0(uint8_t, body->unshared_register_count),
                 .points_into = points_into};
    // Another function may read what this one leaves in shared memory.
    if (!function->is_kernel || body->calls->len > 0)
        flow.read_as[USE_CHECKED] = UINT64_MAX;
    do {
        flow.has_changed = false;
        for (guint i = 0; i < body->unshared->len; i++)
            follow_pointers(&flow, instruction_at(&flow, i));
    } while (flow.has_changed);
    do {
        flow.has_changed = false;
        flow.of_later_loads = flow.of_loads_past_a_barrier = USE_DATA;
        for (guint i = body->unshared->len; i-- > 0;)
            follow_values(&flow, instruction_at(&flow, i));
    } while (flow.has_changed);
    return flow.uses;
}
