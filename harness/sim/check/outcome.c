// Words the ways in which a launch can end early.
#include "sim/check/watch.h"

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
    [EXEC_ASSERTION_FAILED] = {SIM_CRASH, cudaErrorAssert, "assert", "failed assertion",
                               "fails it"},
    [EXEC_STACK_OVERFLOW] = {SIM_CRASH, cudaErrorIllegalAddress, NULL, "stack overflow", "calls"},
    [EXEC_BAD_CALL] = {SIM_CRASH, cudaErrorInvalidPc, NULL, "bad call", "calls"},
    [EXEC_OUT_OF_BUDGET] = {SIM_TIMEOUT, cudaErrorLaunchTimeout, NULL, NULL,
                            "is still running here"},
    [EXEC_UNSUPPORTED] = {SIM_UNSUPPORTED, cudaErrorNotSupported, NULL, NULL, "reaches it"},
};

void outcome_report(Watch *watch, const ExecOutcome *outcome)
{
    const Ending *ending = &endings[outcome->status];
    if (ending->error)
        watch->error = (int)ending->error;
    // Faults and deadlocks were reported as they happened.
    if (!ending->action)
        return;
    const SimLocation where = watch_line(watch, outcome->site)->where;
    SimFinding *finding =
        log_add(watch->checks->log,
                (FindingKey){.kind = ending->kind, .variety = ending->variety, .where = where});
    if (!finding)
        return;

    const char *kernel = watch->record->kernel;
    if (outcome->status == EXEC_UNSUPPORTED) {
        finding_headline(finding, "the simulator does not support %s", outcome->message);
        finding_detail(finding, "`%s` could not be run to its end.", kernel);
    } else if (outcome->status == EXEC_OUT_OF_BUDGET) {
        finding_headline(finding, "`%s` does not finish", kernel);
        finding_detail(finding, "it was stopped after %" PRIu64 " warp instructions.",
                       outcome->warp_instructions);
    } else {
        finding_headline(finding, "%s in `%s`", ending->headline, kernel);
        const char *message = outcome->message[0] ? outcome->message : "the kernel was stopped";
        finding_detail(finding, "the card reports: %s%s", message,
                       g_str_has_suffix(message, ".") ? "" : ".");
    }
    finding_site(finding, where, "thread %s of block %s %s", phrase_index(outcome->thread).text,
                 phrase_index(outcome->block).text, ending->action);
    if (!location_equal(where, watch->record->where))
        finding_site(finding, watch->record->where, "launched here");
}
