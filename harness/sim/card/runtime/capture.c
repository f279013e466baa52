// Follows which nodes each capturing stream's next work depends on, and what a capture forbids.
#include "sim/card/runtime/capture.h"

#include "sim/card/runtime/graph_work.h"
#include "sim/card/runtime/stream_calls.h"

typedef struct {
    uint64_t graph; // its handle, which the program does not have yet
    const Stream *origin;
    const HostThread *thread;
    enum cudaStreamCaptureMode mode;
    SimLocation began_at;
    bool is_spoiled;
} Capture;

// Where a stream, or an event that was recorded in one, stands in a capture.
typedef struct {
    Capture *capture;
    GArray *after; // of uint32_t
} Tail;

struct Captures {
    GPtrArray *open;     // of Capture
    GHashTable *streams; // Stream -> Tail
    GHashTable *events;  // handle -> Tail
};

static void destroy_tail(void *data)
{
    g_array_unref(((Tail *)data)->after);
    g_free(data);
}

static Tail *add_tail(GHashTable *tails, void *key, Capture *capture)
{
    Tail *tail = g_new(Tail, 1);
    *tail = (Tail){capture, g_array_new(false, false, sizeof(uint32_t))};
    g_hash_table_insert(tails, key, tail);
    return tail;
}

static void join_tails(Tail *tail, const Tail *other)
{
    for (guint i = 0; i < other->after->len; i++)
        indexes_add(tail->after, g_array_index(other->after, uint32_t, i));
}

Captures *captures_create(void)
{
    Captures *captures = g_new(Captures, 1);
    *captures = (Captures){g_ptr_array_new_with_free_func(g_free),
                           g_hash_table_new_full(NULL, NULL, NULL, destroy_tail),
                           g_hash_table_new_full(NULL, NULL, NULL, destroy_tail)};
    return captures;
}

void captures_destroy(Captures *captures)
{
    g_hash_table_unref(captures->streams);
    g_hash_table_unref(captures->events);
    g_ptr_array_unref(captures->open);
    g_free(captures);
}

static cudaError_t spoil(Call *call, Capture *capture, cudaError_t status, const char *why)
{
    SimFinding *finding =
        capture->is_spoiled ? NULL : call_finding(call, status, SIM_API_ERROR, "capture");
    if (finding) {
        finding_detail(finding, "%s. The capture then yields no graph.", why);
        finding_site(finding, capture->began_at, "the capture begins here");
    }
    capture->is_spoiled = true;
    return status;
}

static cudaError_t add_work(Call *call, const Entry *entry, Tail *tail)
{
    if (tail->capture->is_spoiled)
        return cudaErrorStreamCaptureInvalidated;
    Graph *graph = call_graph(call, tail->capture->graph, false);
    GraphWork work;
    cudaError_t status = graph ? graph_work_take(call, entry, &work) : cudaErrorInvalidValue;
    if (status == cudaSuccess)
        status = graph_add_node(call, graph, work, tail->after);
    if (status == cudaSuccess)
        indexes_add(g_array_set_size(tail->after, 0), graph->nodes->len - 1);
    return status;
}

static bool is_among(const Call *call, const char *const *names)
{
    return g_strv_contains(names, call->name);
}

// -1 for a call that names no stream.
static int stream_argument_of(const Call *call)
{
    static const char *const first[] = {"cudaStreamSynchronize", "cudaStreamQuery",
                                        "cudaStreamAddCallback", "cudaStreamWaitEvent", NULL};
    static const char *const second[] = {"cudaEventRecord", "cudaEventRecordWithFlags",
                                         "cudaFreeAsync", "cudaGraphLaunch", NULL};
    static const char *const third[] = {"cudaMallocAsync", "cudaMallocFromPoolAsync",
                                        "cudaMemPrefetchAsync", NULL};
    if (is_among(call, first))
        return 0;
    if (is_among(call, second))
        return 1;
    return is_among(call, third) ? 2 : graph_work_stream_argument(call->name);
}

static cudaError_t wait_for_event(Call *call, Stream *stream, Tail *tail, const Tail *event)
{
    if (!event)
        return handles_event_is_recorded(call->card->handles, call->arguments[1])
                   ? spoil(call, tail->capture, cudaErrorStreamCaptureIsolation,
                           "a capturing stream cannot wait for an event from outside the capture")
                   : cudaSuccess;
    if (stream->id == 0)
        return spoil(call, event->capture, cudaErrorStreamCaptureImplicit,
                     "the default stream cannot join a capture");
    if (tail && tail->capture != event->capture)
        return spoil(call, tail->capture, cudaErrorStreamCaptureMerge,
                     "the event belongs to another capture");
    join_tails(tail ? tail : add_tail(call->card->captures->streams, stream, event->capture),
               event);
    return cudaSuccess;
}

