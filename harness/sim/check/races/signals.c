// Looks for a flag that was written after the earlier access, and checked before the later one.
#include "sim/check/races/signals.h"

// A loop may write at this many sites and still take only one entry for each.
enum { RECENT_WRITES = 8 };

typedef struct {
    Stamp stamp;
    uint64_t block;
    uint64_t address;
    Knowledge *to_device;
    Knowledge *to_block;
} FlagWrite;

typedef struct {
    Stamp stamp;
    uint64_t block;
    uint64_t lowest_address;
    uint64_t highest_address;
    bool acquires;
} FlagPoll;

static void clear_write(void *data)
{
    FlagWrite *write = data;
    knowledge_set(&write->to_device, NULL);
    knowledge_set(&write->to_block, NULL);
}

Signals signals_create(const Order *order)
{
    const Signals signals = {g_array_new(false, true, sizeof(FlagWrite)),
                             g_array_new(false, true, sizeof(FlagPoll)), order};
    g_array_set_clear_func(signals.writes, clear_write);
    return signals;
}

void signals_clear(Signals *signals)
{
    g_array_unref(signals->writes);
    g_array_unref(signals->polls);
}

static uint64_t address_of(const ExecAccess *access, uint32_t lane)
{
    return access->regions[lane]->base + access->offsets[lane];
}

static FlagWrite *entry_for(Signals *signals, ExecSite site)
{
    GArray *writes = signals->writes;
    for (guint i = writes->len; i > 0 && i + RECENT_WRITES > writes->len; i--) {
        FlagWrite *write = &g_array_index(writes, FlagWrite, i - 1);
        if (write->block == signals->order->running->number && stamp_site(write->stamp) == site)
            return write;
    }
    // Past this many, the oldest are of little use.
    enum { MOST_WRITES = 1 << 14 };
    if (writes->len == MOST_WRITES)
        g_array_remove_range(writes, 0, MOST_WRITES / 2);
    g_array_set_size(writes, writes->len + 1);
    return &g_array_index(writes, FlagWrite, writes->len - 1);
}

void signals_note_write(Signals *signals, const ExecAccess *access, uint32_t lane, Stamp stamp,
                        const Released *released)
{
    FlagWrite *write = entry_for(signals, access->by.site);
    write->stamp = stamp;
    write->block = access->by.block->number;
    write->address = address_of(access, lane);
    knowledge_set(&write->to_device, released ? released->to_device : NULL);
    knowledge_set(&write->to_block, released ? released->to_block : NULL);
}

void signals_note_poll(Signals *signals, const ExecAccess *access, Stamp stamp)
{
    const ExecBlock *block = access->by.block;
    FlagPoll poll = {.stamp = stamp,
                     .block = block->number,
                     .lowest_address = UINT64_MAX,
                     .acquires = access_acquires(access)};
    FOR_EACH_LANE (lane, access->by.lanes) {
        poll.lowest_address = MIN(poll.lowest_address, address_of(access, lane));
        poll.highest_address = MAX(poll.highest_address, address_of(access, lane));
    }
    if (block->slot >= signals->polls->len)
        g_array_set_size(signals->polls, block->slot + 1);
    g_array_index(signals->polls, FlagPoll, block->slot) = poll;
}

static const FlagWrite *find_signal(const Signals *signals, const FlagPoll *poll, Stamp earlier,
                                    Stamp later)
{
    const uint64_t block = order_block_at(signals->order, stamp_time(earlier));
    for (guint i = signals->writes->len; i-- > 0;) {
        const FlagWrite *write = &g_array_index(signals->writes, FlagWrite, i);
        const uint32_t time = stamp_time(write->stamp);
        const bool is_own =
            block == poll->block && stamp_thread(write->stamp) == stamp_thread(later);
        if (write->block == block && !is_own && stamp_site(write->stamp) != stamp_site(earlier) &&
            time >= stamp_time(earlier) && time < stamp_time(poll->stamp) &&
            write->address >= poll->lowest_address && write->address <= poll->highest_address)
            return write;
    }
    return NULL;
}

MissingFences signals_explain(const Signals *signals, const ExecBlock *block, Stamp earlier,
                              Stamp later, bool later_is_strong)
{
    if (block->slot >= signals->polls->len)
        return (MissingFences){0};
    const FlagPoll *poll = &g_array_index(signals->polls, FlagPoll, block->slot);
    const FlagWrite *write =
        poll->block == block->number ? find_signal(signals, poll, earlier, later) : NULL;
    if (!write)
        return (MissingFences){0};

    MissingFences missing = {write->stamp, poll->stamp, SENDER_HAS_NO_FENCE, false};
    if (order_covers(write->to_device, write->block, earlier))
        missing.sender = SENDER_IS_FENCED;
    else if (order_covers(write->to_block, write->block, earlier))
        missing.sender = write->block == block->number ? SENDER_IS_FENCED : SENDER_FENCES_ITS_BLOCK;
    const BlockOrder *receiver = signals->order->running;
    const bool has_waited =
        later_is_strong || poll->acquires ||
        MAX(receiver->barrier_at, receiver->fenced_at) > stamp_time(poll->stamp);
    missing.receiver_has_no_fence = missing.sender == SENDER_IS_FENCED || !has_waited;
    return missing;
}
