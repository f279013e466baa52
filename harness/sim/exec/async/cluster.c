// The cluster's barrier, addresses in other blocks, and setmaxnreg.
#include "sim/exec/async/cluster.h"

#include "sim/exec/async/mbarrier.h"
#include "sim/exec/state/budget.h"
#include "sim/exec/state/undefined.h"
#include "sim/exec/state/waits.h"
#include "sim/model/cards.h"

static uint64_t window_of(const ExecRun *run)
{
    return run->instruction->space == PTX_SPACE_GENERIC ? EXEC_SHARED_WINDOW : 0;
}

static void give_for_address(ExecRun *run, bool gives_rank)
{
    const PtxInstruction *const instruction = run->instruction;
    exec_use_operand(run, instruction->sources[0], UINT32_MAX, EXEC_USE_ADDRESS);
    exec_use_operand(run, instruction->sources[1], UINT32_MAX, EXEC_USE_ADDRESS);
    FOR_EACH_LANE (lane, run->lanes) {
        const uint64_t address = exec_source(run, 0)[lane] - window_of(run);
        const uint32_t rank = (uint32_t)exec_source(run, 1)[lane];
        run->frame->registers[instruction->results[0]].of[lane] =
            gives_rank ? exec_rank_at(run, address)
                       : exec_address_in_rank(run, address, rank) + window_of(run);
    }
    run->frame->undefined[instruction->results[0]] &= ~run->lanes;
}

void exec_map_address(ExecRun *run)
{
    give_for_address(run, false);
}

void exec_get_rank(ExecRun *run)
{
    give_for_address(run, true);
}

static void end_phase(ExecRun *run)
{
    ExecCluster *const cluster = run->cluster;
    const ExecSignal signal = {.kind = EXEC_SIGNAL_END_PHASE, .barrier = &cluster->barrier};
    EXEC_ANNOUNCE(run, signal, &signal);
    cluster->barrier.phase++;
    cluster->barrier.pending = cluster->barrier.expected;
    for (uint32_t rank = 0; rank < cluster->size; rank++) {
        ExecBlockState *const block = cluster->blocks[rank];
        for (uint32_t i = 0; i < block->seen.warp_count; i++)
            block->warps[i].cluster_arrived = 0;
        exec_wake(run, block);
    }
}

static void arrive(ExecRun *run, PtxOrder order)
{
    ExecMbarrier *const barrier = &run->cluster->barrier;
    const uint32_t lanes = run->lanes & ~run->warp->cluster_arrived;
    if (lanes == 0)
        return;
    const ExecSignal signal = {EXEC_SIGNAL_ARRIVE, exec_threads(run, lanes), order, barrier, false};
    EXEC_ANNOUNCE(run, signal, &signal);
    run->warp->cluster_arrived |= lanes;
    barrier->pending -= count_lanes(lanes);
    exec_note_change(run);
    if (barrier->pending == 0)
        end_phase(run);
}

void exec_cluster_arrive(ExecRun *run)
{
    run->warp->cluster_owing |= run->lanes;
    arrive(run, run->instruction->order);
}

void exec_cluster_leave(ExecRun *run)
{
    run->cluster->barrier.expected -= count_lanes(run->lanes);
    arrive(run, PTX_ORDER_RELEASE);
}

uint32_t exec_cluster_wait(ExecRun *run)
{
    run->lanes &= run->warp->cluster_owing & ~run->warp->cluster_arrived;
    run->warp->cluster_owing &= ~run->lanes;
    if (run->lanes != 0)
        exec_announce_signal(run, EXEC_SIGNAL_PASS, &run->cluster->barrier);
    return run->lanes;
}

uint32_t exec_set_registers(ExecRun *run)
{
    const ExecBlockState *const block = run->block;
    const uint32_t wanted = (uint32_t)exec_source(run, 0)[lowest_lane(run->lanes)];
    uint64_t total = wanted;
    for (uint32_t i = 0; i < block->seen.warp_count; i++)
        if (i != run->warp->index && block->seen.live_lanes[i] != 0)
            total += block->warps[i].registers ? block->warps[i].registers : run->launch->registers;
    if (run->instruction->mode == PTX_MODE_INC && total * LANES > CARD_REGISTERS)
        return 0;
    run->warp->registers = wanted;
    return run->lanes;
}
