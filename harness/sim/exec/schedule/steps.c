// Gives each instruction its handler, and finds the stretches that lanes go through together.
#include "sim/exec/schedule/steps.h"

#include "sim/exec/async/bulk.h"
#include "sim/exec/async/cluster.h"
#include "sim/exec/async/groups.h"
#include "sim/exec/async/mbarrier.h"
#include "sim/exec/ops/access.h"
#include "sim/exec/ops/arithmetic.h"
#include "sim/exec/ops/atomic.h"
#include "sim/exec/ops/special.h"
#include "sim/exec/ops/whole.h"

static void nap(ExecRun *run)
{
    exec_note_poll(run, NULL, 0);
}

static void do_nothing(G_GNUC_UNUSED ExecRun *run)
{
}

static void trap(ExecRun *run)
{
    exec_stop(run, exec_threads(run, run->lanes), EXEC_TRAPPED, "a thread ran into a trap");
}

static void refuse(ExecRun *run)
{
    exec_stop(run, exec_threads(run, run->lanes), EXEC_UNSUPPORTED, "%s",
              (const char *)g_ptr_array_index(run->frame->context->code->body->complaints,
                                              run->instruction->target));
}

// Of the instructions that have only one.
static ExecHandler *const handlers[PTX_OP_UNSUPPORTED + 1] = {
    [PTX_OP_MAPA] = exec_map_address,
    [PTX_OP_GETCTARANK] = exec_get_rank,
    [PTX_OP_CP_ASYNC] = exec_copy,
    [PTX_OP_CP_COMMIT] = exec_commit_copies,
    [PTX_OP_CP_WAIT] = exec_wait_for_copies,
    [PTX_OP_CP_ARRIVE] = exec_copies_arrive,
    [PTX_OP_BULK_COPY] = exec_bulk_copy,
    [PTX_OP_STORE_ASYNC] = exec_store_async,
    [PTX_OP_BULK_COMMIT] = exec_commit_copies,
    [PTX_OP_BULK_WAIT] = exec_wait_for_copies,
    [PTX_OP_MBARRIER_INIT] = exec_mbarrier_init,
    [PTX_OP_MBARRIER_INVAL] = exec_mbarrier_inval,
    [PTX_OP_MBARRIER_ARRIVE] = exec_mbarrier_arrive,
    [PTX_OP_MBARRIER_EXPECT] = exec_mbarrier_count_bytes,
    [PTX_OP_MBARRIER_COMPLETE] = exec_mbarrier_count_bytes,
    [PTX_OP_MBARRIER_PENDING] = exec_mbarrier_pending,
    [PTX_OP_CLUSTER_ARRIVE] = exec_cluster_arrive,
    [PTX_OP_FENCE] = exec_fence,
    [PTX_OP_PROXY_FENCE] = exec_proxy_fence,
    [PTX_OP_SLEEP] = nap,
    [PTX_OP_NOTHING] = do_nothing,
    [PTX_OP_TRAP] = trap,
    [PTX_OP_UNSUPPORTED] = refuse,
};

static ExecAttempt *const attempts[PTX_OP_UNSUPPORTED + 1] = {
    [PTX_OP_MBARRIER_WAIT] = exec_mbarrier_wait,
    [PTX_OP_CLUSTER_WAIT] = exec_cluster_wait,
    [PTX_OP_SETMAXNREG] = exec_set_registers,
};

// NULL for an instruction that may send lanes elsewhere, or make them wait: see warp.c.
static ExecHandler *choose_handler(const ExecCode *code, const PtxInstruction *instruction,
                                   ExecVectorSet set)
{
    switch (instruction->op) {
    case PTX_OP_SPECIAL:
    case PTX_OP_FRAME_ADDRESS:
    case PTX_OP_ACTIVEMASK:
        return exec_choose_special(instruction, set);
    case PTX_OP_LD:
    case PTX_OP_ST:
        return exec_choose_access(code->function, instruction, set);
    case PTX_OP_ATOM:
        return exec_choose_atomic(instruction, set);
    default:
        return instruction->op <= PTX_OP_LAST_ARITHMETIC ? exec_arithmetic
                                                         : handlers[instruction->op];
    }
}

