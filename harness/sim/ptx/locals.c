// Follows the frame's address through the registers that are written once.
#include "sim/ptx/locals.h"

static bool adds_fixed_values(const PtxInstruction *instruction, const bool *is_fixed)
{
    const PtxOp op = instruction->op;
    if (op != PTX_OP_FRAME_ADDRESS && op != PTX_OP_MOV && op != PTX_OP_ADD && op != PTX_OP_CVTA)
        return false;
    for (size_t i = 0; i < instruction->source_count; i++)
        if (instruction->sources[i] >= 0 && !is_fixed[instruction->sources[i]])
            return false;
    return true;
}

void ptx_mark_indexed_locals(PtxBody *body)
{
    PtxInstruction *const first = (PtxInstruction *)body->instructions->data;
    const PtxInstruction *const end = first + body->instructions->len;
    g_autofree uint32_t *writes = g_new0(uint32_t, body->register_count);
    for (const PtxInstruction *instruction = first; instruction < end; instruction++)
        for (size_t i = 0; i < instruction->result_count; i++)
            writes[instruction->results[i]]++;

    g_autofree bool *is_fixed = g_new0(bool, body->register_count);
    for (const PtxInstruction *instruction = first; instruction < end; instruction++)
        if (writes[instruction->results[0]] == 1 && adds_fixed_values(instruction, is_fixed))
            is_fixed[instruction->results[0]] = true;

    for (PtxInstruction *instruction = first; instruction < end; instruction++) {
        const PtxOperand address = instruction->sources[0];
        if (instruction->space == PTX_SPACE_LOCAL && address >= 0 && !is_fixed[address])
            instruction->flags |= PTX_FLAG_INDEXED;
    }
}
