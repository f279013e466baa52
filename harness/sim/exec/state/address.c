// Finds the bytes that each lane's address means, and announces the accesses and the faults.
#include "sim/exec/state/address.h"

// A wild index can carry a generic address far from its window, and still belongs to it.
#define WINDOW_REACH (UINT64_C(1) << 38)

// A region, as seen from one lane. Those of the stack are made up on the spot.
typedef struct {
    PtxSpace space;
    uint64_t address;
    ExecRegion *region;
    ExecRegion stack;
    size_t lane_stride;
} Target;

PtxSpace exec_space_of(uint64_t address)
{
    if (address - EXEC_SHARED_WINDOW + WINDOW_REACH < 2 * WINDOW_REACH)
        return PTX_SPACE_SHARED;
    const bool is_local = address - EXEC_STACK_WINDOW + WINDOW_REACH < 2 * WINDOW_REACH;
    return is_local ? PTX_SPACE_LOCAL : PTX_SPACE_GLOBAL;
}

static ExecRegion *shared_region(const ExecRun *run, uint64_t address)
{
    const uint64_t slot = address >> PTX_SHARED_SLOT_BITS;
    const uint32_t index = slot < PTX_SHARED_SLOTS ? run->shared_index[slot] : 0;
    return index ? &run->block->seen.shared[index - 1] : NULL;
}

static void aim_at_stack(const ExecRun *run, Target *target)
{
    const uint64_t slot = target->address >> PTX_STACK_SLOT_BITS;
    ExecRegion *const region = &target->stack;
    *region = (ExecRegion){.space = PTX_SPACE_LOCAL,
                           .kind = EXEC_REGION_STACK,
                           .base = (slot << PTX_STACK_SLOT_BITS) + PTX_LOCALS_START};
    if (slot == 0) {
        region->space = PTX_SPACE_PARAM;
        region->size = run->launch->kernel->parameter_bytes;
        region->bytes = (uint8_t *)run->launch->parameters; // never written: see `allows`
        region->states = run->parameter_states;
        target->region = region;
        return;
    }
    const ExecFrame *frame = run->frame;
    while (frame && frame->depth + 1 > slot)
        frame = frame->caller;
    if (!frame || frame->depth + 1 != slot)
        return;
    const ExecCode *const code = frame->context->code;
    size_t start = 0;
    region->size = code->body->local_bytes;
    if (target->address - exec_frame_address(frame) >=
        (PTX_LOCALS_START + PTX_PARAMETERS_START) / 2) {
        region->base = exec_frame_address(frame) + PTX_PARAMETERS_START;
        region->size = code->body->parameter_bytes;
        start = code->body->local_bytes;
    }
    region->bytes = frame->stack + start;
    region->states = frame->stack_states + start;
    target->lane_stride = code->stack_bytes;
    target->region = region;
}

static void aim(const ExecRun *run, Target *target, PtxSpace space, uint64_t address)
{
    if (space == PTX_SPACE_GENERIC) {
        space = exec_space_of(address);
        if (space != PTX_SPACE_GLOBAL)
            address -= space == PTX_SPACE_SHARED ? EXEC_SHARED_WINDOW : EXEC_STACK_WINDOW;
    } else if (space != PTX_SPACE_GLOBAL && space != PTX_SPACE_CONST) {
        address = (uint32_t)address;
    }
    target->space = space == PTX_SPACE_PARAM ? PTX_SPACE_LOCAL : space;
    target->address = address;
    target->region = NULL;
    target->lane_stride = 0;
    if (target->space == PTX_SPACE_SHARED)
        target->region = shared_region(run, address);
    else if (target->space == PTX_SPACE_LOCAL)
        aim_at_stack(run, target);
    else
        target->region = exec_memory_find(run->device->memory, address);
}

static bool allows(const ExecRegion *region, ExecAccessKind kind)
{
    return kind == EXEC_LOAD || region->space == PTX_SPACE_GLOBAL ||
           region->space == PTX_SPACE_SHARED ||
           (region->space == PTX_SPACE_LOCAL && kind == EXEC_STORE);
}

