// Finds the span of instructions over which each register matters, then hands out numbers in one
// pass. A thread sees the same values as before, whatever its path.
#include "sim/ptx/registers.h"

#define NONE UINT32_MAX

// A tangle that takes more steps than this keeps a register for each value.
enum { MOST_STEPS = 1 << 24 };

// Instructions that are entered only at the first, and left only at the last.
typedef struct {
    uint32_t first;
    uint32_t last;
    uint32_t first_branch_in; // a block; `next_branch` links the others that branch here
    uint32_t next_branch;
    // The register in hand, if the block overwrites it, and if it matters on entry.
    uint32_t overwrites;
    uint32_t needs;
} Block;

typedef struct {
    uint32_t instruction;
    uint32_t block;
    uint32_t next; // of the same register
    bool is_read;
} Mention;

typedef struct {
    uint32_t first_mention;
    uint32_t last_mention;
    uint32_t from;
    uint32_t to;
    uint32_t next_starting; // these link the registers that start, or end, at one instruction
    uint32_t next_ending;
    uint32_t number;
} Register;

typedef struct {
    const PtxBody *body;
    PtxInstruction *instructions;
    uint32_t count;
    Register *registers;
    uint32_t register_count;
    Block *blocks;
    GArray *mentions;
    uint32_t *stack; // of blocks
    uint64_t steps;
} Flow;

// The guard counts among them.
static size_t read_operands(const PtxInstruction *instruction)
{
    return 1U + PTX_MAX_SOURCES + instruction->list.source_count;
}

static size_t all_operands(const PtxInstruction *instruction)
{
    return read_operands(instruction) + PTX_MAX_RESULTS + instruction->list.result_count;
}

// Those that are read come first.
static PtxOperand *operand_at(const Flow *flow, PtxInstruction *instruction, size_t index)
{
    if (index <= PTX_MAX_SOURCES)
        return index == 0 ? &instruction->guard : &instruction->sources[index - 1];
    if (index < read_operands(instruction))
        return &ptx_listed_sources(flow->body, instruction)[index - 1 - PTX_MAX_SOURCES];
    index -= read_operands(instruction);
    return index < PTX_MAX_RESULTS
               ? &instruction->results[index]
               : &ptx_listed_results(flow->body, instruction)[index - PTX_MAX_RESULTS];
}

static bool leaves(const PtxInstruction *instruction)
{
    return instruction->op == PTX_OP_BRA || instruction->op == PTX_OP_RET ||
           instruction->op == PTX_OP_EXIT;
}

static void find_blocks(Flow *flow, uint32_t *block_of)
{
    g_autofree bool *is_target = g_new0(bool, flow->count);
    for (uint32_t i = 0; i < flow->count; i++)
        if (flow->instructions[i].op == PTX_OP_BRA)
            is_target[flow->instructions[i].target] = true;
    uint32_t count = 0;
    for (uint32_t i = 0; i < flow->count; i++) {
        if (i == 0 || is_target[i] || leaves(&flow->instructions[i - 1]))
            flow->blocks[count++] = (Block){.first = i, .first_branch_in = NONE};
        block_of[i] = count - 1;
        flow->blocks[count - 1].last = i;
    }
    for (uint32_t i = 0; i < count; i++) {
        const PtxInstruction *const last = &flow->instructions[flow->blocks[i].last];
        if (last->op != PTX_OP_BRA)
            continue;
        Block *const target = &flow->blocks[block_of[last->target]];
        flow->blocks[i].next_branch = target->first_branch_in;
        target->first_branch_in = i;
    }
}

static void list_mentions(Flow *flow, const uint32_t *block_of)
{
    for (uint32_t i = 0; i < flow->register_count; i++)
        flow->registers[i] = (Register){.first_mention = NONE, .from = NONE, .number = NONE};
    for (uint32_t i = 0; i < flow->count; i++) {
        for (size_t index = 0; index < all_operands(&flow->instructions[i]); index++) {
            const PtxOperand operand = *operand_at(flow, &flow->instructions[i], index);
            if (operand <= PTX_OPERAND_SINK)
                continue;
            Register *const own = &flow->registers[operand];
            if (own->first_mention == NONE)
                own->first_mention = flow->mentions->len;
            else
                g_array_index(flow->mentions, Mention, own->last_mention).next =
                    flow->mentions->len;
            own->last_mention = flow->mentions->len;
            const Mention mention = {i, block_of[i], NONE,
                                     index < read_operands(&flow->instructions[i])};
            g_array_append_val(flow->mentions, mention);
        }
    }
}

