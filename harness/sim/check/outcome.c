// Words the ways in which a launch can end early.
#include "sim/check/outcome.h"

#include <driver_types.h>
#include <inttypes.h>

typedef struct {
    SimFindingKind kind;
    cudaError_t error;
    const char *variety;
    const char *headline;
    const char *action;
} Ending;

static const Ending endings[] = {
    [EXEC_DEADLOCKED] = {.error = cudaErrorLaunchFailure},
    [EXEC_TRAPPED] = {SIM_CRASH, cudaErrorLaunchFailure, "assert", "trap", "traps"},
    [EXEC_ILLEGAL] = {SIM_CRASH, cudaErrorIllegalInstruction, "operand", "illegal operand",
                      "gives it"},
    [EXEC_ASSERTION_FAILED] = {SIM_CRASH, cudaErrorAssert, "assert", "failed assertion",
                               "fails it"},
    [EXEC_STACK_OVERFLOW] = {SIM_CRASH, cudaErrorIllegalAddress, NULL, "stack overflow", "calls"},
    [EXEC_BAD_CALL] = {SIM_CRASH, cudaErrorInvalidPc, NULL, "bad call", "calls"},
    [EXEC_OUT_OF_BUDGET] = {SIM_TIMEOUT, cudaErrorLaunchTimeout, NULL, NULL,
                            "is still running here"},
    [EXEC_UNSUPPORTED] = {SIM_UNSUPPORTED, cudaErrorNotSupported, NULL, NULL, "reaches it"},
    [EXEC_ABANDONED] = {0},
};

static const char *variety_of(const Watch *watch, const ExecOutcome *outcome)
{
    if (outcome->status != EXEC_OUT_OF_BUDGET)
        return endings[outcome->status].variety;
    if (outcome->is_endless)
        return "endless";
    // A budget that renews itself runs out only when there is no progress.
    const uint64_t since_progress = outcome->warp_instructions - outcome->last_progress;
    return !watch->launch->renews_budget && since_progress < watch->checks->budget / 2 ? "working"
                                                                                       : NULL;
}

static void word_timeout(const Watch *watch, const ExecOutcome *outcome, SimFinding *finding)
{
    const ExecLaunch *launch = watch->launch;
    finding_headline(finding,
                     outcome->is_endless ? "`%s` does not finish"
                                         : "`%s` is stopped at the limit on instructions",
                     watch->record->kernel);
    finding_detail(finding,
                   "it was stopped after %" PRIu64 " warp instructions, with %" PRIu64
                   " of %" PRIu64 " blocks finished.",
                   outcome->warp_instructions, outcome->blocks_done,
                   (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2]);
    if (outcome->is_endless)
        finding_detail(finding, "it was going round a loop with no change to any variable or to "
                                "memory.");
    else if (launch->budget < watch->checks->budget)
        finding_detail(finding, "earlier launches had used %" PRIu64 " more.",
                       watch->checks->budget - launch->budget);
}

void outcome_report(Watch *watch, const ExecOutcome *outcome)
{
    const Ending *ending = &endings[outcome->status];
    if (ending->error)
        watch->error = (int)ending->error;
    // Faults and deadlocks were reported as they happened.
    if (!ending->action)
        return;
    const SimLocation where = watch_where(watch, outcome->site);
    SimFinding *finding = log_add(
        watch->checks->log,
        (FindingKey){.kind = ending->kind, .variety = variety_of(watch, outcome), .where = where});
    if (!finding)
        return;

    const char *kernel = watch->record->kernel;
    if (outcome->status == EXEC_UNSUPPORTED) {
        finding_headline(finding, "the simulator does not support %s", outcome->message);
        finding_detail(finding, "`%s` could not be run to its end.", kernel);
    } else if (outcome->status == EXEC_OUT_OF_BUDGET) {
        word_timeout(watch, outcome, finding);
    } else {
        finding_headline(finding, "%s in `%s`", ending->headline, kernel);
        const char *message = outcome->message[0] ? outcome->message : "the kernel was stopped";
        finding_detail(finding, "%s%s%s",
                       outcome->status == EXEC_ILLEGAL ? "" : "the card reports: ", message,
                       g_str_has_suffix(message, ".") ? "" : ".");
    }
    finding_site(finding, where, "thread %s of block %s %s", phrase_index(outcome->thread).text,
                 phrase_index(outcome->block).text, ending->action);
    if (!sim_same_line(where, watch->record->where))
        finding_site(finding, watch->record->where, "launched here");
}
