// The findings that follow from how a call ended, whatever its output.
#include "grade/judge/call_findings.h"

#include "base/machine.h"

#include <signal.h>
#include <string.h>

// Values of cudaError_t. The grader runs where there may be no CUDA library to ask.
enum {
    CUDA_INVALID_CONFIGURATION = 9,
    CUDA_NOT_YET_IMPLEMENTED = 31,
    CUDA_INSUFFICIENT_DRIVER = 35,
    CUDA_DEVICES_UNAVAILABLE = 46,
    CUDA_NO_DEVICE = 100,
    CUDA_NO_KERNEL_IMAGE = 209,
    CUDA_ECC_UNCORRECTABLE = 214,
    CUDA_UNSUPPORTED_PTX_VERSION = 222,
    CUDA_ILLEGAL_ADDRESS = 700,
    CUDA_LAUNCH_OUT_OF_RESOURCES = 701,
    CUDA_LAUNCH_TIMEOUT = 702,
    CUDA_MISALIGNED_ADDRESS = 716,
};

bool call_is_unfinished(const CallReport *report)
{
    return report->has_returned && report->reply.returned.code == CUDA_NOT_YET_IMPLEMENTED;
}

bool status_blames_machine(const CudaStatus *status)
{
    return status->code == CUDA_INSUFFICIENT_DRIVER || status->code == CUDA_DEVICES_UNAVAILABLE ||
           status->code == CUDA_NO_DEVICE || status->code == CUDA_NO_KERNEL_IMAGE ||
           status->code == CUDA_ECC_UNCORRECTABLE || status->code == CUDA_UNSUPPORTED_PTX_VERSION;
}

static FindingKind kind_of(const CudaStatus *status, FindingKind otherwise)
{
    switch (status->code) {
    case CUDA_ILLEGAL_ADDRESS:
        return FINDING_OUT_OF_BOUNDS;
    case CUDA_MISALIGNED_ADDRESS:
        return FINDING_MISALIGNED;
    case CUDA_INVALID_CONFIGURATION:
    case CUDA_LAUNCH_OUT_OF_RESOURCES:
        return FINDING_LAUNCH_ERROR;
    case CUDA_LAUNCH_TIMEOUT:
        return FINDING_TIMEOUT;
    default:
        return otherwise;
    }
}

Finding *finding_for_broken_promise(const Function *function, const CudaStatus *returned)
{
    const uint32_t index = (uint32_t)returned->code - BROKEN_PROMISE;
    if (index >= MAX_PROMISES || function->broken_promises[index] == NULL)
        return NULL;
    Finding *finding = finding_create(FINDING_API_ERROR, "%s", function->broken_promises[index]);
    finding->pattern = g_strdup("broken-promise");
    return finding;
}

Finding *finding_for_status(const Function *function, const Reply *reply)
{
    if (reply->raised.code != 0)
        return finding_create(kind_of(&reply->raised, FINDING_CRASH),
                              "a kernel of `%s` stopped the GPU with %s", function->name,
                              reply->raised.name);
    Finding *broken = finding_for_broken_promise(function, &reply->returned);
    if (broken != NULL)
        return broken;
    if (reply->returned.code != 0) {
        Finding *finding = finding_create(kind_of(&reply->returned, FINDING_API_ERROR),
                                          "`%s` returned %s", function->name, reply->returned.name);
        finding->pattern = g_strdup("returned-status");
        return finding;
    }
    if (reply->ignored.code != 0)
        return finding_create(kind_of(&reply->ignored, FINDING_API_ERROR),
                              "a call or a launch in `%s` failed with %s, and it returned success",
                              function->name, reply->ignored.name);
    return NULL;
}

// A sandbox, like a shell, passes a signal on as an exit code.
static int signal_of(const ProcessEnd *end)
{
    enum { SIGNAL_EXIT_BASE = 128 };
    return end->exit_code > SIGNAL_EXIT_BASE && end->exit_code < SIGNAL_EXIT_BASE + NSIG
               ? end->exit_code - SIGNAL_EXIT_BASE
               : end->signal;
}

char *fault_behind_lost_child(const ProcessEnd *end)
{
    enum { EXIT_CANNOT_LOAD = 127 };
    if (end->output != NULL &&
        (g_str_has_prefix(end->output, "bwrap: ") ||
         (end->exit_code == EXIT_CANNOT_LOAD && strstr(end->output, "shared libraries") != NULL)))
        return g_strchomp(g_strdup(end->output));
    if (end->excess == EXCESS_STARVED)
        return g_strdup("the machine is too busy: the program had almost no time on a processor");
    if (end->excess == EXCESS_NONE && machine_sends_signal(signal_of(end)))
        return g_strdup_printf("the program was ended from outside (%s), as happens when a machine "
                               "runs out of memory",
                               g_strsignal(signal_of(end)));
    return NULL;
}

static Finding *finding_for_cap(const char *subject, bool is_memory, Caps caps)
{
    Finding *finding = finding_create(
        FINDING_CRASH, "%s was stopped at the limit of %u MB of %s", subject,
        is_memory ? caps.memory_megabytes : caps.disk_megabytes, is_memory ? "memory" : "disk");
    finding->pattern = g_strdup(is_memory ? "memory-cap" : "disk-cap");
    finding->why = g_strdup("Host code gets a fixed share of the machine, so that a mistake in it "
                            "cannot take the rest. A solution needs a small part of that share.");
    finding->next = g_strdup(is_memory ? "Which loop allocates, and what ends it?"
                                       : "Which loop writes to a file, and what ends it?");
    return finding;
}

Finding *finding_for_lost_child(const char *subject, WaitStatus status, const ProcessEnd *end,
                                uint32_t seconds, Caps caps)
{
    const int signal_number = signal_of(end);
    Finding *finding = NULL;
    if (end->excess == EXCESS_MEMORY || end->excess == EXCESS_DISK ||
        (signal_number == SIGXFSZ && caps.disk_megabytes != 0)) {
        finding = finding_for_cap(subject, end->excess == EXCESS_MEMORY, caps);
    } else if (status == WAIT_SILENT) {
        finding =
            finding_create(FINDING_TIMEOUT, "%s did not finish in %u seconds", subject, seconds);
        finding->pattern = g_strdup("host");
    } else if (end->excess != EXCESS_NONE) {
        finding = finding_create(FINDING_CRASH, "%s broke the connection to the grader", subject);
        finding->pattern = g_strdup("protocol");
    } else if (signal_number != 0) {
        finding = finding_create(FINDING_CRASH, "%s was ended by a signal: %s", subject,
                                 g_strsignal(signal_number));
        finding->pattern = g_strdup("signal");
    } else {
        finding = finding_create(FINDING_CRASH,
                                 "%s ended the program, with exit code %d, instead "
                                 "of returning",
                                 subject, end->exit_code);
        finding->pattern = g_strdup("exited");
    }
    return finding;
}

bool shortage_can_cause(const Finding *finding)
{
    if (finding->kind == FINDING_CRASH)
        return g_strcmp0(finding->pattern, "device-pointer") != 0;
    // A call that was handed the NULL of a failed `malloc`, or a function that reports that NULL.
    return finding->kind == FINDING_API_ERROR ||
           (finding->kind == FINDING_TIMEOUT && g_strcmp0(finding->pattern, "host") == 0);
}
