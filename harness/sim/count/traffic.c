// Counts requests, sectors and wavefronts, for the launch and for each line.
#include "sim/count/traffic.h"

enum { SECTOR_BYTES = 32, LINE_BYTES = 128, BANKS = 32, BANK_BYTES = 4 };

// What one request costs.
typedef struct {
    uint32_t cost;
    uint32_t spread;
    uint32_t distinct; // addresses
    uint32_t pieces;   // global only: runs of addresses, each more than a line from the next
} Service;

// A site's last request, since the next usually has the same shape.
typedef struct {
    ExecSite site;
    const ExecRegion *region;
    Service service;
    uint64_t offsets[SIM_WARP_LANES];
} RequestPattern;

enum { PATTERNS = 128 };

struct Traffic {
    Tally *tally;
    const ExecDevice *device;
    SimLaunch *record;
    GArray *site_lines; // for each site, 1 + its line's index in the tally, or 0
    RequestPattern patterns[PATTERNS];
    // Of the block that last used global memory.
    uint64_t block;
    uint32_t working_warps; // a bit for each
    uint32_t last_warp;
    uint64_t serial_run; // that warp's steps, since it last wanted several addresses
};

Traffic *traffic_create(Tally *tally, const ExecDevice *device, SimLaunch *record)
{
    Traffic *traffic = g_new(Traffic, 1);
    *traffic =
        (Traffic){tally, device, record, .site_lines = g_array_new(false, true, sizeof(uint32_t))};
    return traffic;
}

void traffic_destroy(Traffic *traffic)
{
    g_array_unref(traffic->site_lines);
    g_free(traffic);
}

// The user's line for a site, or else the launch's.
static SimLine *line_of(Traffic *traffic, ExecSite site)
{
    if (site >= traffic->site_lines->len)
        g_array_set_size(traffic->site_lines, site + 1);
    uint32_t *number = &g_array_index(traffic->site_lines, uint32_t, site);
    if (!*number) {
        const SimLocation own = exec_site_location(traffic->device, site);
        *number = 1 + tally_index(traffic->tally, own.file ? own : traffic->record->where);
    }
    return tally_at(traffic->tally, *number - 1);
}

static void add(Traffic *traffic, SimLine *line, SimCountKind kind, uint64_t amount)
{
    line->counts.of[kind] += amount;
    traffic->record->counts.of[kind] += amount;
}

static uint64_t address_of(const ExecAccess *access, uint32_t lane)
{
    return access->regions[lane]->base + access->offsets[lane];
}

