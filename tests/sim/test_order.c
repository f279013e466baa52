// Gives the card and a plain model the same seeded random operations, waits and host accesses on
// one pinned buffer. They must agree on races, on closed pages, on queries and on serial copies.
#include "order_model.h"
#include "simulation.h"

#include "sim/card/memory/allocations.h"
#include "sim/card/memory/hazards.h"
#include "sim/card/runtime/call.h"
#include "sim/card/streams/overlap.h"

#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

enum { SEEDS = 60, PAGES = 12, CELLS = 8 * PAGES, HOST_LINE = 99 };

typedef struct {
    GRand *random;
    Model model;
    SimCard *card;
    Allocation *buffer;
    Stream *streams[MODEL_STREAMS];
    Clock events[MODEL_EVENTS];
    int child_fd;
    uint32_t protections[PAGES]; // as the child would have them
    // Each seed has its own habits.
    uint32_t stream_count;
    uint32_t waits_in_100;
    uint32_t longest_range;
} Trial;

// So that a test in which nothing races, or everything does, cannot pass.
typedef struct {
    uint32_t races;
    uint32_t safe_uses;
    uint32_t host_races;
    uint32_t finished;
    uint32_t serial_copies;
} Seen;

static uint32_t below(Trial *trial, uint32_t end)
{
    return (uint32_t)g_rand_int_range(trial->random, 0, (int32_t)end);
}

static uint64_t cell_bytes(void)
{
    return page_bytes() * PAGES / CELLS;
}

static SimLocation line(uint32_t number)
{
    return (SimLocation){g_intern_string("a.cu"), number};
}

// A bit for the earlier line of each finding since the last call.
static uint32_t take_rival_lines(Trial *trial)
{
    size_t count;
    const SimFinding *findings = sim_card_findings(trial->card, &count);
    uint32_t lines = 0;
    for (size_t i = 0; i < count; i++)
        lines |= 1U << findings[i].sites[1].where.line;
    log_clear(trial->card->checks.log);
    return lines;
}

// Plays the child at the end of a call.
static void obey_orders(Trial *trial)
{
    link_order(&trial->card->link, (LinkOrder){.kind = LINK_RETURN}, NULL, -1);
    link_wait(&trial->card->link, &trial->child_fd, 1);
    for (LinkOrder order = {.kind = LINK_MAP}; order.kind != LINK_RETURN;) {
        assert_int_equal(recv(trial->child_fd, &order, sizeof order, MSG_DONTWAIT), sizeof order);
        for (uint64_t at = 0; order.kind == LINK_SET_ACCESS && at < order.size; at += page_bytes())
            trial->protections[(order.address + at - trial->buffer->region->base) / page_bytes()] =
                order.value;
    }
}

static void compare_pages(Trial *trial)
{
    guards_update(trial->card->guards);
    obey_orders(trial);
    for (uint64_t page = 0; page < PAGES; page++) {
        const ByteRange bytes = {page * page_bytes(), (page + 1) * page_bytes()};
        assert_int_equal(trial->protections[page],
                         (model_forbids(&trial->model, bytes, false) ? 0 : PROT_READ) |
                             (model_forbids(&trial->model, bytes, true) ? 0 : PROT_WRITE));
    }
}

static void issue(Trial *trial, uint32_t stream, Seen *seen)
{
    GArray *ranges = g_array_new(false, false, sizeof(ByteRange));
    for (uint32_t cell = below(trial, CELLS); cell < CELLS; cell += 1 + below(trial, 2 * CELLS)) {
        const uint32_t first = cell;
        cell += 1 + below(trial, MIN(trial->longest_range, CELLS - cell));
        ranges_append(ranges, first * cell_bytes(), cell * cell_bytes());
    }
    ModelOperation operation = {.stream = stream, .ranges = g_array_copy(ranges)};
    operation.line = below(trial, MODEL_LINES);
    operation.class = (AccessClass)below(trial, ACCESS_CLASSES);
    operation.is_copy = below(trial, 4) == 0;
    operation.is_upload = below(trial, 2);

    Call call = {.card = trial->card, .where = line(operation.line)};
    const Operation issued = call_issue(&call, trial->streams[stream], "k");
    if (operation.is_copy)
        overlap_count(trial->card->overlap, &issued, 1, operation.is_upload, false);
    hazards_use(trial->card->guards, trial->buffer, &issued, operation.class, ranges);
    const uint32_t expected = model_issue(&trial->model, operation);
    assert_int_equal(take_rival_lines(trial), expected);
    ++*(expected ? &seen->races : &seen->safe_uses);
}