static ExecStep plan_step(const ExecCode *code, const PtxInstruction *instruction,
                          ExecVectorSet set)
{
    ExecStep step = {.instruction = instruction,
                     .handler = choose_handler(code, instruction, set),
                     .attempt = attempts[instruction->op],
                     .result = instruction->results[0]};
    if (instruction->op > PTX_OP_LAST_ARITHMETIC || instruction->op == PTX_OP_ISSPACEP)
        return step;
    step.operation = exec_choose_arithmetic(instruction, set);
    step.is_simple = instruction->guard < 0 && instruction->result_count == 1 &&
                     instruction->source_count <= EXEC_SIMPLE_SOURCES;
    for (size_t i = 0; i < EXEC_SIMPLE_SOURCES; i++) {
        step.sources[i] = instruction->sources[i];
        step.reads_result |= step.sources[i] == step.result;
    }
    return step;
}

static bool can_reuse_rows(const PtxInstruction *load)
{
    const bool is_one_region = load->space == PTX_SPACE_SHARED || load->space == PTX_SPACE_GLOBAL ||
                               load->space == PTX_SPACE_CONST;
    return is_one_region && load->guard < 0 && load->order == PTX_ORDER_WEAK &&
           ptx_type_bits(load->type) == 32 && !ptx_type_is_signed(load->type) &&
           load->elements == 1 && load->offset % sizeof(uint32_t) == 0 &&
           !(load->flags & PTX_FLAG_IN_FRAME);
}

// Follows what each of the kept rows will hold, through each stretch.
static void mark_reused_rows(ExecCode *code)
{
    const PtxInstruction *kept_by[EXEC_KEPT_ROWS] = {0};
    for (uint32_t i = 0; i < code->body->instructions->len; i++) {
        const PtxInstruction *const instruction = &code->instructions[i];
        if (instruction->op == PTX_OP_LD) {
            const PtxInstruction **const earlier =
                &kept_by[(uint32_t)instruction->sources[0] % EXEC_KEPT_ROWS];
            code->steps[i].reuses_rows = can_reuse_rows(instruction) && *earlier &&
                                         (*earlier)->sources[0] == instruction->sources[0] &&
                                         (*earlier)->space == instruction->space;
            *earlier = can_reuse_rows(instruction) ? instruction : NULL;
        }
        for (size_t result = 0; result < instruction->result_count; result++) {
            const PtxInstruction **const earlier =
                &kept_by[(uint32_t)instruction->results[result] % EXEC_KEPT_ROWS];
            if (*earlier && (*earlier)->sources[0] == instruction->results[result])
                *earlier = NULL;
        }
        // An atomic may be postponed, and leave its region out of date.
        if (code->steps[i].stretch == 1 || instruction->op == PTX_OP_ATOM)
            memset(kept_by, 0, sizeof kept_by);
    }
}

void exec_plan_steps(ExecCode *code, ExecVectorSet set)
{
    if (code->steps)
        return;
    const uint32_t count = code->body->instructions->len;
    // Other lanes may be waiting at a branch's target, and those inside a call stand at the call.
    g_autofree bool *is_meeting_place = g_new0(bool, count);
    for (uint32_t i = 0; i < count; i++) {
        is_meeting_place[i] |= code->instructions[i].op == PTX_OP_CALL;
        if (code->instructions[i].op == PTX_OP_BRA)
            is_meeting_place[code->instructions[i].target] = true;
    }
    code->steps = g_new(ExecStep, count);
    for (uint32_t i = count; i-- > 0;) {
        const PtxInstruction *const instruction = &code->instructions[i];
        ExecStep *const step = &code->steps[i];
        *step = plan_step(code, instruction, set);
        // Instructions are counted as their stretch begins, and the clock reads that count.
        const bool is_last = i + 1 == count || !step->handler || is_meeting_place[i + 1] ||
                             instruction->op == PTX_OP_TRAP || exec_reads_clock(instruction);
        step->stretch = is_last ? 1 : step[1].stretch + 1;
    }
    mark_reused_rows(code);
}