// Insertion suits them: lanes nearly always come in order. Returns how many there are.
static uint32_t sort_addresses(const ExecAccess *access, uint32_t lanes, uint64_t *sorted)
{
    uint32_t count = 0;
    FOR_EACH_LANE (lane, lanes) {
        const uint64_t address = address_of(access, lane);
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
    Service service = {1, 1, 1, 1};
    for (uint32_t i = 1; i < count; i++) {
        const uint64_t changed = sorted[i] ^ sorted[i - 1];
        service.distinct += changed != 0;
        service.cost += changed >= SECTOR_BYTES;
        service.spread += changed >= LINE_BYTES;
        service.pieces += sorted[i] - sorted[i - 1] > LINE_BYTES;
    }
    return service;
}

// The distinct addresses of a request that the data has scattered, so that sorting would be slow.
static uint32_t count_addresses(const ExecAccess *access)
{
    enum { SLOTS = 256 };
    uint8_t first_lanes[SLOTS] = {0}; // plus 1
    uint32_t count = 0;
    FOR_EACH_LANE (lane, access->by.lanes) {
        const uint64_t address = address_of(access, lane);
        uint64_t slot = address / BANK_BYTES % SLOTS;
        while (first_lanes[slot] && address_of(access, first_lanes[slot] - 1U) != address)
            slot = (slot + 1) % SLOTS;
        count += !first_lanes[slot];
        first_lanes[slot] = (uint8_t)(lane + 1);
    }
    return count;
}

static bool pairs_agree(const ExecAccess *access, uint32_t partner_bit)
{
    FOR_EACH_LANE (lane, access->by.lanes) {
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
    FOR_EACH_LANE (lane, lanes) {
        const uint64_t word = address_of(access, lane) / BANK_BYTES;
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

static Service serve(Traffic *traffic, const ExecAccess *access)
{
    RequestPattern *last = &traffic->patterns[access->by.site % PATTERNS];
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

static void add_request(SimTraffic *requests, const ExecAccess *access, Service service)
{
    requests->requests_by_spread[service.spread]++;
    requests->cost_by_spread[service.spread] += service.cost;
    requests->distinct_bytes += (uint64_t)service.distinct * access->size;

    SimRequest *worst = &requests->worst;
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
    FOR_EACH_LANE (lane, access->by.lanes)
        worst->offsets[lane] = access->offsets[lane];
}

static uint32_t steps_of(const ExecAccess *access)
{
    return MAX(access->size / BANK_BYTES, 1U);
}

// Counts how the work in global memory is shared among warps and lanes.
static void add_sharing(Traffic *traffic, SimLine *line, const ExecAccess *access, Service service)
{
    const ExecThreads *by = &access->by;
    if (traffic->block != by->block->number)
        traffic->working_warps = 0;
    if (!traffic->working_warps || traffic->last_warp != by->warp || service.distinct > 1)
        traffic->serial_run = 0;
    add(traffic, line, SIM_COUNT_WORKING_WARPS, ~traffic->working_warps >> by->warp & 1);
    traffic->block = by->block->number;
    traffic->working_warps |= 1U << by->warp;
    traffic->last_warp = by->warp;
    // A loop that waits for a flag is not work.
    if (service.distinct > 1 || access->order != PTX_ORDER_WEAK)
        return;
    traffic->serial_run += steps_of(access);
    const uint64_t longest = traffic->record->counts.of[SIM_COUNT_SERIAL_STEPS];
    add(traffic, line, SIM_COUNT_SERIAL_STEPS, MAX(traffic->serial_run, longest) - longest);
}

static bool is_strided(const ExecAccess *access, Service service)
{
    enum { MOST_PIECES = 4 };
    return service.pieces > MOST_PIECES &&
           2 * service.distinct * access->size <= service.cost * SECTOR_BYTES;
}

static void on_access(void *context, const ExecAccess *access)
{
    Traffic *traffic = context;
    SimLine *line = line_of(traffic, access->by.site);
    const uint64_t lanes = (uint64_t)count_lanes(access->by.lanes);
    const bool is_load = access->kind == EXEC_LOAD;

    if (access->space == PTX_SPACE_SHARED) {
        if (access->kind == EXEC_ATOMIC) {
            add(traffic, line, SIM_COUNT_SHARED_ATOMICS, lanes);
            add(traffic, line, SIM_COUNT_SHARED_ATOMIC_COLLISIONS, lanes - count_addresses(access));
            return;
        }
        const Service service = serve(traffic, access);
        add(traffic, line, SIM_COUNT_SHARED_LOAD_BYTES, is_load ? lanes * access->size : 0);
        add(traffic, line, is_load ? SIM_COUNT_SHARED_LOAD_STEPS : SIM_COUNT_SHARED_STORE_STEPS,
            steps_of(access));
        add(traffic, line,
            is_load ? SIM_COUNT_SHARED_LOAD_REQUESTS : SIM_COUNT_SHARED_STORE_REQUESTS, 1);
        add(traffic, line,
            is_load ? SIM_COUNT_SHARED_LOAD_WAVEFRONTS : SIM_COUNT_SHARED_STORE_WAVEFRONTS,
            service.cost);
        add_request(&line->traffic[is_load ? SIM_SHARED_LOADS : SIM_SHARED_STORES], access,
                    service);
        return;
    }

    const Service service = serve(traffic, access);
    add_sharing(traffic, line, access, service);
    if (access->kind == EXEC_ATOMIC) {
        add(traffic, line, SIM_COUNT_GLOBAL_ATOMIC_REQUESTS, 1);
        add(traffic, line, SIM_COUNT_GLOBAL_ATOMICS, lanes);
        add(traffic, line, SIM_COUNT_GLOBAL_ATOMIC_COLLISIONS, lanes - service.distinct);
        return;
    }
    add(traffic, line, is_load ? SIM_COUNT_GLOBAL_LOAD_REQUESTS : SIM_COUNT_GLOBAL_STORE_REQUESTS,
        1);
    add(traffic, line, is_load ? SIM_COUNT_GLOBAL_LOAD_SECTORS : SIM_COUNT_GLOBAL_STORE_SECTORS,
        service.cost);
    add(traffic, line, is_load ? SIM_COUNT_GLOBAL_LOAD_BYTES : SIM_COUNT_GLOBAL_STORE_BYTES,
        lanes * access->size);
    add(traffic, line, is_load ? SIM_COUNT_GLOBAL_LOAD_STEPS : SIM_COUNT_GLOBAL_STORE_STEPS,
        steps_of(access));
    if (is_strided(access, service))
        add(traffic, line, SIM_COUNT_STRIDED_BYTES, lanes * access->size);
    add_request(&line->traffic[is_load ? SIM_GLOBAL_LOADS : SIM_GLOBAL_STORES], access, service);

    const uint32_t *grid = traffic->record->grid;
    if (!is_load && access->by.block->thread_count == 1 && (grid[0] | grid[1] | grid[2]) == 1)
        add(traffic, line, SIM_COUNT_SINGLE_THREAD_STORES, 1);
}

static void on_executed(void *context, ExecSite site, const ExecSiteCounts *counts)
{
    Traffic *traffic = context;
    SimLine *line = line_of(traffic, site);
    add(traffic, line, SIM_COUNT_WARP_INSTRUCTIONS, counts->warp_instructions);
    add(traffic, line, SIM_COUNT_THREAD_INSTRUCTIONS, counts->thread_instructions);
    add(traffic, line, SIM_COUNT_DIVERGENT_BRANCHES, counts->divergent_branches);
    add(traffic, line, SIM_COUNT_BARRIERS, counts->barriers);
    add(traffic, line, SIM_COUNT_SHUFFLES, counts->shuffles);
    add(traffic, line, SIM_COUNT_LOCAL_BYTES, counts->local_bytes);
}

ExecObserver traffic_observer(Traffic *traffic)
{
    return (ExecObserver){.context = traffic, .access = on_access, .executed = on_executed};
}
