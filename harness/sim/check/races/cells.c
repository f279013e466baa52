// The slow way to check plain accesses: a lane at a time.
#include "sim/check/races/cells.h"

void cells_visit_plain(Races *races, Shadow *shadow, const ExecAccess *access, uint32_t lanes)
{
    const Role role = access->kind == EXEC_LOAD ? ROLE_PLAIN_READ : ROLE_PLAIN_WRITE;
    const uint32_t rivals = role_rivals(role);
    const Stamp first = order_stamp(races->order, &access->by);
    Visit visit = {.races = races, .access = access, .role = role, .shadow = shadow};
    FOR_EACH_LANE (lane, lanes) {
        visit.lane = lane;
        const uint64_t end = access->offsets[lane] + access->size;
        for (uint64_t at = access->offsets[lane]; at < end; at += 1U << visit.page->cell_shift) {
            visit.stamp = stamp_along(first, lane);
            cells_enter(&visit, at);
            if (cells_hold_unordered(&visit, rivals, false))
                conflicts_judge(&visit, rivals);
            cells_record(&visit);
        }
    }
}
