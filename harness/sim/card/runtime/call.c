// Fails a call, or gives its results.
#include "sim/card/runtime/call.h"

#include "sim/standin/error_names.h"

enum { OPERATION_NANOSECONDS = 2000 };

SimFinding *call_finding(Call *call, cudaError_t status, SimFindingKind kind, const char *variety)
{
    // The call would have worked on a larger machine.
    if (call->card->room->error)
        return NULL;
    SimFinding *finding =
        log_add(call->card->checks.log,
                (FindingKey){.kind = kind, .variety = variety, .where = call->where});
    if (finding) {
        finding_headline(finding, "`%s` fails with %s", call->name,
                         workbook_error_text(status)->name);
        finding_site(finding, call->where,
                     kind == SIM_LAUNCH_ERROR ? "launched here" : "called here");
    }
    return finding;
}

cudaError_t call_fail(Call *call, cudaError_t status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *detail = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    SimFinding *finding = call_finding(call, status, SIM_API_ERROR, NULL);
    if (finding)
        finding_detail(finding, "%s.", detail);
    return status;
}

cudaError_t call_unsupported(Call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    SimFinding *finding = call_finding(call, cudaErrorNotSupported, SIM_UNSUPPORTED, NULL);
    if (finding) {
        finding_headline(finding, "the simulator does not support %s", what);
        finding_detail(finding, "the program could not be run past `%s`.", call->name);
    }
    call->card->is_stopped = true;
    return cudaErrorNotSupported;
}

cudaError_t call_device(Call *call, uint64_t device)
{
    if (device == 0)
        return cudaSuccess;
    return call_fail(call, cudaErrorInvalidDevice, "there is no device %d: the only one is 0",
                     (int)device);
}

cudaError_t call_give(Call *call, uint64_t pointer, const void *value, size_t size)
{
    if (!pointer)
        return call_fail(call, cudaErrorInvalidValue, "the pointer for its result is null");
    child_write(&call->card->child, pointer, value, size);
    return cudaSuccess;
}

cudaError_t call_give_int(Call *call, uint64_t pointer, int value)
{
    return call_give(call, pointer, &value, sizeof value);
}

cudaError_t call_give_word(Call *call, uint64_t pointer, uint64_t value)
{
    return call_give(call, pointer, &value, sizeof value);
}

Operation call_issue(Call *call, Stream *stream, const char *name)
{
    call->card->nanoseconds += OPERATION_NANOSECONDS;
    return (Operation){name, call->where, stream, timeline_issue(&call->card->timeline, stream)};
}