static bool holds(const ExecRegion *region, uint64_t offset, uint32_t size)
{
    return region->size >= size && offset <= region->size - size;
}

static void note_space(ExecPlaces *places, const ExecRegion *region, uint32_t lanes)
{
    places->lanes |= lanes;
    places->global_lanes |= region->space == PTX_SPACE_GLOBAL ? lanes : 0;
    places->shared_lanes |= region->space == PTX_SPACE_SHARED ? lanes : 0;
}

static void describe_rows(ExecAccess *event)
{
    const uint64_t *const offsets = event->offsets;
    event->stride = (uint32_t)(offsets[1] - offsets[0]);
    uint64_t differences = 0;
    for (uint32_t lane = 0; lane < LANES; lane++)
        differences |= offsets[lane] ^ (offsets[lane & EXEC_ROW_LANES] +
                                        (uint64_t)(lane % EXEC_ROW_LANES) * event->stride);
    event->is_regular = differences == 0;
}

// The usual case: every lane is aligned, and inside the region of the first.
static bool resolve_together(const ExecRun *run, ExecPlaces *places, PtxSpace space,
                             const uint64_t *restrict bases, uint64_t displacement)
{
    ExecAccess *const event = &places->event;
    const uint32_t first = lowest_lane(run->lanes);
    Target target;
    aim(run, &target, space, bases[first] + displacement);
    ExecRegion *const region = target.region;
    if (!region || region->size < event->size || !allows(region, event->kind) ||
        (region->base & (event->size - 1)) != 0)
        return false;

    const bool is_narrow = space != PTX_SPACE_GENERIC && target.space != PTX_SPACE_GLOBAL &&
                           target.space != PTX_SPACE_CONST;
    const uint64_t width = is_narrow ? UINT32_MAX : UINT64_MAX;
    const uint64_t shift = target.address - region->base - bases[first];
    const uint64_t last = region->size - event->size;
    // An offset outside 0..last sets the top bit of itself or of its distance to `last`.
    uint64_t any_bits = 0;
    uint64_t any_distance = 0;
    for (uint32_t lane = 0; lane < LANES; lane++)
        event->offsets[lane] = (bases[lane] + shift) & width;
    FOR_EACH_LANE (lane, ~run->lanes)
        event->offsets[lane] = 0;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        any_bits |= event->offsets[lane];
        any_distance |= last - event->offsets[lane];
    }
    if ((any_bits | any_distance) >> 63 || (any_bits & (event->size - 1)) != 0)
        return false;

    event->region = region == &target.stack ? NULL : region;
    uint8_t *const bytes = region->bytes;
    uint8_t *const states = region->states;
    for (size_t lane = 0, start = 0; lane < LANES; lane++, start += target.lane_stride) {
        event->regions[lane] = event->region;
        places->bytes[lane] = bytes + start + event->offsets[lane];
        places->states[lane] = states + start + event->offsets[lane];
    }
    if (event->region && run->lanes == UINT32_MAX)
        describe_rows(event);
    note_space(places, region, run->lanes);
    return true;
}

static const ExecRegion *nearest_region(const ExecRun *run, const Target *target)
{
    if (target->region || target->space == PTX_SPACE_LOCAL)
        return target->region;
    if (target->space != PTX_SPACE_SHARED)
        return exec_memory_nearest(run->device->memory, target->address);
    return run->block->seen.shared_count == 1 ? run->block->seen.shared : NULL;
}

static void announce_fault(ExecRun *run, const ExecAccess *event, const Target *target,
                           uint32_t lanes)
{
    const ExecRegion *const region = target->region;
    ExecFault fault = {.by = exec_threads(run, lanes),
                       .kind = EXEC_FAULT_OUT_OF_BOUNDS,
                       .access = event->kind,
                       .space = target->space,
                       .size = event->size,
                       .address = target->address,
                       .nearest = nearest_region(run, target)};
    if (fault.nearest)
        fault.space = fault.nearest->space;
    if (region && !allows(region, event->kind))
        fault.kind = EXEC_FAULT_WRONG_SPACE;
    else if (region && target->address - region->base < region->size &&
             target->address % event->size != 0)
        fault.kind = EXEC_FAULT_MISALIGNED;
    bool goes_on = false;
    for (const ExecObserver *each = run->observers; each->context; each++)
        goes_on |= each->fault && each->fault(each->context, &fault);
    if (!goes_on)
        exec_stop(run, fault.by, EXEC_FAULTED, "a thread used a bad address");
}

