// An mbarrier's state is kept with its block. Its bytes in shared memory only say where.
#include "sim/exec/async/mbarrier.h"

#include "sim/exec/ops/access.h"
#include "sim/exec/ops/layout.h"
#include "sim/exec/state/undefined.h"
#include "sim/exec/state/waits.h"

enum { MBARRIER_BYTES = 8, MOST_COUNT = (1 << 20) - 1 };

// What an arrival returns holds the phase, and above it the arrivals that were pending.
enum { TOKEN_PENDING_SHIFT = 32 };

#define MBARRIER_MARK UINT64_C(0x6d62617200000000)

void exec_announce_signal(const ExecRun *run, ExecSignalKind kind, const ExecMbarrier *barrier)
{
    const ExecSignal signal = {kind, exec_threads(run, run->lanes), run->instruction->order,
                               barrier, (run->instruction->flags & PTX_FLAG_PARITY) != 0};
    EXEC_ANNOUNCE(run, signal, &signal);
}

static ExecBlockState *block_of(const ExecRegion *region)
{
    return (ExecBlockState *)exec_block_of(region); // which begins with it
}

// Whether or not it is in use.
static ExecMbarrier *record_at(const ExecRegion *region, uint64_t offset)
{
    const ExecBlockState *const block = block_of(region);
    const uint64_t index = exec_read_bytes(region->bytes + offset, MBARRIER_BYTES) - MBARRIER_MARK;
    ExecMbarrier *const barrier =
        index < block->mbarrier_count ? g_ptr_array_index(block->mbarriers, index) : NULL;
    return barrier && barrier->region == region && barrier->offset == offset ? barrier : NULL;
}

ExecMbarrier *exec_mbarrier_at(const ExecTarget *target)
{
    const ExecRegion *const region = target->region;
    if (!region || region->space != PTX_SPACE_SHARED || region->size < MBARRIER_BYTES ||
        target->address - region->base > region->size - MBARRIER_BYTES)
        return NULL;
    ExecMbarrier *const barrier = record_at(region, target->address - region->base);
    return barrier && barrier->id != 0 ? barrier : NULL;
}

static bool find_place(ExecRun *run, const ExecTarget *target, ExecPiece *place)
{
    *place = (ExecPiece){.size = MBARRIER_BYTES, .kind = EXEC_ATOMIC};
    if (target->space != PTX_SPACE_SHARED)
        exec_stop(run, exec_threads(run, run->lanes), EXEC_ILLEGAL,
                  "an mbarrier has to be in shared memory");
    else if (exec_check_multiple(run, target, MBARRIER_BYTES, "the address of an mbarrier") &&
             exec_resolve_piece(run, target, place))
        return true;
    // Without it, the threads that remain could only wait for ever.
    exec_stop(run, exec_threads(run, run->lanes), EXEC_FAULTED, "a thread used a bad address");
    return false;
}

ExecMbarrier *exec_use_mbarrier(ExecRun *run, const ExecTarget *target)
{
    ExecMbarrier *const barrier = exec_mbarrier_at(target);
    ExecPiece place;
    if (!barrier && find_place(run, target, &place))
        exec_announce_signal(run, EXEC_SIGNAL_NOT_SET_UP,
                             &(ExecMbarrier){.region = place.region, .offset = place.offset});
    return barrier;
}

static ExecTarget aim(ExecRun *run, uint32_t lane)
{
    return exec_aim(run, EXEC_ATOMIC, run->instruction->space,
                    exec_source(run, 0)[lane] + exec_displacement(run));
}

// Runs for the running lanes, which all name this mbarrier. Returns those that are done.
typedef uint32_t Use(ExecRun *run, ExecMbarrier *barrier);

static uint32_t use_each(ExecRun *run, Use *use)
{
    const uint32_t lanes = run->lanes;
    const uint64_t *const addresses = exec_source(run, 0);
    exec_use_operand(run, run->instruction->sources[0], UINT32_MAX, EXEC_USE_ADDRESS);
    exec_use_operand(run, run->instruction->sources[1], 1, EXEC_USE_ATOMIC);
    uint32_t done = 0;
    for (uint32_t left = lanes; left != 0 && !exec_has_stopped(run);) {
        const uint32_t first = lowest_lane(left);
        run->lanes = 0;
        FOR_EACH_LANE (lane, left)
            run->lanes |= (uint32_t)(addresses[lane] == addresses[first]) << lane;
        left &= ~run->lanes;
        const ExecTarget target = aim(run, first);
        ExecMbarrier *const barrier = exec_use_mbarrier(run, &target);
        done |= barrier ? use(run, barrier) : 0;
    }
    run->lanes = lanes;
    return done;
}

