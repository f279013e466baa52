// Reads the operands of an instruction: registers, literals, symbols, addresses and calls.
#include "sim/ptx/declaration.h"
#include "sim/ptx/decoder.h"
#include "sim/ptx/vocabulary.h"

static PtxOperand add_constant(PtxDecoder *decoder, PtxConstant constant)
{
    g_array_append_val(decoder->body->constants, constant);
    return -(PtxOperand)decoder->body->constants->len;
}

PtxOperand ptx_constant(PtxDecoder *decoder, uint64_t bits)
{
    PtxOperand operand =
        GPOINTER_TO_INT(g_hash_table_lookup(decoder->constants, GSIZE_TO_POINTER(bits)));
    if (operand == 0) {
        operand = add_constant(decoder, (PtxConstant){bits, NULL});
        g_hash_table_insert(decoder->constants, GSIZE_TO_POINTER(bits), GINT_TO_POINTER(operand));
    }
    return operand;
}

static bool add_source(PtxInstruction *instruction, PtxOperand operand)
{
    if (instruction->source_count == PTX_MAX_SOURCES)
        return false;
    instruction->sources[instruction->source_count++] = operand;
    return true;
}

// displacement = (("+" | "-") integer)?
static bool read_displacement(PtxLexer *lexer, uint64_t *displacement)
{
    *displacement = 0;
    const bool has_one = ptx_lexer_accept(lexer, "+") || ptx_token_is(&lexer->token, "-");
    return !has_one || ptx_lexer_integer(lexer, displacement);
}

static PtxSymbol *find_symbol(PtxDecoder *decoder, const PtxToken *token)
{
    const PtxName *const name = ptx_scope_find(decoder, token);
    if (name && name->kind != PTX_NAME_VARIABLE)
        return NULL;
    PtxSymbol *const symbol =
        name ? &name->variable->symbol
             : ptx_program_resolve(decoder->program, decoder->function->symbol.module,
                                   ptx_token_text(decoder, token));
    if (symbol)
        g_ptr_array_add(decoder->body->references, symbol);
    return symbol;
}

static bool give_shared_slot(PtxProgram *program, PtxVariable *variable)
{
    if (variable->symbol.linkage == PTX_LINK_EXTERN)
        variable->shared_slot = PTX_DYNAMIC_SHARED_SLOT;
    else if (variable->shared_slot == 0 && program->shared_slots_used < PTX_SHARED_SLOTS)
        variable->shared_slot = program->shared_slots_used++;
    return variable->shared_slot != 0;
}

// Where a name is: at a constant address, or at an offset in the running call's frame.
typedef struct {
    PtxSpace space;
    bool is_in_frame;
    uint64_t offset;
    const PtxVariable *variable; // whose address is known only when the program runs
} Place;

// place = name displacement
static bool read_place(PtxDecoder *decoder, Place *place)
{
    const PtxToken token = ptx_lexer_next(&decoder->lexer);
    *place = (Place){.space = PTX_SPACE_GLOBAL};
    if (token.kind != PTX_TOKEN_NAME || !read_displacement(&decoder->lexer, &place->offset))
        return false;

    const PtxName *const name = ptx_scope_find(decoder, &token);
    if (name && (name->kind == PTX_NAME_IN_FRAME || name->kind == PTX_NAME_KERNEL_PARAMETER)) {
        place->space = PTX_SPACE_LOCAL;
        place->is_in_frame = name->kind == PTX_NAME_IN_FRAME;
        place->offset += name->place.offset;
        return true;
    }
    PtxSymbol *const symbol = find_symbol(decoder, &token);
    if (!symbol)
        return false;
    PtxVariable *const variable = symbol->is_function ? NULL : (PtxVariable *)symbol;
    if (!variable) {
        place->offset += ptx_function_address(symbol);
    } else if (variable->space != PTX_SPACE_SHARED) {
        place->variable = variable;
        return symbol->linkage != PTX_LINK_EXTERN;
    } else {
        if (!give_shared_slot(decoder->program, variable))
            return false;
        place->space = PTX_SPACE_SHARED;
        place->variable = variable;
    }
    return true;
}

