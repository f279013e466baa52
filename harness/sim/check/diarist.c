// Writes the journal: one entry for each run of lanes whose addresses are evenly spaced.
#include "sim/check/diarist.h"

// Room for any small trial, in about 12 MB.
enum { MOST_WRITES = 1 << 17, MOST_VALUE_BYTES = 4 << 20 };

void diarist_begin_call(Checks *checks, bool keeps_journal)
{
    sim_journal_clear(&checks->journal);
    checks->journal_launches = 0;
    if (keeps_journal)
        checks->journal =
            (SimJournal){g_array_new(false, false, sizeof(SimWrite)), g_byte_array_new()};
}

void diarist_add(Checks *checks, SimWrite write)
{
    SimJournal *journal = &checks->journal;
    if (!journal->writes)
        return;
    g_array_append_val(journal->writes, write);
    if (journal->writes->len > MOST_WRITES || journal->values->len > MOST_VALUE_BYTES)
        sim_journal_clear(journal);
}

static uint64_t lane_address(const ExecAccess *access, uint32_t lane)
{
    return access->regions[lane]->base + access->offsets[lane];
}

// Sets the pieces and the stride of a write that begins at lane `first`.
static void extend(SimWrite *write, const ExecAccess *access, uint32_t first, uint32_t lanes)
{
    write->pieces = 1;
    for (uint32_t lane = first + 1; lane < LANES && lanes >> lane & 1; lane++, write->pieces++) {
        const uint64_t before = lane_address(access, lane - 1);
        const uint64_t address = lane_address(access, lane);
        if (address < before || (write->pieces > 1 && address - before != write->stride))
            break;
        write->stride = address - before;
    }
}

static void on_access(void *context, const ExecAccess *access)
{
    const Watch *watch = context;
    Checks *checks = watch->checks;
    if (access->kind == EXEC_LOAD || access->space != PTX_SPACE_GLOBAL)
        return;
    const bool is_store = access->kind == EXEC_STORE;
    uint32_t lanes = access->by.lanes & (is_store ? UINT32_MAX : ~access->failed_lanes);
    while (lanes && checks->journal.writes) {
        const uint32_t first = lowest_lane(lanes);
        SimWrite write = {.kind = is_store ? SIM_WRITE_STORE : SIM_WRITE_ATOMIC,
                          .where = watch_where(watch, access->by.site),
                          .address = lane_address(access, first),
                          .size = access->size,
                          .block = access->by.block->number,
                          .thread = access->by.warp * LANES + first,
                          .launch = checks->journal_launches - 1,
                          .values = checks->journal.values->len};
        extend(&write, access, first, lanes);
        if (is_store)
            g_byte_array_append(checks->journal.values,
                                access->is_bulk ? access->region->bytes + access->offsets[first]
                                                : access->stored + (size_t)first * access->size,
                                write.pieces * access->size);
        diarist_add(checks, write);
        lanes &= (uint32_t)(UINT64_MAX << (first + write.pieces));
    }
}

ExecObserver diarist_observer(Watch *watch)
{
    watch->checks->journal_launches++;
    return (ExecObserver){.context = watch,
                          .access = watch->checks->journal.writes ? on_access : NULL};
}
