// Words the accesses that missed their array or were misaligned, and decides which stop a kernel.
#include "sim/check/bounds.h"

#include "sim/check/buffer.h"

#include <driver_types.h>
#include <inttypes.h>

enum {
    // Programs are loaded above this, so a lower address is a null pointer plus an index.
    NULL_REACH = 4 << 20,
    // A card maps global memory in pieces this large, and notices nothing within one.
    GLOBAL_SLACK = 2 << 20,
    OTHER_SLACK = 48 << 10,
};

#define HOST_ADDRESS_END (UINT64_C(1) << 48)

static const char *verb_of(const ExecFault *fault)
{
    static const char *const verbs[] = {
        [EXEC_LOAD] = "reads", [EXEC_STORE] = "writes", [EXEC_ATOMIC] = "updates"};
    return verbs[fault->access];
}

static const char *space_name(PtxSpace space)
{
    static const char *const names[] = {
        [PTX_SPACE_GENERIC] = "global", [PTX_SPACE_GLOBAL] = "global",
        [PTX_SPACE_SHARED] = "shared",  [PTX_SPACE_CONST] = "constant",
        [PTX_SPACE_LOCAL] = "local",    [PTX_SPACE_PARAM] = "local"};
    return names[space];
}

// Returns the new finding, with its first site, or NULL for a repeat.
static SimFinding *report(Watch *watch, const ExecFault *fault, SimFindingKind kind,
                          const char *variety)
{
    const SimLocation where = watch_where(watch, fault->by.site);
    SimFinding *finding =
        log_add(watch->checks->log, (FindingKey){.kind = kind, .variety = variety, .where = where});
    if (finding)
        watch_add_site(
            watch, finding, fault->by.site,
            phrase("%s %s", watch_lowest_thread(watch, &fault->by).text, verb_of(fault)));
    return finding;
}

static void report_misaligned(Watch *watch, const ExecFault *fault)
{
    SimFinding *finding = report(watch, fault, SIM_MISALIGNED, NULL);
    if (!finding)
        return;
    finding_headline(finding, "misaligned access to %s memory in `%s`", space_name(fault->space),
                     watch->record->kernel);
    const Phrase place = fault->nearest ? phrase("byte %" PRId64 " of %s",
                                                 (int64_t)(fault->address - fault->nearest->base),
                                                 phrase_region(fault->nearest).text)
                                        : phrase("address 0x%" PRIx64, fault->address);
    finding_detail(finding, "a thread %s %u bytes at once at %s, which is not a multiple of %u.",
                   verb_of(fault), fault->size, place.text, fault->size);
}

static void report_not_a_multiple(Watch *watch, const ExecFault *fault)
{
    const FindingKey key = {
        .kind = SIM_MISALIGNED, .variety = "unit", .where = watch_where(watch, fault->by.site)};
    SimFinding *finding = log_add(watch->checks->log, key);
    if (!finding)
        return;
    finding_headline(finding, "misaligned operand in `%s`", watch->record->kernel);
    const Phrase given = fault->nearest ? phrase("byte %" PRId64 " of %s",
                                                 (int64_t)(fault->address - fault->nearest->base),
                                                 phrase_region(fault->nearest).text)
                                        : phrase("%" PRId64, (int64_t)fault->address);
    finding_detail(finding, "%s must be a multiple of %u, and it is %s.", fault->subject,
                   fault->size, given.text);
    watch_add_site(watch, finding, fault->by.site,
                   phrase("%s gives it", watch_lowest_thread(watch, &fault->by).text));
}

static void report_wrong_space(Watch *watch, const ExecFault *fault)
{
    SimFinding *finding = report(watch, fault, SIM_OUT_OF_BOUNDS, space_name(fault->space));
    if (!finding)
        return;
    finding_headline(finding, "forbidden access to %s memory in `%s`", space_name(fault->space),
                     watch->record->kernel);
    finding_detail(finding, "a thread %s %s memory%s, which a kernel cannot do.", verb_of(fault),
                   space_name(fault->space), fault->access == EXEC_ATOMIC ? " atomically" : "");
}

static void report_freed(Watch *watch, const ExecFault *fault)
{
    SimFinding *finding = report(watch, fault, SIM_OUT_OF_BOUNDS, "freed");
    if (!finding)
        return;
    finding_headline(finding, "use of freed memory in `%s`", watch->record->kernel);
    finding_detail(finding, "a thread %s %s after it was freed.", verb_of(fault),
                   phrase_region(fault->nearest).text);
    const SimLocation *freed_at =
        g_hash_table_lookup(watch->checks->freed_at, (void *)fault->nearest->base);
    if (freed_at)
        finding_site(finding, *freed_at, "freed here");
}