static cudaError_t answer_in_capture(Call *call, const Entry *entry, Tail *tail)
{
    if (graph_work_stream_argument(call->name) >= 0)
        return add_work(call, entry, tail);
    if (g_str_has_prefix(call->name, "cudaEventRecord")) {
        join_tails(
            add_tail(call->card->captures->events, (void *)call->arguments[0], tail->capture),
            tail);
        return cudaSuccess;
    }
    if (g_str_has_suffix(call->name, "Async"))
        return call_unsupported(call, "`%s` in a capture", call->name);
    return spoil(call, tail->capture, cudaErrorStreamCaptureUnsupported,
                 "its stream is being captured, so none of that stream's work has begun");
}

// The default stream would have to wait for captured work.
static bool refuses_default_stream(Call *call, cudaError_t *status)
{
    const GPtrArray *open = call->card->captures->open;
    for (guint i = 0; i < open->len; i++) {
        Capture *capture = open->pdata[i];
        if (capture->origin->is_blocking) {
            *status =
                spoil(call, capture, cudaErrorStreamCaptureImplicit,
                      "it uses the default stream, which waits for one that is being captured");
            return true;
        }
    }
    return false;
}

static bool intercept_in_stream(Call *call, const Entry *entry, int argument, cudaError_t *status)
{
    Captures *captures = call->card->captures;
    Stream *stream = call_stream(call, call->arguments[argument]);
    if (!stream) {
        *status = cudaErrorInvalidResourceHandle;
        return true;
    }
    Tail *tail = g_hash_table_lookup(captures->streams, stream);
    const bool waits = g_str_equal(call->name, "cudaStreamWaitEvent");
    const Tail *event =
        waits ? g_hash_table_lookup(captures->events, (void *)call->arguments[1]) : NULL;
    if (tail || event) {
        *status = waits ? wait_for_event(call, stream, tail, event)
                        : answer_in_capture(call, entry, tail);
        return true;
    }
    if (g_str_has_prefix(call->name, "cudaEventRecord"))
        g_hash_table_remove(captures->events, (void *)call->arguments[0]);
    return stream->id == 0 && refuses_default_stream(call, status);
}

static bool refuses_waiting_call(Call *call, cudaError_t *status)
{
    static const char *const may_wait[] = {"cudaMalloc",        "cudaMallocPitch", "cudaMalloc3D",
                                           "cudaMallocManaged", "cudaMallocHost",  "cudaHostAlloc",
                                           "cudaFree",          "cudaFreeHost",    NULL};
    const bool waits = g_str_equal(call->name, "cudaDeviceSynchronize");
    const GPtrArray *open = call->card->captures->open;
    for (guint i = 0; i < open->len; i++) {
        Capture *capture = open->pdata[i];
        const bool binds =
            capture->mode == cudaStreamCaptureModeGlobal ||
            (capture->mode == cudaStreamCaptureModeThreadLocal && capture->thread == call->thread);
        if (waits || (binds && is_among(call, may_wait))) {
            *status = spoil(call, capture, cudaErrorStreamCaptureUnsupported,
                            "it may wait for the device, which is not allowed during a capture");
            return true;
        }
    }
    return false;
}

bool captures_intercept(Call *call, const Entry *entry, cudaError_t *status)
{
    static const char *const of_events[] = {"cudaEventSynchronize", "cudaEventQuery", NULL};
    const Captures *captures = call->card->captures;
    if (captures->open->len == 0)
        return false;
    const int argument = stream_argument_of(call);
    if (argument >= 0)
        return intercept_in_stream(call, entry, argument, status);
    if (g_str_has_prefix(call->name, "cudaMemcpy") || g_str_has_prefix(call->name, "cudaMemset"))
        return !call->is_per_thread && refuses_default_stream(call, status);
    const Tail *event = is_among(call, of_events)
                            ? g_hash_table_lookup(captures->events, (void *)call->arguments[0])
                            : NULL;
    if (event)
        *status = spoil(call, event->capture, cudaErrorCapturedEvent,
                        "the event was recorded in a capture, and so stands for no work yet");
    return event || refuses_waiting_call(call, status);
}

