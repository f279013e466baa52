// A launch in progress, as each operation finds it: which lanes of which block are running what.
#pragma once

#include "sim/exec/device.h"
#include "sim/exec/state/path.h"

enum { EXEC_BARRIERS = 16 };

typedef struct {
    ExecBarrier event;
    uint32_t arrived_threads;
    uint32_t expected_threads; // 0 for all
    uint32_t true_predicates;
} ExecBarrierState;

typedef struct {
    ExecBlock seen; // what observers see
    uint32_t live_threads;
    uint32_t barriers_in_use; // a bit for each
    uint32_t pauses;          // that it has made after reading a flag
    bool must_pause;
    ExecBarrierState barriers[EXEC_BARRIERS];
    GPtrArray *mbarriers; // of ExecMbarrier; those past the count are left from an earlier block
    uint32_t mbarrier_count;
    ExecWarp warps[EXEC_MAX_WARPS];
} ExecBlockState;

typedef struct {
    ExecBlockState *blocks[EXEC_MAX_CLUSTER_BLOCKS]; // by rank
    uint32_t size;
    ExecMbarrier barrier;
    // Since anything last changed.
    uint32_t idle_turns;
    uint32_t timeouts;
} ExecCluster;

// What a slot of shared addresses holds in this launch: see shared.h.
typedef struct {
    uint16_t index; // 1 + the array's place in a block's regions, or 0
    uint16_t rank;  // 1 + that of the block, or 0 for whichever is running
} ExecSharedSlot;

// What lasts from one launch to the next.
struct ExecDevice {
    PtxProgram *program;
    ExecMemory *memory;
    ExecVectorSet vectors;
    GHashTable *homes; // PtxVariable -> ExecRegion
    uint64_t variable_bytes;
    uint32_t *shared_places; // by slot: see shared.h. NULL while they are all 0.
    struct ExecSites *sites;
    struct ExecOrigins *origins;
    uint64_t heap_bytes;
    uint64_t launches;
    uint64_t clock;
};

// What the whole launch did as its budget ran out.
typedef struct {
    uint64_t renewals;
    uint32_t changing_loops; // warps whose loop has not been seen to repeat itself
    bool has_seen_change;
} ExecWatch;

// The region that an instruction last found in global memory, which is nearly always its next.
typedef struct {
    ExecRegion *region;
    uint64_t address;
} ExecLookup;

enum { EXEC_LOOKUPS = 64, EXEC_WIDEST_ACCESS = 32 };

// The lowest and highest addresses seen in a lookup, at the checkpoints of an unchecked launch.
typedef struct {
    uint64_t lowest;
    uint64_t highest;
} ExecExtent;

// An unrolled loop loads from one address register again and again, at different offsets. The first
// load leaves what it found out about the register here, by the register's number.
typedef struct {
    const uint8_t *bytes;
    uint64_t stride;
    uint64_t rows[2];       // at the lowest offset
    uint64_t lowest_offset; // of the instruction's, for which every lane is in the region
    uint64_t offset_count;  // 0 if the request was not regular
} ExecRows;

enum { EXEC_KEPT_ROWS = 16 };

typedef struct ExecPostponed ExecPostponed;

// One launch in progress, on one thread of the host.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is one for each core
struct ExecRun {
    // What is running now.
    ExecFrame *frame;
    const PtxInstruction *instruction;
    uint32_t lanes;
    ExecWarp *warp;
    ExecBlockState *block;
    ExecCluster *cluster;

    ExecDevice *device;
    const ExecLaunch *launch;
    bool is_unchecked;
    const ExecObserver *observers;
    ExecObserver *access_observers; // those of them that want accesses
    Room *room;
    uint64_t budget;
    uint64_t checkpoint; // the count of instructions at which to look at the budget again
    uint64_t progress;   // as of the last checkpoint
    ExecWatch watch;
    bool has_advanced; // memory changed or threads exited: those who spin may now see something new
    ExecOutcome outcome;
    ExecFrames frames;

    // Set while the running block is ahead of its turn: earlier ones still run on other cores.
    ExecPostponed *postponed;
    void (*wait_for_turn)(void *context);
    void *turn_context;

    uint32_t (*thread_indices)[3][LANES]; // by warp and axis
    ExecSharedSlot shared_slots[PTX_SHARED_SLOTS];
    uint16_t *neighbour_slots; // by rank and array; NULL if the kernel has no use for them
    uint64_t mbarriers_made;
    uint64_t slept; // on the clock, in waits that timed out
    uint8_t *parameter_states;
    ExecRegion *grid_workspace;
    ExecRegion stack; // made up for the latest local address
    size_t stack_stride;
    ExecLookup lookups[2][EXEC_LOOKUPS]; // atomics have the second row
    ExecRows rows[EXEC_KEPT_ROWS];
    ExecExtent extents[2][EXEC_LOOKUPS];
    bool has_extents;
    uint64_t widenings; // of the extents

    // Working space for one instruction.
    ExecSources sources;
    ExecAccess event;
    GArray *task_sources; // of ExecPiece
    GArray *task_destinations;
    _Alignas(EXEC_VECTOR_ALIGNMENT) ExecVector aside; // for a result on its way to some lanes
    ExecVector defined_states;                        // all EXEC_BYTE_DEFINED
};

static inline const ExecStep *exec_running_step(const ExecRun *run)
{
    const ExecCode *const code = run->frame->context->code;
    return &code->steps[run->instruction - code->instructions];
}

static inline const PtxBody *exec_running_body(const ExecRun *run)
{
    return run->frame->context->code->body;
}

static inline const uint64_t *exec_source(const ExecRun *run, size_t index)
{
    return exec_values(run->frame, run->instruction->sources[index]);
}

