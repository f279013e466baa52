// An atomic on a vector is atomic only element by element, so it becomes one for each.
#include "sim/ptx/decoder.h"

bool ptx_read_vector_atomic(PtxDecoder *decoder, PtxInstruction *instruction, bool has_results)
{
    PtxLexer *const lexer = &decoder->lexer;
    const uint32_t count = instruction->elements;
    const uint32_t size = ptx_type_bits(instruction->type) / 8;
    if (!ptx_type_is_float(instruction->type) || instruction->mode > PTX_MODE_MAX ||
        instruction->mode < PTX_MODE_ADD ||
        (has_results &&
         (ptx_read_list(decoder, instruction, true) != count || !ptx_lexer_accept(lexer, ","))) ||
        !ptx_read_operands(decoder, instruction, "a") || !ptx_lexer_accept(lexer, ",") ||
        ptx_read_list(decoder, instruction, false) != count)
        return false;
    if ((instruction->flags & PTX_FLAG_POLICY) && ptx_lexer_accept(lexer, ","))
        ptx_lexer_next(lexer);

    const PtxInstruction whole = *instruction;
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0)
            ptx_emit(decoder, instruction);
        *instruction = whole;
        instruction->elements = 1;
        instruction->list = (PtxList){0};
        instruction->offset += (uint64_t)i * size;
        instruction->target = i == 0 ? count * size : 0;
        instruction->sources[instruction->source_count++] =
            ptx_listed_sources(decoder->body, &whole)[i];
        if (has_results)
            instruction->results[instruction->result_count++] =
                ptx_listed_results(decoder->body, &whole)[i];
    }
    g_array_set_size(decoder->body->listed, whole.list.first);
    return true;
}
