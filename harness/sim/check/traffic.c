// Counts requests, sectors and wavefronts, for the launch and for each line.
#include "sim/check/watch.h"

enum { SECTOR_BYTES = 32, LINE_BYTES = 128, BANKS = 32, BANK_BYTES = 4 };

static void add(Watch *watch, SimLine *line, SimCountKind kind, uint64_t amount)
{
    line->counts.of[kind] += amount;
    watch->record->counts.of[kind] += amount;
}

static uint64_t address_of(const ExecAccess *access, uint32_t lane)
{
    return access->regions[lane]->base + access->offsets[lane];
}

// Insertion suits them: lanes nearly always come in order. Returns how many there are.
static uint32_t sort_addresses(const ExecAccess *access, uint32_t lanes, uint64_t *sorted)
{
    uint32_t count = 0;
    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
        const uint64_t address = address_of(access, lowest_lane(rest));
        uint32_t at = count++;
        for (; at > 0 && sorted[at - 1] > address; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = address;
    }
    return count;
}

// An access is aligned to its size, so it lies within one sector.
static Service serve_global(const ExecAccess *access)
{
    uint64_t sorted[SIM_WARP_LANES];
    const uint32_t count = sort_addresses(access, access->by.lanes, sorted);
    Service service = {1, 1, 1};
    for (uint32_t i = 1; i < count; i++) {
        const uint64_t changed = sorted[i] ^ sorted[i - 1];
        service.distinct += changed != 0;
        service.cost += changed >= SECTOR_BYTES;
        service.spread += changed >= LINE_BYTES;
    }
    return service;
}

static bool pairs_agree(const ExecAccess *access, uint32_t partner_bit)
{
    for (uint32_t rest = access->by.lanes; rest; rest &= rest - 1) {
        const uint32_t lane = lowest_lane(rest);
        const uint32_t partner = lane ^ partner_bit;
        if ((access->by.lanes >> partner & 1) &&
            address_of(access, lane) != address_of(access, partner))
            return false;
    }
    return true;
}

// The most distinct words that these lanes want from one bank. A wide access takes neighbouring
// banks together, so its first word speaks for the rest.
static uint32_t group_wavefronts(const ExecAccess *access, uint32_t lanes)
{
    uint64_t words[BANKS][SIM_WARP_LANES];
    uint8_t depths[BANKS] = {0};
    uint32_t deepest = 0;
    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
        const uint64_t word = address_of(access, lowest_lane(rest)) / BANK_BYTES;
        const uint64_t bank = word % BANKS;
        uint32_t at = 0;
        while (at < depths[bank] && words[bank][at] != word)
            at++;
        if (at == depths[bank]) {
            words[bank][depths[bank]++] = word;
            deepest = MAX(deepest, at + 1);
        }
    }
    return deepest;
}

static Service serve_shared(const ExecAccess *access)
{
    uint32_t group_lanes = BANKS * BANK_BYTES / MAX(access->size, (uint32_t)BANK_BYTES);
    if (group_lanes < SIM_WARP_LANES && access->kind == EXEC_LOAD &&
        (pairs_agree(access, 1) || pairs_agree(access, 2)))
        group_lanes *= 2;

    Service service = {.distinct = serve_global(access).distinct};
    const uint32_t group = UINT32_MAX >> (SIM_WARP_LANES - group_lanes);
    for (uint32_t first = 0; first < SIM_WARP_LANES; first += group_lanes) {
        const uint32_t wavefronts = group_wavefronts(access, access->by.lanes & group << first);
        service.cost += wavefronts;
        service.spread = MAX(service.spread, wavefronts);
    }
    return service;
}

// Whether a whole warp's request is the last one of its site, moved by a distance that cannot
// change what it costs.
static bool repeats_pattern(const RequestPattern *last, const ExecAccess *access)
{
    const uint64_t period = access->space == PTX_SPACE_SHARED ? BANK_BYTES : LINE_BYTES;
    if (last->region != access->region || (access->offsets[0] - last->offsets[0]) % period != 0)
        return false;
    uint64_t differences = 0;
    for (uint32_t lane = 0; lane < SIM_WARP_LANES; lane++)
        differences |=
            (access->offsets[lane] - last->offsets[lane]) ^ (access->offsets[0] - last->offsets[0]);
    return differences == 0;
}