// Some lanes of the running warp, at the running instruction.
static inline ExecThreads exec_threads(const ExecRun *run, uint32_t lanes)
{
    return (ExecThreads){&run->block->seen, run->warp->index, lanes,
                         exec_site_of(run->frame, run->instruction)};
}

static inline ExecThreads exec_path_threads(const ExecRun *run, uint32_t warp, const ExecPath *path)
{
    return (ExecThreads){&run->block->seen, warp, path->lanes, exec_site_of(path->frame, path->at)};
}

// What is running, so that an operation can turn to other lanes and come back.
typedef struct {
    ExecBlockState *block;
    ExecWarp *warp;
    ExecFrame *frame;
    const PtxInstruction *instruction;
    uint32_t lanes;
} ExecFocus;

static inline ExecFocus exec_focus(const ExecRun *run)
{
    return (ExecFocus){run->block, run->warp, run->frame, run->instruction, run->lanes};
}

static inline void exec_turn_to(ExecRun *run, ExecFocus focus)
{
    run->block = focus.block;
    run->warp = focus.warp;
    run->frame = focus.frame;
    run->instruction = focus.instruction;
    run->lanes = focus.lanes;
}

static inline void exec_turn_to_path(ExecRun *run, const ExecPath *path)
{
    exec_turn_to(run, (ExecFocus){run->block, run->warp, path->frame, path->at, path->lanes});
}

// The observers know a cluster's scope as the next that is wide enough.
static inline PtxScope exec_scope(const ExecRun *run)
{
    const PtxScope scope = run->instruction->scope;
    if (G_LIKELY(scope != PTX_SCOPE_CLUSTER))
        return scope;
    return run->cluster->size > 1 ? PTX_SCOPE_DEVICE : PTX_SCOPE_BLOCK;
}

static inline uint32_t exec_live_lanes(const ExecRun *run)
{
    return run->block->seen.live_lanes[run->warp->index];
}

static inline bool exec_has_stopped(const ExecRun *run)
{
    return run->outcome.status != EXEC_FINISHED;
}

// Counts costly work that is no instruction against the budget, so that it bounds the time too.
static inline void exec_charge(ExecRun *run, uint64_t instructions)
{
    run->budget -= MIN(run->budget, instructions);
    run->checkpoint = MIN(run->checkpoint, run->budget);
}

static inline void exec_charge_bytes(ExecRun *run, uint64_t bytes)
{
    exec_charge(run, bytes >> 14);
}

// Ends the launch, blaming the lowest of the threads. Only the first call counts.
G_GNUC_PRINTF(4, 5)
void exec_stop(ExecRun *run, ExecThreads threads, ExecStatus status, const char *format, ...);

// Abandons the launch if the machine has run short.
static inline void exec_check_room(ExecRun *run)
{
    if (run->room->error)
        exec_stop(run, (ExecThreads){0}, EXEC_ABANDONED, "the machine has no room");
}

// Tells each observer that has a callback for this event.
#define EXEC_ANNOUNCE(run, event, ...)                                                             \
    do {                                                                                           \
        for (const ExecObserver *each = (run)->observers; each->context; each++) {                 \
            if (each->event)                                                                       \
                each->event(each->context, __VA_ARGS__);                                           \
        }                                                                                          \
    } while (0)

// Returns whether any of the observers would go on.
static inline bool exec_announce_fault(const ExecObserver *observers, const ExecFault *fault)
{
    bool goes_on = false;
    for (const ExecObserver *each = observers; each->context; each++)
        goes_on |= each->fault && each->fault(each->context, fault);
    return goes_on;
}

// Announces a divergence after which a card's behaviour is not defined, and ends the launch.
void exec_stop_diverged(ExecRun *run, const ExecDivergence *divergence);

static inline ExecPath exec_running_path(const ExecRun *run, ExecPathState state)
{
    return (ExecPath){run->frame, run->instruction, run->instruction->rank, run->lanes, state, 0};
}

// Starts lanes of the running warp on a function, in a new frame. NULL if there is no room for one.
ExecFrame *exec_enter(ExecRun *run, ExecContext *context, ExecFrame *caller, uint32_t lanes);

// Where to put a result for every lane. Follow it with exec_end_result.
static inline uint64_t *exec_begin_result(ExecRun *run, PtxOperand result)
{
    return run->lanes == run->frame->lanes ? run->frame->registers[result].of : run->aside.of;
}

// The running lanes of the register get these values, and become defined.
EXEC_INLINE void exec_end_result(ExecRun *run, PtxOperand result, const uint64_t *values)
{
    uint64_t *const lanes = run->frame->registers[result].of;
    run->frame->undefined[result] &= ~run->lanes;
    if (values != lanes)
        exec_blend(lanes, values, run->lanes);
}

EXEC_INLINE void exec_write_uniform(ExecRun *run, PtxOperand result, uint64_t value)
{
    uint64_t *const values = exec_begin_result(run, result);
    for (size_t lane = 0; lane < LANES; lane++)
        values[lane] = value;
    exec_end_result(run, result, values);
}

// Call this before anything whose outcome depends on the order of the blocks.
static inline void exec_wait_for_turn(ExecRun *run)
{
    if (run->postponed)
        run->wait_for_turn(run->turn_context);
}

static inline ExecPieces exec_pieces_in(const GArray *list)
{
    return (ExecPieces){(const ExecPiece *)list->data, list->len};
}

// Empties the lookups.
void exec_forget_regions(ExecRun *run);

// The running instruction has read memory that another thread may change, and seen this.
void exec_note_poll(ExecRun *run, const uint8_t *where, uint64_t value);