static void resolve_apart(ExecRun *run, ExecPlaces *places, PtxSpace space, const uint64_t *bases,
                          uint64_t displacement)
{
    ExecAccess *const event = &places->event;
    Target target;
    FOR_EACH_LANE (lane, run->lanes) {
        aim(run, &target, space, bases[lane] + displacement);
        ExecRegion *const region = target.region;
        if (!region || !allows(region, event->kind) || target.address % event->size != 0 ||
            !holds(region, target.address - region->base, event->size))
            continue;
        event->regions[lane] = region == &target.stack ? NULL : region;
        event->offsets[lane] = target.address - region->base;
        places->bytes[lane] = region->bytes + lane * target.lane_stride + event->offsets[lane];
        places->states[lane] = region->states + lane * target.lane_stride + event->offsets[lane];
        note_space(places, region, 1U << lane);
    }
    event->region = NULL;
    const uint32_t faulting = run->lanes & ~places->lanes;
    if (faulting != 0) {
        aim(run, &target, space, bases[lowest_lane(faulting)] + displacement);
        announce_fault(run, event, &target, faulting);
    }
}

static void fetch_adopted(ExecRun *run, const ExecPlaces *places)
{
    const ExecLaunch *const launch = run->launch;
    const ExecAccess *const event = &places->event;
    if (!launch->fetch || (event->region && !event->region->is_adopted))
        return;
    FOR_EACH_LANE (lane, places->global_lanes) {
        ExecRegion *const region = event->regions[lane];
        if (region->is_adopted &&
            !launch->fetch(launch->fetch_context, region, event->offsets[lane]))
            exec_stop(run, (ExecThreads){0}, EXEC_ABANDONED, "the host's memory is out of reach");
    }
}

void exec_resolve(ExecRun *run, ExecPlaces *places, ExecAccessKind kind, PtxSpace space,
                  uint32_t size, const uint64_t *bases, uint64_t displacement)
{
    ExecAccess *const event = &places->event;
    places->lanes = places->global_lanes = places->shared_lanes = 0;
    event->kind = kind;
    event->size = size;
    event->order = run->instruction->order;
    event->scope = run->instruction->scope;
    event->is_regular = false;
    event->stored = NULL;
    event->failed_lanes = 0;
    event->is_compare_and_swap = run->instruction->mode == PTX_MODE_CAS;
    event->result_is_unused = (run->instruction->flags & PTX_FLAG_RESULT_UNUSED) != 0;
    if (!resolve_together(run, places, space, bases, displacement))
        resolve_apart(run, places, space, bases, displacement);
    for (uint32_t lane = 0; run->launch->is_unchecked && lane < LANES; lane++)
        places->states[lane] = run->defined_states;
    fetch_adopted(run, places);
}

static void announce_space(ExecRun *run, ExecAccess *event, PtxSpace space, uint32_t lanes)
{
    if (lanes == 0)
        return;
    const bool were_together = event->region != NULL;
    if (!were_together) {
        event->region = event->regions[lowest_lane(lanes)];
        FOR_EACH_LANE (lane, lanes)
            event->region = event->regions[lane] == event->region ? event->region : NULL;
    }
    event->by = exec_threads(run, lanes);
    event->space = space;
    EXEC_ANNOUNCE(run, access, event);
    if (!were_together)
        event->region = NULL;
}

void exec_announce_access(ExecRun *run, ExecPlaces *places)
{
    if (run->launch->is_unchecked)
        return;
    announce_space(run, &places->event, PTX_SPACE_GLOBAL, places->global_lanes);
    announce_space(run, &places->event, PTX_SPACE_SHARED, places->shared_lanes);
    exec_check_room(run);
}