static bool read_count(ExecRun *run, uint32_t lane, uint32_t least, uint32_t *count)
{
    *count = (uint32_t)exec_source(run, 1)[lane];
    if (*count < least || *count > MOST_COUNT)
        exec_stop(run, exec_threads(run, 1U << lane), EXEC_ILLEGAL,
                  "an mbarrier is given the count %u, which must be from %u to %d", *count, least,
                  MOST_COUNT);
    return !exec_has_stopped(run);
}

// Returns what its bytes are to hold.
static uint64_t set_up(ExecRun *run, const ExecPiece *place, uint32_t count)
{
    ExecBlockState *const block = block_of(place->region);
    uint32_t index = 0;
    for (; index < block->mbarrier_count; index++) {
        const ExecMbarrier *const other = g_ptr_array_index(block->mbarriers, index);
        if (other->region == place->region && other->offset == place->offset)
            break;
    }
    block->mbarrier_count = MAX(block->mbarrier_count, index + 1);
    if (index == block->mbarriers->len)
        g_ptr_array_add(block->mbarriers, g_new(ExecMbarrier, 1));
    ExecMbarrier *const barrier = g_ptr_array_index(block->mbarriers, index);
    *barrier = (ExecMbarrier){.id = ++run->mbarriers_made,
                              .region = place->region,
                              .offset = place->offset,
                              .expected = count,
                              .init_site = exec_site_of(run->frame, run->instruction),
                              .pending = count};
    exec_charge_bytes(run, index * sizeof *barrier);
    exec_announce_signal(run, EXEC_SIGNAL_INIT, barrier);
    return MBARRIER_MARK + index;
}

void exec_mbarrier_init(ExecRun *run)
{
    const uint32_t lanes = run->lanes;
    uint64_t words[LANES];
    FOR_EACH_LANE (lane, lanes) {
        run->lanes = 1U << lane;
        const ExecTarget target = aim(run, lane);
        ExecPiece place;
        uint32_t count;
        if (!find_place(run, &target, &place) || !read_count(run, lane, 1, &count))
            return;
        words[lane] = set_up(run, &place, count);
    }
    run->lanes = lanes;
    ExecPlaces places;
    exec_resolve_operand(run, &places, EXEC_STORE, MBARRIER_BYTES);
    exec_write_packed(run, &places, (const uint8_t *)words);
}

void exec_mbarrier_inval(ExecRun *run)
{
    FOR_EACH_LANE (lane, run->lanes) {
        const ExecTarget target = aim(run, lane);
        ExecMbarrier *const barrier = exec_mbarrier_at(&target);
        if (barrier)
            barrier->id = 0;
    }
}

static void end_phase(ExecRun *run, ExecMbarrier *barrier)
{
    const ExecSignal signal = {.kind = EXEC_SIGNAL_END_PHASE, .barrier = barrier};
    EXEC_ANNOUNCE(run, signal, &signal);
    *barrier = (ExecMbarrier){.id = barrier->id,
                              .region = barrier->region,
                              .offset = barrier->offset,
                              .phase = barrier->phase + 1,
                              .expected = barrier->expected,
                              .init_site = barrier->init_site,
                              .pending = barrier->expected};
    exec_note_change(run);
    exec_wake(run, block_of(barrier->region));
}

static void end_phase_if_complete(ExecRun *run, ExecMbarrier *barrier)
{
    if (barrier->pending == 0 && barrier->announced_bytes == barrier->landed_bytes)
        end_phase(run, barrier);
}

// Bytes land a few at a time, so a phase can end part of the way through a copy.
static bool land(ExecRun *run, ExecMbarrier *barrier)
{
    const uint64_t missing = barrier->announced_bytes - barrier->landed_bytes;
    if (barrier->pending != 0 || missing > barrier->flying_bytes)
        return false;
    barrier->landed_bytes += missing;
    barrier->flying_bytes -= missing;
    end_phase(run, barrier);
    return true;
}

bool exec_land_copies(ExecRun *run, ExecBlockState *block)
{
    bool has_landed = false;
    for (uint32_t i = 0; i < block->mbarrier_count; i++) {
        ExecMbarrier *const barrier = g_ptr_array_index(block->mbarriers, i);
        has_landed |= barrier->id != 0 && barrier->is_awaited && land(run, barrier);
    }
    return has_landed;
}

void exec_mbarrier_expect_landing(ExecRun *run, ExecMbarrier *barrier, uint64_t bytes)
{
    barrier->flying_bytes += bytes;
    barrier->copy_site = exec_site_of(run->frame, run->instruction);
}