static void extend(Register *own, uint32_t instruction)
{
    own->from = MIN(own->from, instruction);
    own->to = MAX(own->to, instruction);
}

// The register is wanted as a block begins, unless that block has overwritten it by then.
static void need(Flow *flow, uint32_t index, uint32_t block, uint32_t *depth)
{
    flow->steps++;
    if (flow->blocks[block].overwrites == index || flow->blocks[block].needs == index)
        return;
    flow->blocks[block].needs = index;
    flow->stack[(*depth)++] = block;
}

// Walks back from each read to the writes that it may see. Returns whether it may see none.
static bool find_span(Flow *flow, uint32_t index)
{
    Register *const own = &flow->registers[index];
    uint32_t depth = 0;
    for (uint32_t at = own->first_mention; at != NONE;) {
        const Mention *const mention = &g_array_index(flow->mentions, Mention, at);
        extend(own, mention->instruction);
        if (mention->is_read)
            need(flow, index, mention->block, &depth);
        else if (flow->instructions[mention->instruction].guard < 0)
            flow->blocks[mention->block].overwrites = index;
        at = mention->next;
    }
    while (depth > 0) {
        const uint32_t number = flow->stack[--depth];
        const Block *const block = &flow->blocks[number];
        extend(own, block->first);
        const PtxInstruction *const before =
            number > 0 ? &flow->instructions[block->first - 1] : NULL;
        if (before && (!leaves(before) || before->guard >= 0)) {
            extend(own, block->first - 1);
            need(flow, index, number - 1, &depth);
        }
        for (uint32_t in = block->first_branch_in; in != NONE; in = flow->blocks[in].next_branch) {
            extend(own, flow->blocks[in].last);
            need(flow, index, in, &depth);
        }
    }
    return flow->blocks[0].needs == index;
}

// A number is free only after its last instruction, so a result never lands on another's source.
// Returns how many are in use, given how many were.
static uint32_t give_numbers(Flow *flow, uint32_t used)
{
    Register *const registers = flow->registers;
    g_autofree uint32_t *starting = g_new0(uint32_t, flow->count);
    g_autofree uint32_t *ending = g_new0(uint32_t, flow->count);
    g_autofree uint32_t *spare = g_new0(uint32_t, flow->register_count);
    uint32_t spare_count = 0;
    for (uint32_t i = PTX_OPERAND_SINK + 1; i < flow->register_count; i++) {
        if (registers[i].from == NONE)
            continue;
        registers[i].next_starting = starting[registers[i].from];
        registers[i].next_ending = ending[registers[i].to];
        starting[registers[i].from] = ending[registers[i].to] = i;
    }
    for (uint32_t i = 0; i < flow->count; i++) {
        for (uint32_t each = starting[i]; each; each = registers[each].next_starting)
            if (registers[each].number == NONE)
                registers[each].number = spare_count > 0 ? spare[--spare_count] : used++;
        for (uint32_t each = ending[i]; each; each = registers[each].next_ending)
            spare[spare_count++] = registers[each].number;
        for (size_t index = 0; index < all_operands(&flow->instructions[i]); index++) {
            PtxOperand *const operand = operand_at(flow, &flow->instructions[i], index);
            if (*operand > PTX_OPERAND_SINK)
                *operand = (PtxOperand)registers[*operand].number;
        }
    }
    return used;
}

void ptx_share_registers(PtxBody *body)
{
    const uint32_t count = body->instructions->len;
    g_autofree Register *registers = g_new0(Register, body->register_count);
    g_autofree Block *blocks = g_new0(Block, count);
    g_autofree uint32_t *block_of = g_new0(uint32_t, count);
    g_autofree uint32_t *stack = g_new0(uint32_t, count);
    g_autoptr(GArray) mentions = g_array_new(FALSE, FALSE, sizeof(Mention));
    Flow flow = {body,
                 (PtxInstruction *)body->instructions->data,
                 count,
                 registers,
                 body->register_count,
                 blocks,
                 mentions,
                 stack,
                 0};
    find_blocks(&flow, block_of);
    list_mentions(&flow, block_of);

    uint32_t used = PTX_OPERAND_SINK + 1;
    for (uint32_t i = used; i < body->register_count && flow.steps < MOST_STEPS; i++)
        if (find_span(&flow, i))
            registers[i].number = used++;
    if (flow.steps < MOST_STEPS)
        body->register_count = give_numbers(&flow, used);
    else
        used = body->register_count;
    body->unset_register_count = used - (PTX_OPERAND_SINK + 1);
}