static void report_stray(Watch *watch, const ExecFault *fault)
{
    const uint64_t address = fault->address;
    const bool is_global = fault->space == PTX_SPACE_GLOBAL;
    const bool is_null = is_global && address < NULL_REACH;
    const bool is_host = is_global && !is_null && address < HOST_ADDRESS_END &&
                         (address < EXEC_DEVICE_FIRST || address >= EXEC_DEVICE_END);
    const char *variety = is_null   ? "null-pointer"
                          : is_host ? "host-pointer"
                                    : space_name(fault->space);
    SimFinding *finding = report(watch, fault, SIM_OUT_OF_BOUNDS, variety);
    if (!finding)
        return;
    const char *kernel = watch->record->kernel;
    if (is_null) {
        finding_headline(finding, "null pointer in `%s`", kernel);
        finding_detail(finding, "a thread %s address %" PRIu64 ": a null pointer%s.",
                       verb_of(fault), address, address ? " plus an index" : "");
    } else if (is_host) {
        finding_headline(finding, "host pointer used on the device in `%s`", kernel);
        finding_detail(finding,
                       "a thread %s the host's ordinary memory, which a kernel cannot reach.",
                       verb_of(fault));
    } else {
        finding_headline(finding, "out-of-bounds access to %s memory in `%s`", variety, kernel);
        finding_detail(finding, "a thread %s an address that is far from every array.",
                       verb_of(fault));
        if (fault->space == PTX_SPACE_SHARED && exec_cluster_size(watch->launch) > 1)
            finding_detail(finding,
                           "a rank above %u gives one, as there is no such block in the cluster.",
                           exec_cluster_size(watch->launch) - 1);
    }
    finding_site(finding, watch->record->where, "launched here");
}

static void report_overrun(Watch *watch, const ExecFault *fault, int64_t offset)
{
    const ExecRegion *region = fault->nearest;
    SimFinding *finding = report(watch, fault, SIM_OUT_OF_BOUNDS, space_name(region->space));
    if (!finding)
        return;
    finding_headline(finding, "out-of-bounds %s in %s memory in `%s`",
                     fault->access == EXEC_LOAD ? "read" : "write", space_name(region->space),
                     watch->record->kernel);
    const int64_t size = fault->size;
    if (region->kind != EXEC_REGION_STACK && !fault->is_range && region->size % fault->size == 0)
        finding_detail(
            finding,
            "a thread %s element %" PRId64 " of %s, which has %" PRIu64 " element%s of %s.",
            verb_of(fault), offset / size, phrase_region(region).text, region->size / fault->size,
            region->size == fault->size ? "" : "s", phrase_bytes(fault->size).text);
    else
        finding_detail(finding,
                       "a thread %s bytes %" PRId64 "..%" PRId64 " of %s, whose size is %s.",
                       verb_of(fault), offset, offset + (size - 1), phrase_region(region).text,
                       phrase_bytes(region->size).text);

    const Buffer *buffer = region->checker;
    if (region->kind == EXEC_REGION_DYNAMIC_SHARED)
        finding_site(finding, watch->record->where, "launched with %s of dynamic shared memory",
                     phrase_bytes(region->size).text);
    else if (buffer)
        finding_site(finding, buffer->allocated_at, "allocated here");
}

static bool on_fault(void *context, const ExecFault *fault)
{
    Watch *watch = context;
    const ExecRegion *region = fault->nearest;
    int error = cudaErrorIllegalAddress;
    if (fault->kind == EXEC_FAULT_MISALIGNED) {
        (fault->subject ? report_not_a_multiple : report_misaligned)(watch, fault);
        error = cudaErrorMisalignedAddress;
    } else if (fault->kind == EXEC_FAULT_WRONG_SPACE) {
        report_wrong_space(watch, fault);
        error = cudaErrorInvalidAddressSpace;
    } else if (!region) {
        report_stray(watch, fault);
    } else if (region->is_freed) {
        report_freed(watch, fault);
        return true;
    } else {
        const int64_t offset = (int64_t)(fault->address - region->base);
        const int64_t slack = region->space == PTX_SPACE_GLOBAL ? GLOBAL_SLACK : OTHER_SLACK;
        report_overrun(watch, fault, offset);
        if (offset > -slack && offset < (int64_t)region->size + slack)
            return true;
    }
    watch->error = error;
    return false;
}

ExecObserver bounds_observer(Watch *watch)
{
    return (ExecObserver){.context = watch, .fault = on_fault};
}
