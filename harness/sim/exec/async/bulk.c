// Starts each lane's copy, for each block that is to get it.
#include "sim/exec/async/bulk.h"

#include "sim/exec/async/box.h"
#include "sim/exec/ops/atomic.h"
#include "sim/exec/ops/layout.h"
#include "sim/exec/state/undefined.h"

enum { BOX_ALIGNMENT = 128 };

static uint64_t operand(const ExecRun *run, size_t index)
{
    return exec_source(run, index)[lowest_lane(run->lanes)];
}

static void copy_plainly(ExecTransfer *transfer, const PtxBulkForm *form, uint64_t destination)
{
    ExecRun *const run = transfer->run;
    const ExecTarget to = exec_aim(run, EXEC_STORE, form->to, destination);
    const ExecTarget from = exec_aim(run, EXEC_LOAD, form->from, operand(run, PTX_BULK_FROM));
    const ExecTarget size = {form->to, (uint32_t)operand(run, PTX_BULK_SIZE), NULL};
    transfer->bytes = size.address;
    if (exec_check_multiple(run, &to, EXEC_CHUNK_BYTES, "the destination of a bulk copy") &&
        exec_check_multiple(run, &from, EXEC_CHUNK_BYTES, "the source of a bulk copy") &&
        exec_check_multiple(run, &size, EXEC_CHUNK_BYTES, "the size of a bulk copy") &&
        size.address > 0)
        exec_transfer_move(transfer, to, from, (uint32_t)size.address);
}

static void copy_box(ExecTransfer *transfer, const PtxBulkForm *form, uint64_t destination)
{
    ExecRun *const run = transfer->run;
    const uint32_t shared =
        (uint32_t)(form->to == PTX_SPACE_SHARED ? destination : operand(run, PTX_BULK_FROM));
    const ExecTarget target = exec_aim(run, EXEC_LOAD, PTX_SPACE_SHARED, shared);
    ExecBox box;
    if (exec_check_multiple(run, &target, BOX_ALIGNMENT, "the shared address of a tensor copy") &&
        exec_box_find(run, form, &box))
        exec_box_copy(transfer, &box, shared);
}

static void copy_to(ExecRun *run, const PtxBulkForm *form, uint64_t destination, uint64_t mbarrier,
                    bool repeats)
{
    ExecTransfer transfer = exec_transfer_begin(run);
    transfer.repeats = repeats;
    (form->dimensions > 0 ? copy_box : copy_plainly)(&transfer, form, destination);
    const ExecTarget target = exec_aim(run, EXEC_ATOMIC, PTX_SPACE_SHARED, mbarrier);
    exec_transfer_end(&transfer, form->has_mbarrier ? &target : NULL);
}

static void start_copy(ExecRun *run, const PtxBulkForm *form)
{
    const uint64_t destination = operand(run, PTX_BULK_TO);
    const uint64_t mbarrier = operand(run, PTX_BULK_MBARRIER);
    const uint32_t blocks = (uint16_t)operand(run, PTX_BULK_BLOCKS);
    if (!form->is_multicast)
        copy_to(run, form, destination, mbarrier, false);
    else if (blocks >> run->cluster->size != 0)
        exec_stop(run, exec_threads(run, run->lanes), EXEC_ILLEGAL,
                  "a multicast's mask is 0x%x, and the cluster has %u block%s", blocks,
                  run->cluster->size, run->cluster->size == 1 ? "" : "s");
    else
        FOR_EACH_LANE (rank, blocks)
            copy_to(run, form, exec_address_in_rank(run, destination, rank),
                    exec_address_in_rank(run, mbarrier, rank), rank != lowest_lane(blocks));
}

static void store_values(ExecRun *run, const PtxBulkForm *form)
{
    const PtxInstruction *const instruction = run->instruction;
    const uint32_t lane = lowest_lane(run->lanes);
    const uint32_t size = ptx_type_bits(instruction->type) / 8;
    ExecTransfer transfer = exec_transfer_begin(run);
    ExecPiece piece = {.size = size * instruction->elements,
                       .kind = instruction->mode ? EXEC_ATOMIC : EXEC_STORE};
    transfer.bytes = piece.size;
    const ExecTarget to = exec_aim(run, EXEC_ATOMIC, form->to, operand(run, PTX_BULK_TO));
    if (to.space != PTX_SPACE_SHARED)
        exec_stop(run, exec_threads(run, run->lanes), EXEC_ILLEGAL,
                  "st.async can reach only shared memory");
    uint8_t *const bytes =
        !exec_has_stopped(run) &&
                exec_check_multiple(run, &to, piece.size, "the address of a st.async")
            ? exec_transfer_touch(&transfer, to, &piece)
            : NULL;
    for (uint32_t i = 0; bytes && i < instruction->elements; i++) {
        const PtxOperand source = ptx_listed_sources(exec_running_body(run), instruction)[i];
        const uint8_t *const value = (const uint8_t *)&exec_values(run->frame, source)[lane];
        const size_t at = (size_t)i * size;
        if (instruction->mode)
            exec_update_bytes(&transfer.update, false, bytes + at, value, size);
        else
            memcpy(bytes + at, value, size);
        uint8_t *const states =
            memset(piece.region->states + piece.offset + at, EXEC_BYTE_DEFINED, size);
        exec_store_taint(run, exec_taint_of(run, source, lane), lane, false, states, size);
    }
    const ExecTarget mbarrier =
        exec_aim(run, EXEC_ATOMIC, form->to, operand(run, PTX_BULK_MBARRIER));
    exec_transfer_end(&transfer, &mbarrier);
}

static void for_each_lane(ExecRun *run, void (*start)(ExecRun *run, const PtxBulkForm *form))
{
    const PtxInstruction *const instruction = run->instruction;
    const PtxBulkForm *const form =
        &g_array_index(exec_running_body(run)->bulk_forms, PtxBulkForm, instruction->target);
    for (size_t i = 0; i < instruction->source_count; i++)
        exec_use_operand(run, instruction->sources[i], UINT16_MAX, EXEC_USE_ADDRESS);
    FOR_EACH_LANE (lane, run->lanes) {
        run->lanes = 1U << lane;
        if (!exec_has_stopped(run))
            start(run, form);
    }
}

void exec_bulk_copy(ExecRun *run)
{
    for_each_lane(run, start_copy);
}

void exec_store_async(ExecRun *run)
{
    for_each_lane(run, store_values);
}
