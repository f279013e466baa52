// Gives the race checker and a plain model the same seeded random requests, barriers and fences.
// The checker must find nothing while the model sees no race, must then find the one race that is
// let through, and must agree on the bytes that were used.
#include "race_model.h"
#include "simulation.h"

#include "sim/card/runtime/runtime.h"
#include "sim/check/races/races.h"
#include "sim/check/races/visit.h"

enum { SEEDS = 1000, MOST_STEPS = 400, TRIES_TO_RACE = 200, WIDEST_ACCESS = 16 };

typedef struct {
    GRand *random;
    RaceModel model;
    Order order;
    Races *races;
    ExecObserver observers[2];
    uint8_t zeros[MODEL_BYTES];
    ExecRegion regions[MODEL_REGIONS];
    ExecBlock blocks[MODEL_BLOCKS];
    ExecBlock *running;
    // Each seed has its own habits.
    bool interleaves;
    bool has_flags;
    uint32_t writes_in_100;
    uint32_t meetings_in_100;
    uint32_t reach;        // in bytes
    uint32_t busy_threads; // those that use flags, in each warp
} Trial;

typedef struct {
    ExecAccess access;
    Role role;
    uint32_t region;
    uint32_t flag;
} Request;

// So that a test in which some role never races, or always does, cannot pass.
typedef struct {
    uint32_t safe[ROLE_COUNT];
    uint32_t racing[ROLE_COUNT];
} Seen;

#define ANNOUNCE(trial, event, ...)                                                                \
    for (size_t each = 0; each < G_N_ELEMENTS((trial)->observers); each++)                         \
        if ((trial)->observers[each].event)                                                        \
    (trial)->observers[each].event((trial)->observers[each].context, __VA_ARGS__)

static uint32_t below(Trial *trial, uint32_t end)
{
    return (uint32_t)g_rand_int_range(trial->random, 0, (int32_t)end);
}

static uint32_t one_lane(Trial *trial)
{
    return 1U << below(trial, trial->busy_threads);
}

static uint32_t some_lanes(Trial *trial)
{
    const uint32_t masks[] = {UINT32_MAX, UINT32_MAX, UINT32_MAX >> below(trial, LANES),
                              g_rand_int(trial->random) | 1, one_lane(trial)};
    return masks[below(trial, G_N_ELEMENTS(masks))];
}

static uint32_t thread_of(const ExecThreads *threads, uint32_t lane)
{
    return (uint32_t)threads->block->number * MODEL_BLOCK_THREADS + threads->warp * LANES + lane;
}

static void place_plain_lanes(Trial *trial, ExecAccess *access)
{
    static const uint32_t sizes[] = {1, 4, 4, 4, 4, 4, 8, WIDEST_ACCESS};
    static const uint32_t strides[] = {0, 1, 1, 1, 1, 2, 4, 33};
    const uint32_t size = access->size = sizes[below(trial, G_N_ELEMENTS(sizes))];
    const uint32_t stride = size * strides[below(trial, G_N_ELEMENTS(strides))];
    const uint32_t grain = below(trial, 2) ? size : LANES * size;
    const uint32_t first = below(trial, trial->reach) / grain * grain;
    const uint32_t second = below(trial, 3) ? first + EXEC_ROW_LANES * stride
                                            : below(trial, trial->reach) / size * size;
    access->stride = stride;
    access->is_regular = access->by.lanes == UINT32_MAX;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const uint32_t offset =
            (lane < EXEC_ROW_LANES ? first : second) + lane % EXEC_ROW_LANES * stride;
        access->offsets[lane] = offset % MODEL_BYTES;
        access->is_regular &= offset < MODEL_BYTES;
    }
}

static Request make_request(Trial *trial)
{
    static const Role strong[] = {ROLE_VOLATILE_DATA, ROLE_POLL, ROLE_VOLATILE_WRITE,
                                  ROLE_BLIND_ATOMIC, ROLE_CHECKED_ATOMIC};
    Request request = {.role = below(trial, 100) < trial->writes_in_100 ? ROLE_PLAIN_WRITE
                                                                        : ROLE_PLAIN_READ};
    if (trial->has_flags && below(trial, 2))
        request.role = strong[below(trial, G_N_ELEMENTS(strong))];
    request.region = below(trial, 3) ? 0 : 1 + (uint32_t)trial->running->number;
    ExecAccess *access = &request.access;
    access->by =
        (ExecThreads){trial->running, below(trial, 2), some_lanes(trial), 1 + request.role};
    access->region = &trial->regions[request.region];
    access->space = access->region->space;
    access->scope = PTX_SCOPE_DEVICE;
    access->kind = request.role >= ROLE_BLIND_ATOMIC ? EXEC_ATOMIC
                   : role_writes(request.role)       ? EXEC_STORE
                                                     : EXEC_LOAD;
    for (uint32_t lane = 0; lane < LANES; lane++)
        access->regions[lane] = access->region;
    if (!role_is_strong(request.role)) {
        place_plain_lanes(trial, access);
        return request;
    }
    access->order = access->kind == EXEC_ATOMIC ? PTX_ORDER_RELAXED : PTX_ORDER_VOLATILE;
    access->by.lanes = one_lane(trial);
    access->size = 4;
    request.flag = below(trial, MODEL_FLAGS);
    access->offsets[lowest_lane(access->by.lanes)] = (uint64_t)request.flag * request.flag * 32;
    return request;
}

