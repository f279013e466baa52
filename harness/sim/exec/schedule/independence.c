// Looks through a kernel, and all that it calls, for a way in which blocks could hear of each
// other.
#include "sim/exec/schedule/independence.h"

#include "sim/exec/ops/special.h"
#include "sim/exec/schedule/steps.h"
#include "sim/exec/state/site.h"

// Chains of calls multiply, and sites are limited, so a kernel with more than these keeps one core.
enum { MOST_SITES = EXEC_MAX_SITES / 16 };

// An atomic whose result nothing reads tells its block nothing, and can be made later.
static bool depends_on_order(const PtxInstruction *instruction)
{
    const bool may_be_global =
        instruction->space == PTX_SPACE_GLOBAL || instruction->space == PTX_SPACE_GENERIC;
    switch (instruction->op) {
    case PTX_OP_LD:
    case PTX_OP_ST:
        return may_be_global && instruction->order != PTX_ORDER_WEAK;
    case PTX_OP_ATOM:
        return may_be_global && (!(instruction->flags & PTX_FLAG_RESULT_UNUSED) ||
                                 instruction->mode == PTX_MODE_CAS);
    default:
        return exec_reads_clock(instruction);
    }
}

// Makes the callee's context, and adds it to those to look through unless it is there.
static bool follow_call(ExecDevice *device, ExecContext *caller, const PtxInstruction *instruction,
                        GPtrArray *contexts)
{
    const PtxFunction *const callee =
        g_array_index(caller->code->body->calls, PtxCall, instruction->target).callee;
    if (!callee || callee->builtin == PTX_BUILTIN_MALLOC || callee->builtin == PTX_BUILTIN_FREE)
        return false;
    if (callee->builtin != PTX_BUILTIN_NONE || !callee->text || callee->is_kernel)
        return true;
    ExecContext *const context = exec_context(device, caller, instruction, callee);
    caller->callees[instruction->target] = context;
    // A recursive call is given the context of an outer one.
    if (context && context->caller == caller && context->call == instruction)
        g_ptr_array_add(contexts, context);
    return context != NULL;
}

bool exec_blocks_are_independent(ExecDevice *device, ExecContext *kernel)
{
    g_autoptr(GPtrArray) contexts = g_ptr_array_new();
    g_ptr_array_add(contexts, kernel);
    uint64_t sites = 0;
    for (guint i = 0; i < contexts->len; i++) {
        ExecContext *const context = g_ptr_array_index(contexts, i);
        const uint32_t count = context->code->body->instructions->len;
        exec_plan_steps(context->code, device->vectors);
        for (uint32_t index = 0; index < count; index++) {
            const PtxInstruction *const instruction = &context->code->instructions[index];
            const guint known = contexts->len;
            if (depends_on_order(instruction) ||
                (instruction->op == PTX_OP_CALL &&
                 !follow_call(device, context, instruction, contexts)))
                return false;
            if (contexts->len > known)
                sites += context->callees[instruction->target]->code->body->instructions->len;
            if (sites > MOST_SITES)
                return false;
        }
    }
    return true;
}
