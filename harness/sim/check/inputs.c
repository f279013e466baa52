// Compares where kernels write with the buffers that the grader has marked as inputs.
#include "sim/check/inputs.h"

#include "sim/check/buffer.h"

#include <inttypes.h>

static void report_input_modified(Watch *watch, const ExecAccess *access, uint32_t lane)
{
    const SimLocation where = watch_where(watch, access->by.site);
    SimFinding *finding =
        log_add(watch->checks->log, (FindingKey){.kind = SIM_INPUT_MODIFIED, .where = where});
    if (!finding)
        return;
    const Phrase name = phrase_region(access->regions[lane]);
    finding_headline(finding, "`%s` writes to the input %s", watch->record->kernel, name.text);
    finding_detail(finding, "a thread overwrites %s %" PRIu64 " of %s, which must not change.",
                   access->is_bulk ? "byte" : "element",
                   access->offsets[lane] / (access->is_bulk ? 1 : access->size), name.text);
    finding_site(
        finding, where, "%s writes",
        watch_thread(watch, access->by.block->number, access->by.warp * SIM_WARP_LANES + lane)
            .text);
    finding_site(finding, watch->record->where, "launched here");
}

static void on_access(void *context, const ExecAccess *access)
{
    if (access->kind == EXEC_LOAD || access->space != PTX_SPACE_GLOBAL ||
        (access->region && !buffer_of(access->region)->is_read_only))
        return;
    FOR_EACH_LANE (lane, access->by.lanes)
        if (buffer_of(access->regions[lane])->is_read_only)
            report_input_modified(context, access, lane);
}

ExecObserver inputs_observer(Watch *watch)
{
    return (ExecObserver){.context = watch, .access = on_access};
}