static Service serve(Watch *watch, const ExecAccess *access)
{
    RequestPattern *last = &watch->patterns[access->by.site % WATCH_PATTERNS];
    const bool is_regular = access->region && access->by.lanes == UINT32_MAX;
    if (is_regular && last->site == access->by.site && repeats_pattern(last, access))
        return last->service;
    const Service service =
        access->space == PTX_SPACE_SHARED ? serve_shared(access) : serve_global(access);
    if (is_regular) {
        last->site = access->by.site;
        last->region = access->region;
        last->service = service;
        memcpy(last->offsets, access->offsets, sizeof last->offsets);
    }
    return service;
}

static void add_request(SimTraffic *traffic, const ExecAccess *access, Service service)
{
    traffic->requests_by_spread[service.spread]++;
    traffic->cost_by_spread[service.spread] += service.cost;
    traffic->distinct_bytes += (uint64_t)service.distinct * access->size;

    SimRequest *worst = &traffic->worst;
    if (service.spread < worst->spread ||
        (service.spread == worst->spread && service.cost <= worst->cost))
        return;
    *worst = (SimRequest){.buffer = access->regions[lowest_lane(access->by.lanes)]->name,
                          .warp = access->by.warp,
                          .active_lanes = access->by.lanes,
                          .access_bytes = access->size,
                          .spread = service.spread,
                          .cost = service.cost};
    memcpy(worst->block, access->by.block->index, sizeof worst->block);
    for (uint32_t rest = access->by.lanes; rest; rest &= rest - 1)
        worst->offsets[lowest_lane(rest)] = access->offsets[lowest_lane(rest)];
}

void traffic_access(Watch *watch, const ExecAccess *access)
{
    SimLine *line = watch_line(watch, access->by.site);
    const uint64_t lanes = (uint64_t)__builtin_popcount(access->by.lanes);
    const bool is_load = access->kind == EXEC_LOAD;

    if (access->space == PTX_SPACE_SHARED) {
        if (access->kind == EXEC_ATOMIC) {
            add(watch, line, SIM_COUNT_SHARED_ATOMICS, lanes);
            return;
        }
        const Service service = serve(watch, access);
        add(watch, line, is_load ? SIM_COUNT_SHARED_LOAD_REQUESTS : SIM_COUNT_SHARED_STORE_REQUESTS,
            1);
        add(watch, line,
            is_load ? SIM_COUNT_SHARED_LOAD_WAVEFRONTS : SIM_COUNT_SHARED_STORE_WAVEFRONTS,
            service.cost);
        add_request(&line->traffic[is_load ? SIM_SHARED_LOADS : SIM_SHARED_STORES], access,
                    service);
        return;
    }

    const Service service = serve(watch, access);
    if (access->kind == EXEC_ATOMIC) {
        add(watch, line, SIM_COUNT_GLOBAL_ATOMICS, lanes);
        add(watch, line, SIM_COUNT_GLOBAL_ATOMIC_COLLISIONS, lanes - service.distinct);
        return;
    }
    add(watch, line, is_load ? SIM_COUNT_GLOBAL_LOAD_REQUESTS : SIM_COUNT_GLOBAL_STORE_REQUESTS, 1);
    add(watch, line, is_load ? SIM_COUNT_GLOBAL_LOAD_SECTORS : SIM_COUNT_GLOBAL_STORE_SECTORS,
        service.cost);
    add(watch, line, is_load ? SIM_COUNT_GLOBAL_LOAD_BYTES : SIM_COUNT_GLOBAL_STORE_BYTES,
        lanes * access->size);
    add_request(&line->traffic[is_load ? SIM_GLOBAL_LOADS : SIM_GLOBAL_STORES], access, service);

    const uint32_t *grid = watch->launch->grid;
    if (!is_load && access->by.block->thread_count == 1 && (grid[0] | grid[1] | grid[2]) == 1)
        add(watch, line, SIM_COUNT_SINGLE_THREAD_STORES, 1);
}

void traffic_executed(Watch *watch, ExecSite site, const ExecSiteCounts *counts)
{
    SimLine *line = watch_line(watch, site);
    add(watch, line, SIM_COUNT_WARP_INSTRUCTIONS, counts->warp_instructions);
    add(watch, line, SIM_COUNT_THREAD_INSTRUCTIONS, counts->thread_instructions);
    add(watch, line, SIM_COUNT_DIVERGENT_BRANCHES, counts->divergent_branches);
    add(watch, line, SIM_COUNT_BARRIERS, counts->barriers);
    add(watch, line, SIM_COUNT_SHUFFLES, counts->shuffles);
}