static PtxOperand address_constant(PtxDecoder *decoder, const Place *place)
{
    if (!place->variable)
        return ptx_constant(decoder, place->offset);
    if (place->space != PTX_SPACE_SHARED)
        return add_constant(decoder, (PtxConstant){place->offset, place->variable});
    // An unrolled loop names its array very often.
    const uint64_t bits = ptx_shared_slot_address(place->variable->shared_slot) + place->offset;
    PtxOperand operand =
        GPOINTER_TO_INT(g_hash_table_lookup(decoder->addresses, GSIZE_TO_POINTER(bits)));
    if (operand == 0) {
        operand = add_constant(decoder, (PtxConstant){bits, place->variable});
        g_hash_table_insert(decoder->addresses, GSIZE_TO_POINTER(bits), GINT_TO_POINTER(operand));
    }
    return operand;
}

// Some values have an instruction of their own. A plain mov becomes it; others get it first.
static bool add_computed_source(PtxDecoder *decoder, PtxInstruction *instruction, PtxOp op,
                                uint32_t target, uint64_t offset)
{
    PtxInstruction helper = ptx_blank_instruction(op, PTX_TYPE_B64);
    PtxInstruction *const computing = instruction->op == PTX_OP_MOV ? instruction : &helper;
    computing->op = op;
    computing->target = target;
    computing->offset = offset;
    if (computing == instruction)
        return true;
    helper.results[helper.result_count++] = ptx_new_register(decoder);
    ptx_emit(decoder, &helper);
    return add_source(instruction, helper.results[0]);
}

static PtxType type_of_next_source(const PtxInstruction *instruction)
{
    if (instruction->op == PTX_OP_SLCT && instruction->source_count < 2)
        return instruction->type;
    return instruction->op == PTX_OP_PACK ? PTX_TYPE_B32 : instruction->source_type;
}

// source = "!"? register | literal | special | place
static bool read_source(PtxDecoder *decoder, PtxInstruction *instruction)
{
    PtxLexer *const lexer = &decoder->lexer;
    if (ptx_lexer_accept(lexer, "!")) {
        instruction->flags |= PTX_FLAG_NEGATED;
        if (instruction->op != PTX_OP_SET && instruction->op != PTX_OP_SETP &&
            instruction->op != PTX_OP_VOTE && instruction->op != PTX_OP_BARRIER)
            return false;
    }
    PtxOperand operand;
    if (ptx_scope_find_register(decoder, &lexer->token, &operand)) {
        ptx_lexer_next(lexer);
        return add_source(instruction, operand);
    }
    PtxLiteral literal;
    if (ptx_lexer_literal(lexer, &literal)) {
        const uint64_t bits = ptx_literal_as(literal, type_of_next_source(instruction));
        return add_source(instruction, ptx_constant(decoder, bits));
    }
    PtxSpecial special;
    if (ptx_read_special(lexer, &special))
        return add_computed_source(decoder, instruction, PTX_OP_SPECIAL, special, 0);
    Place place;
    if (!read_place(decoder, &place))
        return false;
    if (place.is_in_frame)
        return add_computed_source(decoder, instruction, PTX_OP_FRAME_ADDRESS, 0, place.offset);
    return add_source(instruction, address_constant(decoder, &place));
}

// result = register | "_"
static bool read_result(PtxDecoder *decoder, PtxInstruction *instruction)
{
    PtxOperand operand = PTX_OPERAND_SINK;
    const PtxToken token = ptx_lexer_next(&decoder->lexer);
    if (instruction->result_count == PTX_MAX_RESULTS ||
        (!ptx_token_is(&token, "_") && !ptx_scope_find_register(decoder, &token, &operand)))
        return false;
    instruction->results[instruction->result_count++] = operand;
    return true;
}

