// Checks each request, finds the function that answers it, and keeps the runtime's error state.
#include "sim/card/child/host_lines.h"
#include "sim/card/memory/guards.h"
#include "sim/card/runtime/capture.h"
#include "sim/card/runtime/failures.h"
#include "sim/card/runtime/graph_calls.h"

// About the most that one call leaves behind in small pieces: a handle, a step, a clock's entries.
enum { CALL_BYTES = 4096 };

enum { MAX_HOST_THREADS = 1 << 20, MAX_BACKLOG_BYTES = 64 << 20 };

static const Entry *find_entry(const char *name)
{
    const Entry *const tables[] = {
        signal_entries, kernel_entries,       copy_entries,     stream_entries,    memory_entries,
        symbol_entries, device_entries,       shortage_entries, missing_entries,   capture_entries,
        graph_entries,  graph_launch_entries, cluster_entries,  tensor_map_entries};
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

static void report_garbage(SimCard *card)
{
    const FindingKey key = {.kind = SIM_CRASH, .variety = "protocol"};
    SimFinding *finding = card->is_stopped ? NULL : log_add(card->checks.log, key);
    if (finding) {
        finding_headline(finding, "the program sent the simulator something that is no CUDA call");
        finding_detail(finding,
                       "host code has overwritten the runtime's memory, or has written to "
                       "descriptor %d, which is the runtime's.",
                       SIM_LINK_FD);
    }
    card->is_stopped = true;
}

// cudaSuccess if nothing stands in the call's way.
static cudaError_t refuse_work(Call *call)
{
    if (call->thread->is_in_callback)
        return call_fail(call, cudaErrorNotPermitted,
                         "it is called from a stream's callback, which may make no CUDA call");
    return call->card->sticky_error ? call->card->sticky_error : failures_intercept(call);
}

static void answer(Call *call, const Entry *entry)
{
    SimCard *card = call->card;
    if (entry->kind != ENTRY_SIGNAL) {
        call->thread->result = (GivenResult){0};
        guards_check_opened(card->guards);
    }
    cudaError_t status = entry->kind == ENTRY_WORK ? refuse_work(call) : cudaSuccess;
    if (status != cudaSuccess)
        call->thread->announced_by = NULL;
    else if (!graph_calls_intercept(call, entry, &status) &&
             !captures_intercept(call, entry, &status))
        status = entry->answer(call);
    card->is_stopped |= !room_take(card->room, CALL_BYTES);
    if (entry->kind == ENTRY_ONE_WAY || card->is_stopped)
        return;
    if (entry->kind <= ENTRY_QUERY && status != cudaSuccess && status != cudaErrorNotReady)
        call->thread->last_error = status;
    // After a fault, this would close the page that has just been opened.
    if (entry->kind != ENTRY_SIGNAL)
        guards_update(card->guards);
    link_order(&card->link, (LinkOrder){.kind = LINK_RETURN, .value = status}, NULL, -1);
}

// Reads one request, whose tag has been read, and answers it.
static void answer_request(SimCard *card)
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
        report_garbage(card);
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

SimServeStatus sim_card_serve(SimCard *card, const int *watched_fds, size_t watched_count,
                              Patience *patience)
{
    Link *link = &card->link;
    link->patience = patience;
    while (!card->is_stopped && !card->room->error) {
        if (link->state == LINK_INTERRUPTED) {
            // The tag has been read, and the rest of the interrupted call's orders are of no use.
            link->state = LINK_OPEN;
            answer_request(card);
            report_garbage(card);
        } else if (link->state == LINK_GARBLED) {
            report_garbage(card);
        } else if (link->state != LINK_OPEN) {
            return link->state == LINK_CLOSED ? SIM_SERVE_HUNG_UP : SIM_SERVE_SILENT;
        } else if (link_wait(link, watched_fds, watched_count) == LINK_WOKEN) {
            return SIM_SERVE_WOKEN;
        } else if (link_receive_tag(link, LINK_TAG_REQUEST)) {
            answer_request(card);
        }
    }
    return SIM_SERVE_STOPPED;
}
