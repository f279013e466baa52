// Lists the calls that a card can refuse however sound they are, and refuses the planned one.
//
// Calls that clean up or ask about the device are never refused.
#include "sim/card/runtime/failures.h"

#include "sim/card/runtime/stream_calls.h"
#include "sim/standin/error_names.h"

// A loop that polls until it hears cudaSuccess is let out after this many refusals.
enum { MOST_REFUSED_POLLS = 64 };

typedef struct {
    const char *names; // a glob
    SimFailureKind kind;
    bool is_wait; // it can report only on work that is still under way
} Fallible;

static const Fallible fallibles[] = {
    {"cudaMalloc*", SIM_FAILURE_ALLOCATION, false},
    {"cudaHostAlloc", SIM_FAILURE_ALLOCATION, false},
    {"cudaHostRegister", SIM_FAILURE_RESOURCE, false},
    {"cudaStreamCreate*", SIM_FAILURE_RESOURCE, false},
    {"cudaEventCreate*", SIM_FAILURE_RESOURCE, false},
    {"cudaLaunch*Kernel*", SIM_FAILURE_LAUNCH, false},
    {"cudaMemcpy*", SIM_FAILURE_DEVICE, false},
    {"cudaMemset*", SIM_FAILURE_DEVICE, false},
    {"cudaEventRecord*", SIM_FAILURE_DEVICE, false},
    {"cudaStreamWaitEvent", SIM_FAILURE_DEVICE, false},
    {"cuda*Synchronize", SIM_FAILURE_DEVICE, true},
    {"cuda*Query", SIM_FAILURE_DEVICE, true},
};

static const cudaError_t statuses[] = {
    [SIM_FAILURE_ALLOCATION] = cudaErrorMemoryAllocation,
    [SIM_FAILURE_RESOURCE] = cudaErrorMemoryAllocation,
    [SIM_FAILURE_LAUNCH] = cudaErrorLaunchOutOfResources,
    [SIM_FAILURE_DEVICE] = cudaErrorECCUncorrectable,
};

void sim_card_plan_failure(SimCard *card, const SimFailurePlan *plan)
{
    Failures *failures = &card->failures;
    card->is_graded = true;
    failures->is_planned = plan != NULL;
    failures->turn = plan ? plan->turn : 0;
    failures->count = failures->refused_polls = 0;
    failures->has_lost_device = false;
    card->handles->must_be_destroyed = plan && plan->handles_can_leak;
}

const SimFallibleCall *sim_card_fallible_calls(const SimCard *card, size_t *count)
{
    *count = card->failures.count;
    return card->failures.calls;
}

static const Fallible *find_fallible(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(fallibles); i++)
        if (g_pattern_match_simple(fallibles[i].names, name))
            return &fallibles[i];
    return NULL;
}

static bool has_work_under_way(Timeline *timeline)
{
    for (guint i = 0; i < timeline->busy->len; i++) {
        const Stream *stream = g_ptr_array_index(timeline->busy, i);
        if (!timeline_is_finished(timeline, stream->clock.latest))
            return true;
    }
    return false;
}

static cudaError_t refuse(Call *call, const Fallible *fallible, cudaError_t status)
{
    if (fallible->kind == SIM_FAILURE_ALLOCATION && call->arguments[0])
        call_give_word(call, call->arguments[0], 0);
    if (call->card->failures.has_lost_device)
        timeline_host_waits_for_all(&call->card->timeline);
    return status;
}

cudaError_t failures_intercept(Call *call)
{
    Failures *failures = &call->card->failures;
    const Fallible *fallible = failures->is_planned ? find_fallible(call->name) : NULL;
    if (!fallible)
        return cudaSuccess;
    if (failures->has_lost_device) {
        const bool is_let_out =
            g_str_has_suffix(call->name, "Query") && ++failures->refused_polls > MOST_REFUSED_POLLS;
        return is_let_out ? cudaSuccess : refuse(call, fallible, statuses[SIM_FAILURE_DEVICE]);
    }
    // A call with no line is the grader's own.
    if (!call->where.file || failures->count == G_N_ELEMENTS(failures->calls) ||
        (fallible->is_wait && !has_work_under_way(&call->card->timeline)))
        return cudaSuccess;

    const cudaError_t status = statuses[fallible->kind];
    failures->calls[failures->count++] =
        (SimFallibleCall){call->name, call->where, fallible->kind, (int32_t)status,
                          workbook_error_text(status)->name};
    if (failures->count != failures->turn)
        return cudaSuccess;
    failures->has_lost_device = fallible->kind == SIM_FAILURE_DEVICE;
    return refuse(call, fallible, status);
}
