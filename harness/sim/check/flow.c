// Follows data through global memory: what kernels read of the inputs, and what they write.
#include "sim/check/flow.h"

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
    finding_detail(finding, "a thread overwrites element %" PRIu64 " of %s, which must not change.",
                   access->offsets[lane] / access->size, name.text);
    finding_site(
        finding, where, "%s writes",
        watch_thread(watch, access->by.block->number, access->by.warp * SIM_WARP_LANES + lane)
            .text);
    finding_site(finding, watch->record->where, "launched here");
}

static void on_access(void *context, const ExecAccess *access)
{
    Watch *watch = context;
    if (access->space != PTX_SPACE_GLOBAL)
        return;
    SimDataFlow *flow = &watch->checks->flow;
    const uint64_t bytes = (uint64_t)count_lanes(access->by.lanes) * access->size;
    const Buffer *common = access->region ? buffer_of(access->region) : NULL;
    const bool is_uniform = common && !common->origins;

    if (access->kind == EXEC_LOAD && is_uniform) {
        flow->input_bytes_read += common->origin == ORIGIN_INPUT ? bytes : 0;
        return;
    }
    if (access->kind != EXEC_LOAD) {
        flow->kernel_bytes_written += bytes;
        if (is_uniform && common->origin == ORIGIN_DEVICE && !common->is_read_only)
            return;
    }
    FOR_EACH_LANE (lane, access->by.lanes) {
        ExecRegion *region = access->regions[lane];
        if (access->kind != EXEC_STORE)
            flow->input_bytes_read +=
                buffer_count_origin(region, access->offsets[lane], access->size, ORIGIN_INPUT);
        if (access->kind == EXEC_LOAD)
            continue;
        if (buffer_of(region)->is_read_only)
            report_input_modified(watch, access, lane);
        buffer_set_origin(region, access->offsets[lane], access->size, ORIGIN_DEVICE);
    }
}

ExecObserver flow_observer(Watch *watch)
{
    return (ExecObserver){.context = watch, .access = on_access};
}
