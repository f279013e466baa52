// Words the crashes of host code.
#include "sim/card/memory/allocations.h"
#include "sim/card/memory/guards.h"
#include "sim/card/runtime/call.h"
#include "sim/check/buffer.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>

static void word_bad_address(SimFinding *finding, const Call *call, const ExecRegion *region)
{
    const uint64_t address = call->arguments[LINK_SIGNAL_ADDRESS];
    const char *who = call->arguments[LINK_SIGNAL_CAUSE] == LINK_CAUSE_ARGUMENT
                          ? "a runtime call, with the pointer and size that it was given,"
                          : "host code";
    if (region && !region->is_adopted) {
        finding_headline(finding, "device pointer dereferenced on the host");
        finding_detail(finding, "%s uses byte %" PRId64 " of %s, which is in the device's memory.",
                       who, (int64_t)(address - region->base), phrase_region(region).text);
        if (region->checker)
            finding_site(finding, ((Buffer *)region->checker)->allocated_at, "allocated here");
        return;
    }
    finding_headline(finding, "segmentation fault in host code");
    if (region && region->is_freed)
        finding_detail(finding, "%s uses %s after it was freed.", who, phrase_region(region).text);
    else if (region)
        finding_detail(finding, "%s uses byte %" PRId64 " of %s, whose size is %s.", who,
                       (int64_t)(address - region->base), phrase_region(region).text,
                       phrase_bytes(region->size).text);
    else if (address < LINK_NULL_REACH)
        finding_detail(finding, "%s follows a null or invalid pointer.", who);
    else
        finding_detail(finding, "%s uses memory that the program may not.", who);
}

static void word_overrun(SimFinding *finding)
{
    finding_headline(finding, "a runtime call runs off the end of host memory");
    finding_detail(finding, "it is given more bytes than the host's array has, or a pointer to "
                            "memory that it may not use.");
}

static void word_crash(SimFinding *finding, const Call *call, const ExecRegion *region)
{
    const uint64_t number = call->arguments[LINK_SIGNAL_NUMBER];
    const uint64_t cause = call->arguments[LINK_SIGNAL_CAUSE];
    if (cause == LINK_CAUSE_STACK_OVERFLOW) {
        finding_headline(finding, "stack overflow in host code");
        finding_detail(finding, "recursion went too deep, or a local array is too large.");
    } else if (cause == LINK_CAUSE_EXCEPTION) {
        finding_headline(finding, "uncaught exception in host code");
        finding_detail(finding, "a C++ exception was thrown, and nothing caught it.");
    } else if (number == SIGSEGV || number == SIGBUS) {
        word_bad_address(finding, call, region);
    } else if (number == SIGABRT) {
        finding_headline(finding, "host code aborted");
        finding_detail(finding, "it called abort, failed an assert or damaged the heap.");
    } else if (number == SIGFPE) {
        finding_headline(finding, "arithmetic fault in host code");
        finding_detail(finding, "an integer was divided by zero, or a division overflowed.");
    } else {
        finding_headline(finding, "illegal instruction in host code");
        finding_detail(finding,
                       "it ran into a trap, as when a function ends without its `return`.");
    }
}

// An address that cannot exist at all is reported as 0.
static bool is_writing_result(const Call *call)
{
    const GivenResult *result = &call->thread->result;
    const uint64_t address = call->arguments[LINK_SIGNAL_ADDRESS];
    return call->arguments[LINK_SIGNAL_CAUSE] == LINK_CAUSE_ARGUMENT && result->function &&
           (address == 0 || address - result->address < result->size);
}

static void report_bad_result(const Call *call, const ExecRegion *region)
{
    SimFinding *finding =
        log_add(call->card->checks.log,
                (FindingKey){.kind = SIM_API_ERROR, .variety = "address", .where = call->where});
    if (!finding)
        return;
    finding_headline(finding, "%s", phrase_wanted_address(call->thread->result.function).text);
    finding_detail(finding, "it is given %s, and the program crashes as the call writes there.",
                   region ? "a device pointer" : "a pointer to no variable");
    finding_site(finding, call->where, "called here");
}

static cudaError_t answer_signal(Call *call)
{
    SimCard *card = call->card;
    const uint64_t address = call->arguments[LINK_SIGNAL_ADDRESS];
    const bool is_fault = call->arguments[LINK_SIGNAL_NUMBER] == SIGSEGV;
    if (is_fault && call->arguments[LINK_SIGNAL_CAUSE] == LINK_CAUSE_PLAIN &&
        guards_excuse_fault(card->guards, address, call->where))
        return cudaSuccess;
    if (call->arguments[LINK_SIGNAL_CAUSE] == LINK_CAUSE_NO_MEMORY) {
        room_refuse(card->room, ENOMEM);
        return cudaErrorUnknown;
    }

    const ExecRegion *region = is_fault ? allocation_near(card->allocations, address) : NULL;
    card->is_stopped = true;
    if (is_writing_result(call)) {
        report_bad_result(call, region);
        return cudaErrorUnknown;
    }
    const bool is_device_pointer = region && !region->is_adopted;
    const bool is_overrun = is_fault && !region && address >= LINK_NULL_REACH &&
                            call->arguments[LINK_SIGNAL_CAUSE] == LINK_CAUSE_ARGUMENT;
    const FindingKey key = {.kind = is_overrun ? SIM_OUT_OF_BOUNDS : SIM_CRASH,
                            .variety = is_overrun          ? "copy"
                                       : is_device_pointer ? "device-pointer"
                                                           : NULL,
                            .where = call->where};
    SimFinding *finding = log_add(card->checks.log, key);
    if (finding) {
        finding_site(finding, call->where, "the program stops here");
        if (is_overrun)
            word_overrun(finding);
        else
            word_crash(finding, call, region);
    }
    return cudaErrorUnknown;
}

const Entry signal_entries[] = {
    {LINK_SIGNAL_FUNCTION, answer_signal, ENTRY_SIGNAL},
    {0},
};