static ModelAccess lane_of(const Request *request, uint32_t lane)
{
    return (ModelAccess){.thread = thread_of(&request->access.by, lane),
                         .region = request->region,
                         .offset = (uint32_t)request->access.offsets[lane],
                         .size = request->access.size,
                         .role = request->role,
                         .flag = request->flag};
}

static uint32_t count_rivals(const Trial *trial, const Request *request)
{
    const ExecAccess *access = &request->access;
    uint32_t count = 0;
    FOR_EACH_LANE (lane, access->by.lanes) {
        count += race_model_rivals(&trial->model, lane_of(request, lane));
        FOR_EACH_LANE (lower, role_writes(request->role) ? access->by.lanes % (1U << lane) : 0)
            count += access->offsets[lower] == access->offsets[lane];
    }
    return count;
}

static void issue(Trial *trial, Request *request)
{
    // No lane stores what another does, or what is there.
    uint8_t stored[LANES * WIDEST_ACCESS];
    for (size_t i = 0; i < sizeof stored; i++)
        stored[i] = (uint8_t)(1 + i / request->access.size % LANES);
    request->access.stored = stored;
    ANNOUNCE(trial, access, &request->access);
    request->access.stored = NULL;
    FOR_EACH_LANE (lane, request->access.by.lanes)
        race_model_access(&trial->model, lane_of(request, lane));
}

static void synchronise(Trial *trial)
{
    const uint32_t block = (uint32_t)trial->running->number;
    const ExecThreads threads = {trial->running, below(trial, 2),
                                 trial->has_flags ? some_lanes(trial) : UINT32_MAX, 1};
    const uint32_t choice = below(trial, trial->has_flags ? 5 : 2);
    if (choice == 0) {
        ANNOUNCE(trial, barrier, &(ExecBarrier){.block = trial->running, .is_whole_block = true});
        race_model_meet(&trial->model, block, UINT64_MAX, true);
    } else if (choice <= 2) {
        ANNOUNCE(trial, warp_sync, &threads, EXEC_WARP_BARRIER);
        race_model_meet(&trial->model, block, (uint64_t)threads.lanes << LANES * threads.warp,
                        false);
    } else {
        ANNOUNCE(trial, fence, &threads, PTX_ORDER_ACQUIRE_RELEASE, PTX_SCOPE_DEVICE);
        FOR_EACH_LANE (lane, threads.lanes)
            race_model_fence(&trial->model, thread_of(&threads, lane));
    }
}

static void begin(Trial *trial, uint32_t seed, Watch *watch, Room *room)
{
    trial->random = g_rand_new_with_seed(seed);
    trial->interleaves = below(trial, 3) == 0;
    trial->has_flags = below(trial, 2);
    trial->writes_in_100 = 1 + below(trial, 3) * 25;
    trial->meetings_in_100 = 2 + below(trial, 3) * 20;
    trial->reach = MODEL_BYTES >> below(trial, 6);
    trial->busy_threads = 1U << below(trial, 3);
    order_init(&trial->order, room);
    trial->races = races_start(watch, &trial->order);
    trial->observers[0] = order_observer(&trial->order);
    trial->observers[1] = races_observer(trial->races);
    // There is no code to study: each role has a site of its own.
    for (Role role = 0; role < ROLE_COUNT; role++)
        *sites_facts(&trial->races->sites, 1 + role) = (SiteFacts){
            .is_studied = true,
            .use = role == ROLE_POLL || role == ROLE_CHECKED_ATOMIC ? USE_CHECKED : USE_DATA};
    for (uint32_t i = 0; i < MODEL_REGIONS; i++)
        trial->regions[i] = (ExecRegion){.space = i == 0 ? PTX_SPACE_GLOBAL : PTX_SPACE_SHARED,
                                         .base = i == 0 ? EXEC_DEVICE_FIRST : 1 << 20,
                                         .size = MODEL_BYTES,
                                         .bytes = trial->zeros,
                                         .room = room,
                                         .owner = i == 0 ? NULL : &trial->blocks[i - 1]};
    for (uint32_t i = 0; i < MODEL_BLOCKS; i++)
        trial->blocks[i] = (ExecBlock){.number = i,
                                       .slot = i,
                                       .thread_count = MODEL_BLOCK_THREADS,
                                       .warp_count = 2,
                                       .live_lanes = {UINT32_MAX, UINT32_MAX},
                                       .shared = &trial->regions[1 + i],
                                       .shared_count = 1};
}

