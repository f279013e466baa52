// Decodes the copy engine's instructions, and the stores that tell an mbarrier when they land.
#include "sim/ptx/decoder.h"
#include "sim/ptx/vocabulary.h"

// The first space that is named is where the bytes go.
static bool apply_space(PtxInstruction *instruction, const PtxModifier *modifier, PtxBulkForm *form)
{
    *(form->to == PTX_SPACE_GENERIC ? &form->to : &form->from) = (PtxSpace)modifier->value;
    instruction->flags |= modifier->kind == PTX_MODIFIER_CLUSTER_SPACE ? PTX_FLAG_CLUSTER : 0;
    return modifier->value == PTX_SPACE_GLOBAL || modifier->value == PTX_SPACE_SHARED;
}

static bool apply_known_word(PtxInstruction *instruction, const PtxModifier *modifier,
                             PtxBulkForm *form)
{
    switch (modifier->kind) {
    case PTX_MODIFIER_SPACE:
    case PTX_MODIFIER_CLUSTER_SPACE:
        return apply_space(instruction, modifier, form);
    case PTX_MODIFIER_TYPE:
        instruction->type = (PtxType)modifier->value;
        return ptx_type_bits(instruction->type) >= 16 && instruction->type < PTX_TYPE_F16X2;
    case PTX_MODIFIER_MODE:
        instruction->mode = (PtxMode)modifier->value;
        return instruction->mode >= PTX_MODE_AND && instruction->mode <= PTX_MODE_DEC;
    case PTX_MODIFIER_VECTOR:
        instruction->elements = (uint8_t)modifier->value;
        return true;
    case PTX_MODIFIER_FLAG:
        instruction->flags |= modifier->value & PTX_FLAG_POLICY;
        return modifier->value == PTX_FLAG_POLICY || modifier->value == PTX_FLAG_HINT;
    default:
        return modifier->kind == PTX_MODIFIER_ORDER || modifier->kind == PTX_MODIFIER_SCOPE;
    }
}

static bool read_word(PtxDecoder *decoder, PtxInstruction *instruction, PtxBulkForm *form)
{
    const PtxToken token = ptx_lexer_next(&decoder->lexer);
    const PtxModifier *const modifier = ptx_find_modifier(decoder->program->words, &token);
    if (token.length == 3 && token.text[1] >= '1' && token.text[1] <= '5' && token.text[2] == 'd')
        form->dimensions = (uint32_t)(token.text[1] - '0');
    else if (ptx_token_is(&token, ".mbarrier::complete_tx::bytes"))
        form->has_mbarrier = true;
    else if (ptx_token_is(&token, ".multicast::cluster"))
        form->is_multicast = true;
    else if (!ptx_token_is(&token, ".bulk_group"))
        return modifier && apply_known_word(instruction, modifier, form);
    return true;
}

static bool read_as_source(PtxDecoder *decoder, PtxInstruction *instruction, uint8_t index,
                           const char *pattern)
{
    instruction->source_count = index;
    return (index == 0 || ptx_lexer_accept(&decoder->lexer, ",")) &&
           ptx_read_operands(decoder, instruction, pattern);
}

// copy = address "," address ("," size)? ("," address)? ("," blocks)?
static bool read_copy(PtxDecoder *decoder, PtxInstruction *instruction, const PtxBulkForm *form)
{
    const bool is_to_shared = form->to == PTX_SPACE_SHARED;
    const bool has_its_spaces = is_to_shared
                                    ? form->from == PTX_SPACE_GLOBAL ||
                                          (form->from == PTX_SPACE_SHARED && form->dimensions == 0)
                                    : form->from == PTX_SPACE_SHARED;
    const bool lacks_type = instruction->mode && form->dimensions == 0 && !instruction->type;
    return has_its_spaces && !lacks_type && form->has_mbarrier == is_to_shared &&
           (is_to_shared || !form->is_multicast) &&
           read_as_source(decoder, instruction, PTX_BULK_TO, form->dimensions ? "ww" : "wws") &&
           instruction->list.source_count == form->dimensions &&
           (!form->has_mbarrier || read_as_source(decoder, instruction, PTX_BULK_MBARRIER, "w")) &&
           (!form->is_multicast || read_as_source(decoder, instruction, PTX_BULK_BLOCKS, "s"));
}

// store = address "," values "," address
static bool read_store(PtxDecoder *decoder, PtxInstruction *instruction, const PtxBulkForm *form)
{
    const uint32_t bits = ptx_type_bits(instruction->type);
    instruction->flags |= PTX_FLAG_CLUSTER;
    return form->has_mbarrier && form->to != PTX_SPACE_GLOBAL && bits >= 32 &&
           bits * instruction->elements <= 128 &&
           read_as_source(decoder, instruction, PTX_BULK_TO, "w") &&
           ptx_lexer_accept(&decoder->lexer, ",") &&
           ptx_read_list(decoder, instruction, false) == instruction->elements &&
           read_as_source(decoder, instruction, PTX_BULK_MBARRIER, "w");
}

bool ptx_read_bulk_instruction(PtxDecoder *decoder, PtxInstruction *instruction)
{
    PtxBulkForm form = {0};
    while (decoder->lexer.token.kind == PTX_TOKEN_DIRECTIVE)
        if (!read_word(decoder, instruction, &form))
            return false;
    instruction->space = form.to;
    if (!(instruction->op == PTX_OP_BULK_COPY ? read_copy : read_store)(decoder, instruction,
                                                                        &form))
        return false;
    instruction->target = decoder->body->bulk_forms->len;
    g_array_append_val(decoder->body->bulk_forms, form);
    return true;
}