static void access_from_host(Trial *trial, Seen *seen)
{
    const uint64_t offset = below(trial, CELLS) * cell_bytes();
    const bool writes = below(trial, 2);
    while (!(trial->protections[offset / page_bytes()] & (writes ? PROT_WRITE : PROT_READ))) {
        assert_true(guards_excuse_fault(trial->card->guards, trial->buffer->region->base + offset,
                                        line(HOST_LINE)));
        obey_orders(trial);
    }
    const uint32_t expected = model_host_access(&trial->model, offset, writes);
    assert_int_equal(take_rival_lines(trial), expected);
    seen->host_races += expected != 0;
}

static void tell_host(Trial *trial, const Clock *clock, const Past *past)
{
    const uint32_t way = below(trial, 8);
    if (way == 0) {
        runtime_wait(trial->card, NULL);
        for (uint32_t stream = 0; stream < MODEL_STREAMS; stream++)
            model_host_waits(&trial->model, &trial->model.streams[stream]);
    } else if (way < 4) {
        timeline_host_is_told(&trial->card->timeline, clock->latest);
        past_join(&trial->model.told, past);
    } else {
        runtime_wait(trial->card, clock);
        model_host_waits(&trial->model, past);
    }
}

static void use_event(Trial *trial, uint32_t stream, Seen *seen)
{
    Timeline *timeline = &trial->card->timeline;
    Model *model = &trial->model;
    const uint32_t event = below(trial, MODEL_EVENTS);
    timeline_mark(timeline, trial->streams[stream]);
    Past *past = model_mark(model, stream);
    const uint32_t choice = below(trial, 100);
    if (choice < trial->waits_in_100 && below(trial, 2)) {
        tell_host(trial, &trial->events[event], &model->events[event]);
    } else if (choice < trial->waits_in_100) {
        tell_host(trial, &trial->streams[stream]->clock, past);
    } else if (choice % 2) {
        clock_set(&trial->events[event], &trial->streams[stream]->clock);
        model->events[event] = *past;
    } else {
        timeline_follow(timeline, trial->streams[stream], &trial->events[event]);
        past_join(past, &model->events[event]);
    }
    const bool is_finished = past_includes(&model->told, past);
    assert_int_equal(timeline_is_finished(timeline, trial->streams[stream]->clock.latest),
                     is_finished);
    seen->finished += is_finished;
}

static void begin(Trial *trial, uint32_t seed)
{
    trial->random = g_rand_new_with_seed(seed);
    trial->card = sim_card_create(&(SimCardOptions){.memory_bytes = 1 << 30});
    trial->child_fd = sim_card_open_link(trial->card);
    trial->buffer = allocation_create(trial->card->allocations, PLACE_PINNED, OWNER_CHILD, 0,
                                      PAGES * page_bytes());
    trial->stream_count = 2 + below(trial, MODEL_STREAMS - 1);
    trial->waits_in_100 = seed % 3 * 6;
    trial->longest_range = 1 + seed % 4 * 10;
    for (size_t page = 0; page < PAGES; page++)
        trial->protections[page] = PROT_READ | PROT_WRITE;
    for (uint32_t i = 0; i < MODEL_STREAMS; i++) {
        trial->model.is_blocking[i] = i == 0 || below(trial, 5) < seed % 5;
        trial->streams[i] =
            i == 0 ? g_ptr_array_index(trial->card->timeline.streams, 0)
                   : timeline_add_stream(&trial->card->timeline, trial->model.is_blocking[i]);
    }
}

static void end(Trial *trial, Seen *seen)
{
    size_t count;
    const SimLine *lines = sim_card_lines(trial->card, &count);
    uint64_t serial_copies = 0;
    for (size_t i = 0; i < count; i++)
        serial_copies += lines[i].counts.of[SIM_COUNT_SERIAL_COPY_BYTES];
    assert_int_equal(serial_copies, model_serial_copies(&trial->model));
    seen->serial_copies += (uint32_t)serial_copies;

    for (size_t i = 0; i < MODEL_EVENTS; i++)
        clock_clear(&trial->events[i]);
    close(trial->child_fd);
    sim_card_destroy(trial->card);
    model_clear(&trial->model);
    g_rand_free(trial->random);
}

static void test_agrees_with_the_model(void **state)
{
    (void)state;
    Seen seen = {0};
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        g_autofree Trial *trial = g_new0(Trial, 1);
        begin(trial, seed);
        while (trial->model.count < MODEL_OPERATIONS) {
            const uint32_t stream = below(trial, trial->stream_count);
            const uint32_t choice = below(trial, 20);
            if (choice == 0)
                access_from_host(trial, &seen);
            else if (choice < 10)
                issue(trial, stream, &seen);
            else
                use_event(trial, stream, &seen);
            compare_pages(trial);
        }
        end(trial, &seen);
    }
    const uint32_t counts[] = {seen.races, seen.safe_uses, seen.host_races, seen.finished,
                               seen.serial_copies};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        assert_true(counts[i] > 200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_agrees_with_the_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