static uint32_t count_bytes(ExecRun *run, ExecMbarrier *barrier)
{
    const bool announces = run->instruction->op != PTX_OP_MBARRIER_COMPLETE;
    const ExecSite site = exec_site_of(run->frame, run->instruction);
    exec_announce_signal(run, EXEC_SIGNAL_COUNT_BYTES, barrier);
    FOR_EACH_LANE (lane, run->lanes) {
        uint32_t bytes;
        if (!read_count(run, lane, 0, &bytes))
            return 0;
        *(announces ? &barrier->announced_bytes : &barrier->landed_bytes) += bytes;
        *(announces ? &barrier->announcement_site : &barrier->copy_site) = site;
    }
    end_phase_if_complete(run, barrier);
    return run->lanes;
}

void exec_mbarrier_count_bytes(ExecRun *run)
{
    use_each(run, count_bytes);
}

// Returns false, having stopped the launch, if the phase has no room for the arrival.
static bool arrive_lane(ExecRun *run, ExecMbarrier *barrier, uint32_t lane)
{
    const PtxInstruction *const instruction = run->instruction;
    const bool expects = instruction->flags & PTX_FLAG_EXPECTS;
    uint32_t given = 1;
    if (instruction->op == PTX_OP_MBARRIER_ARRIVE && !read_count(run, lane, !expects, &given))
        return false;
    const uint32_t count = expects ? 1 : given;
    if (count > barrier->pending) {
        exec_stop_diverged(run, &(ExecDivergence){.kind = EXEC_DIVERGENT_SURPLUS,
                                                  .first = exec_threads(run, 1U << lane),
                                                  .awaited = {{EXEC_AWAITS_MBARRIER, barrier}}});
        return false;
    }
    run->frame->registers[instruction->results[0]].of[lane] =
        (uint64_t)barrier->pending << TOKEN_PENDING_SHIFT | barrier->phase;
    barrier->arrival_site = exec_site_of(run->frame, instruction);
    if (expects) {
        barrier->announced_bytes += given;
        barrier->announcement_site = barrier->arrival_site;
    }
    barrier->expected -= instruction->flags & PTX_FLAG_DROPS ? count : 0;
    barrier->pending -= count;
    return true;
}

// The lanes that fall into one phase are announced together.
static uint32_t arrive(ExecRun *run, ExecMbarrier *barrier)
{
    const uint32_t lanes = run->lanes;
    run->lanes = 0;
    FOR_EACH_LANE (lane, lanes) {
        land(run, barrier);
        if (!arrive_lane(run, barrier, lane))
            return 0;
        run->lanes |= 1U << lane;
        if (barrier->pending == 0 || lanes >> lane == 1) {
            exec_announce_signal(run, EXEC_SIGNAL_ARRIVE, barrier);
            end_phase_if_complete(run, barrier);
            run->lanes = 0;
        }
    }
    exec_note_change(run);
    return lanes;
}

void exec_mbarrier_arrive(ExecRun *run)
{
    use_each(run, arrive);
    run->frame->undefined[run->instruction->results[0]] &= ~run->lanes;
}

// Without .noinc it adds an arrival to those pending, and takes it off again.
static uint32_t attach_copies(ExecRun *run, ExecMbarrier *barrier)
{
    exec_announce_signal(run, EXEC_SIGNAL_ATTACH_COPIES, barrier);
    return run->instruction->flags & PTX_FLAG_NO_INCREASE ? arrive(run, barrier) : run->lanes;
}

void exec_copies_arrive(ExecRun *run)
{
    use_each(run, attach_copies);
}

void exec_mbarrier_pending(ExecRun *run)
{
    const PtxOperand result = run->instruction->results[0];
    FOR_EACH_LANE (lane, run->lanes)
        run->frame->registers[result].of[lane] = exec_source(run, 0)[lane] >> TOKEN_PENDING_SHIFT;
    run->frame->undefined[result] &= ~run->lanes;
}

static uint32_t answer(ExecRun *run, bool has_ended)
{
    const PtxOperand result = run->instruction->results[0];
    FOR_EACH_LANE (lane, run->lanes)
        run->frame->registers[result].of[lane] = has_ended;
    run->frame->undefined[result] &= ~run->lanes;
    return run->lanes;
}

// As on a card, a token tells no more than its phase's parity.
static uint32_t pass(ExecRun *run, ExecMbarrier *barrier)
{
    const uint32_t odd = exec_true_lanes(exec_source(run, 1));
    const uint32_t passing = run->lanes & (barrier->phase % 2 ? ~odd : odd);
    barrier->is_awaited |= passing != run->lanes;
    run->lanes = passing;
    if (passing != 0)
        exec_announce_signal(run, EXEC_SIGNAL_PASS, barrier);
    return answer(run, true);
}

uint32_t exec_mbarrier_wait(ExecRun *run)
{
    return use_each(run, pass);
}

uint32_t exec_mbarrier_time_out(ExecRun *run)
{
    return run->instruction->op == PTX_OP_MBARRIER_WAIT ? answer(run, false) : 0;
}