// address = "[" (register displacement | integer | place) "]"
static bool read_address(PtxDecoder *decoder, PtxInstruction *instruction)
{
    PtxLexer *const lexer = &decoder->lexer;
    if (!ptx_lexer_accept(lexer, "["))
        return false;
    PtxOperand base = PTX_OPERAND_ZERO;
    Place place = {0};
    if (ptx_scope_find_register(decoder, &lexer->token, &base)) {
        ptx_lexer_next(lexer);
        if (!read_displacement(lexer, &place.offset))
            return false;
    } else if (!ptx_lexer_integer(lexer, &place.offset)) {
        if (!read_place(decoder, &place))
            return false;
        if (instruction->space == PTX_SPACE_GENERIC)
            instruction->space = place.space;
        if (place.is_in_frame)
            instruction->flags |= PTX_FLAG_IN_FRAME;
        if (place.variable)
            base = address_constant(decoder,
                                    &(Place){.space = place.space, .variable = place.variable});
    }
    // Only cp.async has a second address, whose displacement goes in `target`.
    if (instruction->source_count == 0)
        instruction->offset = place.offset;
    else
        instruction->target = (uint32_t)place.offset;
    if (!add_source(instruction, base))
        return false;
    // That of a tensor map goes on with coordinates.
    const bool has_coordinates =
        (instruction->op == PTX_OP_BULK_COPY || instruction->op == PTX_OP_NOTHING) &&
        ptx_lexer_accept(lexer, ",");
    return (!has_coordinates || ptx_read_list(decoder, instruction, false) > 0) &&
           ptx_lexer_accept(lexer, "]");
}

bool ptx_read_whole_address(PtxDecoder *decoder, PtxInstruction *instruction)
{
    PtxInstruction access = ptx_blank_instruction(instruction->op, PTX_TYPE_NONE);
    access.list = instruction->list;
    if (!read_address(decoder, &access) || (access.flags & PTX_FLAG_IN_FRAME))
        return false;
    instruction->list = access.list;
    if (access.offset == 0)
        return add_source(instruction, access.sources[0]);
    PtxInstruction sum = ptx_blank_instruction(PTX_OP_ADD, PTX_TYPE_U64);
    sum.results[sum.result_count++] = ptx_new_register(decoder);
    sum.sources[sum.source_count++] = access.sources[0];
    sum.sources[sum.source_count++] = ptx_constant(decoder, access.offset);
    ptx_emit(decoder, &sum);
    return add_source(instruction, sum.results[0]);
}

// list = element | "{" element ("," element)* "}"
uint32_t ptx_read_list(PtxDecoder *decoder, PtxInstruction *instruction, bool are_results)
{
    GArray *const listed = decoder->body->listed;
    PtxList *const list = &instruction->list;
    if (list->result_count + list->source_count == 0)
        list->first = listed->len;
    const bool has_braces = ptx_lexer_accept(&decoder->lexer, "{");
    uint32_t count = 0;
    do {
        PtxInstruction one = ptx_blank_instruction(PTX_OP_NOTHING, instruction->type);
        if (++count > PTX_MOST_FRAGMENT_REGISTERS ||
            !(are_results ? read_result : read_source)(decoder, &one))
            return 0;
        g_array_append_vals(listed, are_results ? one.results : one.sources, 1);
        ++*(are_results ? &list->result_count : &list->source_count);
    } while (has_braces && ptx_lexer_accept(&decoder->lexer, ","));
    return !has_braces || ptx_lexer_accept(&decoder->lexer, "}") ? count : 0;
}

// vector = element | "{" element ("," element)* "}"
static bool read_vector(PtxDecoder *decoder, PtxInstruction *instruction, bool is_result)
{
    const bool has_braces = ptx_lexer_accept(&decoder->lexer, "{");
    if (has_braces && instruction->op == PTX_OP_MOV)
        instruction->op = is_result ? PTX_OP_UNPACK : PTX_OP_PACK;
    uint32_t count = 0;
    do {
        if (!(is_result ? read_result : read_source)(decoder, instruction))
            return false;
        count++;
    } while (has_braces && ptx_lexer_accept(&decoder->lexer, ","));

    const bool is_access = instruction->op == PTX_OP_LD || instruction->op == PTX_OP_ST;
    return (!is_access || count == instruction->elements) &&
           (!has_braces || ptx_lexer_accept(&decoder->lexer, "}"));
}