static cudaError_t begin_capture(Call *call)
{
    Captures *captures = call->card->captures;
    Stream *stream = call_stream(call, call->arguments[0]);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    if (call->arguments[1] > cudaStreamCaptureModeRelaxed)
        return call_fail(call, cudaErrorInvalidValue, "there is no such mode");
    if (stream->id == 0)
        return call_fail(call, cudaErrorStreamCaptureUnsupported,
                         "the default stream cannot be captured");
    if (g_hash_table_contains(captures->streams, stream))
        return call_fail(call, cudaErrorIllegalState, "the stream is being captured already");
    Capture *capture = g_new(Capture, 1);
    *capture = (Capture){graph_create(call, NULL)->handle,
                         stream,
                         call->thread,
                         (enum cudaStreamCaptureMode)call->arguments[1],
                         call->where,
                         false};
    g_ptr_array_add(captures->open, capture);
    add_tail(captures->streams, stream, capture);
    return cudaSuccess;
}

// A node that the first stream has not come to wait for, or NULL.
static const GraphNode *find_unjoined(const Graph *graph, const Tail *origin)
{
    g_autofree bool *is_followed = graph_find_followed(graph);
    for (guint i = 0; i < origin->after->len; i++)
        is_followed[g_array_index(origin->after, uint32_t, i)] = true;
    for (uint32_t i = 0; i < graph->nodes->len; i++)
        if (!is_followed[i])
            return graph_node(graph, i);
    return NULL;
}

static cudaError_t judge_capture(Call *call, const Graph *graph, const Tail *origin)
{
    if (origin->capture->is_spoiled)
        return cudaErrorStreamCaptureInvalidated;
    const GraphNode *unjoined = find_unjoined(graph, origin);
    if (!unjoined)
        return cudaSuccess;
    SimFinding *finding =
        call_finding(call, cudaErrorStreamCaptureUnjoined, SIM_API_ERROR, "unjoined");
    if (finding) {
        finding_detail(finding, "another stream joined the capture, and the first never waited for "
                                "its last work.");
        finding_site(finding, unjoined->work.where, "nothing waits for this");
    }
    return cudaErrorStreamCaptureUnjoined;
}

static gboolean is_of_capture(G_GNUC_UNUSED void *key, void *tail, void *capture)
{
    return ((const Tail *)tail)->capture == capture;
}

static cudaError_t end_capture(Call *call)
{
    Captures *captures = call->card->captures;
    const Stream *stream = call_stream(call, call->arguments[0]);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    const Tail *tail = g_hash_table_lookup(captures->streams, stream);
    if (!tail)
        return call_fail(call, cudaErrorIllegalState, "the stream is not being captured");
    Capture *capture = tail->capture;
    if (capture->origin != stream)
        return spoil(call, capture, cudaErrorStreamCaptureUnmatched,
                     "a capture must end in the stream in which it began");
    Graph *graph = call_graph(call, capture->graph, false);
    const cudaError_t status = graph ? judge_capture(call, graph, tail) : cudaErrorInvalidValue;
    const uint64_t handle = status == cudaSuccess ? capture->graph : 0;
    if (graph && !handle)
        graph_remove(call, graph);
    g_hash_table_foreach_remove(captures->streams, is_of_capture, capture);
    g_hash_table_foreach_remove(captures->events, is_of_capture, capture);
    g_ptr_array_remove(captures->open, capture);
    const cudaError_t given = call_give_word(call, call->arguments[1], handle);
    return status != cudaSuccess ? status : given;
}

static cudaError_t is_capturing(Call *call)
{
    const Stream *stream = call_stream(call, call->arguments[0]);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    const Tail *tail = g_hash_table_lookup(call->card->captures->streams, stream);
    return call_give_int(call, call->arguments[1],
                         !tail                       ? cudaStreamCaptureStatusNone
                         : tail->capture->is_spoiled ? cudaStreamCaptureStatusInvalidated
                                                     : cudaStreamCaptureStatusActive);
}

const Entry capture_entries[] = {
    {"cudaStreamBeginCapture", begin_capture, ENTRY_WORK},
    {"cudaStreamEndCapture", end_capture, ENTRY_WORK},
    {"cudaStreamIsCapturing", is_capturing, ENTRY_WORK},
    {0},
};
