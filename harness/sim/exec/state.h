// The interpreter's own state, shared by the files of this folder alone.
#pragma once

#include "sim/exec/device.h"
#include "sim/ptx/code.h"

enum { LANES = SIM_WARP_LANES, EXEC_BARRIERS = 16 };

// Generic addresses in these windows mean shared memory and the stack.
#define EXEC_SHARED_WINDOW UINT64_C(0x510000000000)
#define EXEC_STACK_WINDOW UINT64_C(0x520000000000)

// Runs the next statement for each lane of a mask, lowest first.
// NOLINTBEGIN(bugprone-macro-parentheses): `lane` is a name to declare
#define FOR_EACH_LANE(lane, mask)                                                                  \
    for (uint32_t lane##s_left = (mask), lane;                                                     \
         lane##s_left && (lane = exec_first_lane(lane##s_left), true);                             \
         lane##s_left &= lane##s_left - 1)
// NOLINTEND(bugprone-macro-parentheses)

static inline uint32_t exec_first_lane(uint32_t lanes)
{
    return (uint32_t)__builtin_ctz(lanes);
}

static inline uint32_t exec_count_lanes(uint32_t lanes)
{
    return lanes == UINT32_MAX ? LANES : (uint32_t)__builtin_popcount(lanes);
}

// A register of a whole warp. The bits above its type's width hold anything: readers cut them off.
typedef struct {
    uint64_t of[LANES];
} ExecVector;

// Which bits of one lane's value are undefined, and why.
typedef struct {
    uint64_t bits;
    uint32_t origin : 31; // indexes the device's origins
    bool is_computed : 1; // arithmetic has been done on it
    uint32_t offset;      // in the origin's region, or EXEC_UNKNOWN_OFFSET
} ExecTaint;

#define EXEC_UNKNOWN_OFFSET UINT32_MAX

typedef struct ExecFrame ExecFrame;

// A function, ready to run.
typedef struct {
    const PtxFunction *function;
    const PtxBody *body;
    const PtxInstruction *instructions;
    ExecVector *constants;
    uint32_t stack_bytes; // for each lane: its locals, then its parameters
    ExecFrame *spare_frames;
} ExecCode;

typedef struct {
    uint64_t warp_instructions;
    uint64_t thread_instructions;
    uint64_t divergent_branches;
} ExecTally;

// A function as reached by one chain of calls. Its instructions are sites from `first_site` on.
typedef struct ExecContext {
    ExecCode *code;
    struct ExecContext *caller;
    const PtxInstruction *call;
    ExecSite first_site;
    bool has_run; // in this launch
    ExecTally *tallies;
    struct ExecContext **callees; // for each call in the body, the one that it last entered
} ExecContext;

// One call, made together by some lanes of a warp.
struct ExecFrame {
    ExecContext *context;
    ExecFrame *caller; // or the next spare frame
    const PtxInstruction *call;
    uint32_t depth;
    uint32_t lanes; // those that have not yet returned
    ExecVector *registers;
    const ExecVector *constants;
    uint32_t *undefined; // by operand, constants too: lanes with any undefined bit
    uint32_t *tainted;   // by register: lanes with an entry in `taints`. Others were never written.
    ExecTaint *taints;   // by register and lane; made on first use
    uint8_t *stack;      // by lane and byte
    uint8_t *stack_states;
};

typedef enum {
    EXEC_PATH_READY,
    EXEC_PATH_YIELDED, // it is spinning, so everything else goes first
    EXEC_PATH_AT_BARRIER,
    EXEC_PATH_AT_COLLECTIVE,
} ExecPathState;

// Lanes of a warp that are at the same place. Waiting lanes stay at the instruction that waits.
typedef struct {
    ExecFrame *frame;
    const PtxInstruction *at;
    uint32_t rank;
    uint32_t lanes;
    ExecPathState state;
    uint32_t barrier;
} ExecPath;

// The outermost loop that a warp went round as the budget ran out.
typedef struct {
    ExecSite site;
    uint64_t extent;
    uint64_t renewals; // of the budget, by then
    uint32_t rounds;
    uint64_t state; // a hash of an earlier round's variables
    bool repeats;
} ExecLoop;

// What the whole launch did meanwhile.
typedef struct {
    uint64_t renewals;
    uint32_t changing_loops; // warps whose loop has not been seen to repeat itself
    bool has_seen_change;
} ExecWatch;

enum { EXEC_REMEMBERED_POLLS = 16 };

typedef struct {
    uint32_t index;
    bool has_started;
    uint32_t path_count;
    ExecPath paths[LANES];
    // To tell a loop that waits for another thread from one that works.
    uint64_t polls[EXEC_REMEMBERED_POLLS];
    uint32_t repeated_polls;
    uint32_t turns_since_poll; // 0 if there has been none
    ExecLoop loop;
} ExecWarp;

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
    ExecBarrierState barriers[EXEC_BARRIERS];
    ExecWarp warps[EXEC_MAX_WARPS];
} ExecBlockState;

