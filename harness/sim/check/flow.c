// Follows data through global memory: what kernels read of the inputs, and what they write.
#include "sim/check/watch.h"

#include <inttypes.h>

static void report_input_modified(Watch *watch, const ExecAccess *access, uint32_t lane)
{
    const SimLocation where = watch_line(watch, access->by.site)->where;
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

void flow_access(Watch *watch, const ExecAccess *access)
{
    SimDataFlow *flow = &watch->checks->flow;
    const uint64_t bytes = (uint64_t)__builtin_popcount(access->by.lanes) * access->size;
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
    for (uint32_t rest = access->by.lanes; rest; rest &= rest - 1) {
        const uint32_t lane = lowest_lane(rest);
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
