// Checks each request, finds the function that answers it, and keeps the runtime's error state.
#include "sim/card/state.h"
#include "sim/standin/error_names.h"

// About the most that one call leaves behind in small pieces: a handle, a step, a clock's entries.
enum { CALL_BYTES = 4096 };

enum { MAX_HOST_THREADS = 1 << 20, MAX_BACKLOG_BYTES = 64 << 20 };

static const Entry *find_entry(const char *name)
{
    const Entry *const tables[] = {signal_entries, kernel_entries,  copy_entries,
                                   stream_entries, memory_entries,  symbol_entries,
                                   device_entries, shortage_entries};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const Entry *entry = tables[i]; entry->name; entry++)
            if (strcmp(entry->name, name) == 0)
                return entry;
    return NULL;
}

static bool remove_suffix(char *name, const char *suffix)
{
    const bool has_it = g_str_has_suffix(name, suffix);
    if (has_it)
        name[strlen(name) - strlen(suffix)] = '\0';
    return has_it;
}

static HostThread *find_thread(SimCard *card, uint32_t number)
{
    HostThread *thread = g_hash_table_lookup(card->threads, GUINT_TO_POINTER(number));
    if (!thread) {
        thread = g_new0(HostThread, 1);
        g_hash_table_insert(card->threads, GUINT_TO_POINTER(number), thread);
    }
    return thread;
}

static void answer(Call *call, const Entry *entry)
{
    SimCard *card = call->card;
    const bool is_refused = entry->kind == ENTRY_WORK && card->sticky_error;
    const cudaError_t status = is_refused ? card->sticky_error : entry->answer(call);
    card->is_stopped |= !room_take(card->room, CALL_BYTES);
    if (entry->kind == ENTRY_ONE_WAY || card->is_stopped)
        return;
    if (entry->kind <= ENTRY_QUERY && status != cudaSuccess && status != cudaErrorNotReady)
        call->thread->last_error = status;
    // After a fault, this would close the page that has just been opened.
    if (entry->kind != ENTRY_SIGNAL)
        guards_update(card);
    link_order(&card->link, (LinkOrder){.kind = LINK_RETURN, .value = status}, NULL, -1);
}

void calls_answer(SimCard *card)
{
    LinkRequest request;
    if (!link_receive(&card->link, &request, sizeof request))
        return;
    request.function[LINK_NAME_BYTES - 1] = '\0';
    const bool is_per_thread =
        remove_suffix(request.function, "_ptsz") || remove_suffix(request.function, "_ptds");
    remove_suffix(request.function, "_v2");

    const Entry *entry = find_entry(request.function);
    if (!entry || request.text_bytes > LINK_CHUNK_BYTES || request.thread > MAX_HOST_THREADS ||
        card->link.queued_bytes > MAX_BACKLOG_BYTES) {
        crashes_report_garbage(card);
        return;
    }
    g_autofree char *text = g_malloc0(request.text_bytes + 2);
    if (!link_receive(&card->link, text, request.text_bytes))
        return;

    Call call = {.card = card,
                 .name = entry->name,
                 .arguments = request.arguments,
                 .module = text,
                 .symbol = text + strlen(text) + 1,
                 .where = host_lines_find(card->host_lines, &request.callers),
                 .thread = find_thread(card, request.thread),
                 .is_async = g_str_has_suffix(entry->name, "Async"),
                 .is_per_thread = is_per_thread};
    answer(&call, entry);
}

SimFinding *call_finding(Call *call, cudaError_t status, SimFindingKind kind, const char *variety)
{
    // The call would have worked on a larger machine.
    if (call->card->room->error)
        return NULL;
    SimFinding *finding =
        log_add(call->card->checks.log,
                (FindingKey){.kind = kind, .variety = variety, .where = call->where});
    if (finding) {
        finding_headline(finding, "`%s` fails with %s", call->name,
                         workbook_error_text(status)->name);
        finding_site(finding, call->where,
                     kind == SIM_LAUNCH_ERROR ? "launched here" : "called here");
    }
    return finding;
}

cudaError_t call_fail(Call *call, cudaError_t status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *detail = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    SimFinding *finding = call_finding(call, status, SIM_API_ERROR, NULL);
    if (finding)
        finding_detail(finding, "%s.", detail);
    return status;
}

cudaError_t call_unsupported(Call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    SimFinding *finding = call_finding(call, cudaErrorNotSupported, SIM_UNSUPPORTED, NULL);
    if (finding) {
        finding_headline(finding, "the simulator does not support %s", what);
        finding_detail(finding, "the program could not be run past `%s`.", call->name);
    }
    call->card->is_stopped = true;
    return cudaErrorNotSupported;
}

cudaError_t call_device(Call *call, uint64_t device)
{
    if (device == 0)
        return cudaSuccess;
    return call_fail(call, cudaErrorInvalidDevice, "there is no device %d: the only one is 0",
                     (int)device);
}

cudaError_t call_give(Call *call, uint64_t pointer, const void *value, size_t size)
{
    if (!pointer)
        return call_fail(call, cudaErrorInvalidValue, "the pointer for its result is null");
    child_write(call->card, pointer, value, size);
    return cudaSuccess;
}

cudaError_t call_give_int(Call *call, uint64_t pointer, int value)
{
    return call_give(call, pointer, &value, sizeof value);
}

cudaError_t call_give_word(Call *call, uint64_t pointer, uint64_t value)
{
    return call_give(call, pointer, &value, sizeof value);
}

void card_print(SimCard *card, int fd, const char *text, size_t length)
{
    for (size_t done = 0; done < length; done += LINK_CHUNK_BYTES) {
        const LinkOrder order = {.kind = LINK_PRINT,
                                 .value = (uint32_t)fd,
                                 .size = MIN(length - done, (size_t)LINK_CHUNK_BYTES)};
        link_order(&card->link, order, text + done, -1);
    }
}

void card_show_printed(SimCard *card)
{
    card_print(card, 1, card->checks.printed->str, card->checks.printed->len);
    g_string_truncate(card->checks.printed, 0);
}

cudaError_t card_wait(SimCard *card, const Clock *clock)
{
    if (clock)
        timeline_host_waits(&card->timeline, clock->latest);
    else
        timeline_host_waits_for_all(&card->timeline);
    card_show_printed(card);
    if (card->unseen_error)
        card->sticky_error = card->unseen_error;
    return card->sticky_error;
}