static bool read_operand(PtxDecoder *decoder, PtxInstruction *instruction, char letter)
{
    switch (letter) {
    case 'd':
        return read_result(decoder, instruction);
    case 'p':
        return read_result(decoder, instruction) &&
               (!ptx_lexer_accept(&decoder->lexer, "|") || read_result(decoder, instruction));
    case 'a':
        return read_address(decoder, instruction);
    case 'w':
        return ptx_read_whole_address(decoder, instruction);
    case 's':
        return read_source(decoder, instruction);
    default:
        return read_vector(decoder, instruction, letter == 'D');
    }
}

static void skip_policy(PtxLexer *lexer, const PtxInstruction *instruction)
{
    PtxLexer ahead = *lexer;
    if (!(instruction->flags & PTX_FLAG_POLICY) || !ptx_lexer_accept(&ahead, ","))
        return;
    ptx_lexer_next(&ahead);
    if (ptx_token_is(&ahead.token, ";"))
        *lexer = ahead;
}

bool ptx_read_operands(PtxDecoder *decoder, PtxInstruction *instruction, const char *pattern)
{
    bool is_optional = false;
    for (const char *letter = pattern; *letter; letter++) {
        if (*letter == '?')
            is_optional = true;
        else if (letter != pattern && !ptx_lexer_accept(&decoder->lexer, ","))
            return is_optional;
        else if (!read_operand(decoder, instruction, *letter))
            return false;
        skip_policy(&decoder->lexer, instruction);
    }
    return true;
}

// arguments = (name ("," name)*)? ")"
static bool read_arguments(PtxDecoder *decoder, PtxCall *call)
{
    if (ptx_lexer_accept(&decoder->lexer, ")"))
        return true;
    do {
        const PtxToken token = ptx_lexer_next(&decoder->lexer);
        const PtxName *const name = ptx_scope_find(decoder, &token);
        if (!name || name->kind != PTX_NAME_IN_FRAME || name->place.offset < PTX_PARAMETERS_START)
            return false;
        const PtxParameter place = {name->place.offset - PTX_PARAMETERS_START, name->place.size};
        g_array_append_val(decoder->body->arguments, place);
        call->argument_count++;
    } while (ptx_lexer_accept(&decoder->lexer, ","));
    return ptx_lexer_accept(&decoder->lexer, ")");
}

// call = ("(" arguments ",")? (function | register) ("," "(" arguments)? ("," prototype)?
bool ptx_read_call(PtxDecoder *decoder, PtxInstruction *instruction)
{
    PtxLexer *const lexer = &decoder->lexer;
    PtxCall call = {.first_argument = decoder->body->arguments->len};
    if (ptx_lexer_accept(lexer, "(") && (!read_arguments(decoder, &call) ||
                                         call.argument_count > 1 || !ptx_lexer_accept(lexer, ",")))
        return false;
    call.has_result = call.argument_count == 1;

    const PtxToken callee = ptx_lexer_next(lexer);
    PtxOperand pointer;
    if (ptx_scope_find_register(decoder, &callee, &pointer)) {
        add_source(instruction, pointer);
    } else {
        const PtxSymbol *const symbol = find_symbol(decoder, &callee);
        if (!symbol || !symbol->is_function)
            return false;
        call.callee = (const PtxFunction *)symbol;
    }
    while (ptx_lexer_accept(lexer, ",")) {
        if (!ptx_lexer_accept(lexer, "("))
            ptx_lexer_next(lexer);
        else if (!read_arguments(decoder, &call))
            return false;
    }
    instruction->target = decoder->body->calls->len;
    g_array_append_val(decoder->body->calls, call);
    return true;
}