static void switch_to(Trial *trial, ExecBlock *block)
{
    if (trial->running && trial->running != block && !trial->interleaves)
        ANNOUNCE(trial, block_end, trial->running);
    if (!block->checker)
        ANNOUNCE(trial, block_begin, block);
    // Before its first fence, a launch may forget a third reader. This one has nothing to pass on.
    if (!trial->running && trial->has_flags)
        ANNOUNCE(trial, fence, &(ExecThreads){block, 0, 1, 1}, PTX_ORDER_ACQUIRE, PTX_SCOPE_DEVICE);
    trial->running = block;
}

static void run_safely(Trial *trial, Seen *seen)
{
    const uint32_t steps = 1 + below(trial, MOST_STEPS);
    for (uint32_t step = 0; step < steps; step++) {
        if (!trial->interleaves)
            switch_to(trial, &trial->blocks[step * MODEL_BLOCKS / steps]);
        else if (step % 8 == 0)
            switch_to(trial, &trial->blocks[below(trial, MODEL_BLOCKS)]);
        Request request = make_request(trial);
        if (below(trial, 100) < trial->meetings_in_100) {
            synchronise(trial);
        } else if (count_rivals(trial, &request) == 0) {
            issue(trial, &request);
            seen->safe[request.role]++;
        }
    }
}

// The fewer accesses a request races with, the easier it is to miss.
static bool race_narrowly(Trial *trial, Seen *seen)
{
    Request narrowest = {0};
    uint32_t fewest = UINT32_MAX;
    for (int i = 0; i < TRIES_TO_RACE && fewest > 1; i++) {
        const Request request = make_request(trial);
        const uint32_t count = count_rivals(trial, &request);
        if (count > 0 && count < fewest) {
            fewest = count;
            narrowest = request;
        }
    }
    if (fewest == UINT32_MAX)
        return false;
    issue(trial, &narrowest);
    seen->racing[narrowest.role]++;
    return true;
}

static void compare_footprints(const Trial *trial, const GArray *footprints)
{
    bool is_touched[ACCESS_CLASSES][MODEL_BYTES] = {0};
    for (guint i = 0; i < footprints->len; i++) {
        const Footprint *footprint = &g_array_index(footprints, Footprint, i);
        g_autoptr(GArray) ranges = footprint->ranges;
        for (guint j = 0; j < ranges->len; j++) {
            const ByteRange range = g_array_index(ranges, ByteRange, j);
            assert_true(j == 0 || g_array_index(ranges, ByteRange, j - 1).end < range.begin);
            memset(&is_touched[footprint->class][range.begin], true, range.end - range.begin);
        }
    }
    for (AccessClass class = PLAIN_READ; class < ACCESS_CLASSES; class++)
        for (uint32_t offset = 0; offset < MODEL_BYTES; offset++)
            assert_int_equal(is_touched[class][offset],
                             race_model_touches(&trial->model, offset, class));
}

static void end(Trial *trial)
{
    for (uint32_t i = 0; i < MODEL_BLOCKS; i++)
        if (trial->blocks[i].checker)
            ANNOUNCE(trial, block_end, &trial->blocks[i]);
    g_autoptr(GArray) footprints = g_array_new(false, false, sizeof(Footprint));
    races_finish(trial->races, footprints);
    compare_footprints(trial, footprints);
    for (uint32_t i = 0; i < MODEL_REGIONS; i++)
        buffer_destroy(trial->regions[i].checker);
    order_clear(&trial->order);
    race_model_clear(&trial->model);
    g_rand_free(trial->random);
}

static void test_agrees_with_the_model(void **state)
{
    (void)state;
    SimCard *card = sim_card_create(&(SimCardOptions){.memory_bytes = 1 << 30});
    const ExecLaunch launch = {.grid = {MODEL_BLOCKS, 1, 1}, .block = {MODEL_BLOCK_THREADS, 1, 1}};
    const SimLaunch record = {
        .kernel = "k", .grid = {MODEL_BLOCKS, 1, 1}, .block = {MODEL_BLOCK_THREADS, 1, 1}};
    Watch watch = {.checks = &card->checks, .launch = &launch, .record = &record};
    Seen seen = {0};
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        g_autofree Trial *trial = g_new0(Trial, 1);
        begin(trial, seed, &watch, card->room);
        run_safely(trial, &seen);
        if (trial->races->found->len > 0)
            fail_msg("seed %u: the checker sees a race that the model does not", seed);
        if (race_narrowly(trial, &seen) && trial->races->found->len == 0)
            fail_msg("seed %u: the checker misses a race", seed);
        end(trial);
    }
    sim_card_destroy(card);
    for (Role role = 0; role < ROLE_COUNT; role++)
        assert_true(seen.safe[role] > SEEDS && seen.racing[role] > SEEDS / 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_agrees_with_the_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