enum { EXEC_BYTE_ORIGINS = 127 };

struct ExecDevice {
    PtxProgram *program;
    ExecMemory *memory;
    GHashTable *homes; // PtxVariable -> ExecRegion
    uint64_t variable_bytes;
    GHashTable *codes;       // PtxFunction -> ExecCode
    GPtrArray *contexts;     // in order of site
    GHashTable *context_set; // by caller, call and code
    ExecSite next_site;
    GPtrArray *origins;
    GHashTable *origin_set;
    void *latest_origin;
    uint32_t byte_origins[EXEC_BYTE_ORIGINS]; // the origins that a byte's state can name
    uint32_t byte_origin_count;
    uint64_t heap_bytes;
    uint64_t launches;
    uint64_t clock;
};

// One launch in progress.
typedef struct {
    // What is running now.
    ExecFrame *frame;
    const PtxInstruction *instruction;
    uint32_t lanes;
    ExecWarp *warp;
    ExecBlockState *block;

    ExecDevice *device;
    const ExecLaunch *launch;
    const ExecObserver *observer;
    Room *room;
    ExecOutcome outcome;
    uint64_t budget;
    uint64_t checkpoint; // the count of instructions at which to look at the budget again
    uint64_t progress;   // as of the last checkpoint
    ExecWatch watch;
    bool has_advanced; // memory changed or threads exited: those who spin may now see something new
    GPtrArray *contexts_run;
    uint64_t frame_bytes;
    ExecVector (*thread_indices)[3];         // by warp and axis
    uint16_t shared_index[PTX_SHARED_SLOTS]; // by slot: 1 + its place in a block's regions, or 0
    uint8_t *parameter_states;
    ExecRegion *grid_workspace;
} ExecRun;

static inline const uint64_t *exec_values(const ExecFrame *frame, PtxOperand operand)
{
    return operand < 0 ? frame->constants[~operand].of : frame->registers[operand].of;
}

static inline const uint64_t *exec_source(const ExecRun *run, size_t index)
{
    return exec_values(run->frame, run->instruction->sources[index]);
}

static inline ExecSite exec_site_of(const ExecFrame *frame, const PtxInstruction *instruction)
{
    const ExecContext *const context = frame->context;
    return context->first_site + (ExecSite)(instruction - context->code->instructions);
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

static inline uint32_t exec_live_lanes(const ExecRun *run)
{
    return run->block->seen.live_lanes[run->warp->index];
}

static inline bool exec_has_stopped(const ExecRun *run)
{
    return run->outcome.status != EXEC_FINISHED;
}

// Counts costly work that is no instruction against the budget, so that it bounds the time too.
static inline void exec_charge_bytes(ExecRun *run, uint64_t bytes)
{
    run->budget -= MIN(run->budget, bytes >> 14);
    run->checkpoint = MIN(run->checkpoint, run->budget);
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
