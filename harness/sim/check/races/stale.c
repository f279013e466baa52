// That cache may keep the old bytes until the launch ends, whatever orders the two accesses.
#include "sim/check/races/stale.h"

#include "sim/check/races/cells.h"
#include "sim/check/races/report.h"

static bool may_be_written(const Shadow *shadow, uint64_t offset)
{
    const ShadowPage *page = shadow_find_page(shadow, offset / SHADOW_PAGE_BYTES);
    return page && page->written >> offset % SHADOW_PAGE_BYTES / SHADOW_PIECE_BYTES & 1;
}

// A write that is not ordered before the read is a race like any other.
static void report_ordered_writes(const Visit *visit)
{
    for (Role role = ROLE_PLAIN_WRITE; role < ROLE_COUNT; role++) {
        const Stamp write = shadow_stamp(visit->page, role, 0, visit->cell);
        if (write && precedes_visit(visit, write))
            race_report_add(visit, write, role, false);
    }
}

void stale_visit(Races *races, const ExecAccess *access)
{
    Visit visit = {.races = races, .access = access, .role = ROLE_PLAIN_READ};
    FOR_EACH_LANE (lane, access->by.lanes) {
        visit.shadow = races_shadow(races, access->regions[lane]);
        if (!visit.shadow && access->region)
            return;
        const uint64_t first = access->offsets[lane];
        if (!visit.shadow || !may_be_written(visit.shadow, first))
            continue;
        visit.lane = lane;
        visit.stamp = stamp_along(order_stamp(races->order, &access->by), lane);
        for (uint64_t at = first; at < first + access->size; at += 1U << visit.page->cell_shift) {
            cells_enter(&visit, at);
            report_ordered_writes(&visit);
        }
    }
}
