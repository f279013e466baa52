// The card as the grader sees it.
#include "sim/card/state.h"

enum { DEFAULT_STACK_BYTES = 1024, DEFAULT_PRINTF_BYTES = 8 << 20 };

static void clear_launch(void *launch)
{
    g_free(((SimLaunch *)launch)->kernel);
}

SimCard *sim_card_create(const SimCardOptions *options)
{
    SimCard *card = g_new(SimCard, 1);
    *card = (SimCard){
        .options = *options,
        .host_lines = host_lines_create(options->program, options->user_folders),
        .program = ptx_program_create(options->user_folders),
        .memory = exec_memory_create(),
        .launches = g_array_new(false, false, sizeof(SimLaunch)),
        .budget = UINT64_MAX,
        .kernels = registry_create(),
        .symbols = registry_create(),
        .threads = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .handles = handles_create(),
        .limits = {[cudaLimitStackSize] = DEFAULT_STACK_BYTES,
                   [cudaLimitPrintfFifoSize] = DEFAULT_PRINTF_BYTES,
                   [cudaLimitMallocHeapSize] = EXEC_DEFAULT_HEAP_BYTES},
    };
    card->room = exec_memory_room(card->memory);
    card->overlap = overlap_create(card);
    card->options.multiprocessors = MAX(options->multiprocessors, 1U);
    card->checks = (Checks){.options = &card->options,
                            .room = card->room,
                            .device = exec_device_create(card->program, card->memory),
                            .log = log_create(),
                            .tally = tally_create(),
                            .printed = g_string_new(NULL),
                            .freed_at = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    g_array_set_clear_func(card->launches, clear_launch);
    link_init(&card->link);
    timeline_init(&card->timeline);
    return card;
}

void sim_card_destroy(SimCard *card)
{
    if (!card)
        return;
    exec_device_destroy(card->checks.device);
    exec_memory_destroy(card->memory);
    ptx_program_destroy(card->program);
    log_destroy(card->checks.log);
    tally_destroy(card->checks.tally);
    g_string_free(card->checks.printed, true);
    g_hash_table_unref(card->checks.freed_at);
    g_array_unref(card->launches);
    mappings_stop_packing(card);
    g_hash_table_unref(card->kernels);
    g_hash_table_unref(card->symbols);
    g_hash_table_unref(card->threads);
    g_hash_table_unref(card->handles);
    overlap_destroy(card->overlap);
    timeline_clear(&card->timeline);
    host_lines_destroy(card->host_lines);
    link_clear(&card->link);
    g_free(card);
}

void sim_card_add_module(SimCard *card, const char *module_id, const char *ptx, size_t length)
{
    const char *problem = ptx_program_add_module(card->program, module_id, ptx, length);
    if (problem && !card->module_problem)
        card->module_problem = problem;
}

int sim_card_open_link(SimCard *card)
{
    return link_open(&card->link);
}

SimServeStatus sim_card_serve(SimCard *card, const int *watched_fds, size_t watched_count,
                              Patience *patience)
{
    Link *link = &card->link;
    link->patience = patience;
    while (!card->is_stopped && !card->room->error) {
        if (link->state == LINK_INTERRUPTED) {
            // The tag has been read, and the rest of the interrupted call's orders are of no use.
            link->state = LINK_OPEN;
            calls_answer(card);
            crashes_report_garbage(card);
        } else if (link->state == LINK_GARBLED) {
            crashes_report_garbage(card);
        } else if (link->state != LINK_OPEN) {
            return link->state == LINK_CLOSED ? SIM_SERVE_HUNG_UP : SIM_SERVE_SILENT;
        } else if (link_wait(link, watched_fds, watched_count) == LINK_WOKEN) {
            return SIM_SERVE_WOKEN;
        } else if (link_receive_tag(link, LINK_TAG_REQUEST)) {
            calls_answer(card);
        }
    }
    return SIM_SERVE_STOPPED;
}

uint64_t sim_card_allocate(SimCard *card, const char *name, uint64_t size, SimBufferPlace place,
                           bool read_only)
{
    Allocation *allocation = allocation_create(
        card, place == SIM_BUFFER_PINNED ? PLACE_PINNED : PLACE_DEVICE, OWNER_GRADER, 0, size);
    if (!allocation || card->room->error)
        return 0;
    card->is_graded = true;
    allocation->region->name = g_intern_string(name);
    buffer_of(allocation->region)->is_read_only = read_only;
    if (read_only)
        guards_protect_input(allocation);
    guards_update(card);
    return allocation->region->base;
}

static ExecRegion *graders_region(const SimCard *card, uint64_t address)
{
    ExecRegion *region = exec_memory_find(card->memory, address);
    g_assert(region && region->base == address);
    return region;
}

void sim_card_release(SimCard *card, uint64_t address)
{
    allocation_free(graders_region(card, address)->owner, (SimLocation){0});
}

void sim_card_write(SimCard *card, uint64_t address, const void *bytes, bool defined)
{
    ExecRegion *region = graders_region(card, address);
    if (card->options.shapes_only || region->size == 0)
        return;
    memcpy(region->bytes, bytes, region->size);
    // What the host writes to pinned memory cannot be seen, so it has to count as defined.
    memset(region->states, defined || region->is_adopted ? EXEC_BYTE_DEFINED : EXEC_BYTE_UNSET,
           region->size);
    buffer_set_origin(region, 0, region->size, defined ? ORIGIN_INPUT : ORIGIN_DEVICE);
}

void sim_card_read(const SimCard *card, uint64_t address, void *bytes)
{
    const ExecRegion *region = graders_region(card, address);
    if (region->bytes && region->size > 0)
        memcpy(bytes, region->bytes, region->size);
}

SimDataFlow sim_card_data_flow(const SimCard *card)
{
    return card->checks.flow;
}

uint64_t sim_card_bytes_from_host(const SimCard *card, uint64_t address)
{
    ExecRegion *region = graders_region(card, address);
    return buffer_count_origin(region, 0, region->size, ORIGIN_HOST);
}

static void forget_last_error(void *number, void *thread, void *context)
{
    (void)number;
    (void)context;
    ((HostThread *)thread)->last_error = cudaSuccess;
}

void sim_card_begin_call(SimCard *card, uint64_t warp_instruction_budget)
{
    log_clear(card->checks.log);
    tally_clear(card->checks.tally);
    g_array_set_size(card->launches, 0);
    overlap_forget(card->overlap);
    g_hash_table_foreach(card->threads, forget_last_error, NULL);
    card->checks.flow = (SimDataFlow){0};
    card->budget = card->checks.budget = warp_instruction_budget;
    card->unseen_error = card->sticky_error = cudaSuccess;
    guards_update(card);
}

static void note_unshown_output(SimCard *card)
{
    const SimLaunch *last = &g_array_index(card->launches, SimLaunch, card->launches->len - 1);
    SimFinding *note =
        log_add(card->checks.log, (FindingKey){SIM_API_ERROR, "unshown-output", .is_note = true});
    if (!note)
        return;
    finding_headline(note, "what the kernels printed was never shown");
    finding_detail(note, "a kernel's printf appears when the host next waits for the device, and "
                         "the program ended without waiting.");
    finding_site(note, last->where, "the last launch");
}

void sim_card_end_call(SimCard *card, bool check_leaks)
{
    // A program that was cut short had no chance to tidy up.
    const bool ran_its_course = !card->is_stopped && !card->room->error && !card->sticky_error &&
                                !card->unseen_error && card->link.state != LINK_TIMED_OUT;
    if (ran_its_course && card->link.state == LINK_OPEN)
        hazards_report_in_flight(card);
    if (ran_its_course && card->checks.printed->len > 0 && card->launches->len > 0)
        note_unshown_output(card);
    if (ran_its_course && check_leaks) {
        allocations_report_leaks(card);
        handles_report_leaks(card);
    }
    g_string_truncate(card->checks.printed, 0);
    timeline_host_waits_for_all(&card->timeline);
    guards_update(card);
}

void sim_card_check_output(SimCard *card, uint64_t address)
{
    ExecRegion *region = graders_region(card, address);
    if (card->options.shapes_only || card->room->error)
        return;
    g_autoptr(GArray) whole = g_array_new(false, false, sizeof(ByteRange));
    ranges_append(whole, 0, region->size);
    const guint count = card->launches->len;
    const SimLocation last_launch =
        count ? g_array_index(card->launches, SimLaunch, count - 1).where : (SimLocation){0};
    checks_export(&card->checks, &(Export){.region = region,
                                           .ranges = whole,
                                           .where = last_launch,
                                           .action = "the last launch leaves it in the output",
                                           .may_be_unset = true});
}

const SimFinding *sim_card_findings(const SimCard *card, size_t *count)
{
    return log_findings(card->checks.log, count);
}

const SimLaunch *sim_card_launches(const SimCard *card, size_t *count)
{
    *count = card->launches->len;
    return (const SimLaunch *)(void *)card->launches->data;
}

const SimLine *sim_card_lines(const SimCard *card, size_t *count)
{
    *count = card->checks.tally->lines->len;
    return (const SimLine *)(void *)card->checks.tally->lines->data;
}
