// The stand-in announces a node, and then makes the call that would do its work in a stream.
#include "sim/card/runtime/graph_calls.h"

#include "sim/card/runtime/graph_work.h"

// Fails the call, and returns NULL, unless all of the handles at `address` are the graph's nodes.
static GArray *read_nodes(Call *call, const Graph *graph, uint64_t address, uint64_t count)
{
    if (count > GRAPH_MOST_NODES || (count > 0 && !address)) {
        call_fail(call, cudaErrorInvalidValue, "its list of nodes is null, or too long");
        return NULL;
    }
    g_autofree uint64_t *handles = g_new0(uint64_t, count + 1);
    child_read(&call->card->child, address, handles, count * sizeof *handles);
    g_autoptr(GArray) indexes = g_array_new(false, false, sizeof(uint32_t));
    for (uint64_t i = 0; i < count; i++) {
        uint32_t index;
        if (!call_node(call, graph, handles[i], &index))
            return NULL;
        g_array_append_val(indexes, index);
    }
    return g_steal_pointer(&indexes);
}

// With a child, that takes the place of the work.
static cudaError_t add_node(Call *call, const uint64_t *place, GraphWork work, const Graph *child)
{
    Graph *graph = call_graph(call, place[LINK_NODE_GRAPH], false);
    g_autoptr(GArray) after =
        graph ? read_nodes(call, graph, place[LINK_NODE_AFTER], place[LINK_NODE_COUNT]) : NULL;
    if (!after) {
        g_bytes_unref(work.frozen);
        return cudaErrorInvalidValue;
    }
    const cudaError_t status = child ? graph_add_child(call, graph, child, after)
                                     : graph_add_node(call, graph, work, after);
    return status != cudaSuccess ? status
                                 : call_give_word(call, place[LINK_NODE_RESULT],
                                                  graph_node_handle(graph, graph->nodes->len - 1));
}

static cudaError_t replace_work(Call *call, const uint64_t *place, const GraphWork *work)
{
    const uint64_t executable = place[LINK_NODE_GRAPH], handle = place[LINK_NODE_REPLACED];
    const Graph *graph =
        call_graph(call, executable ? executable : graph_handle_of_node(handle), executable != 0);
    uint32_t index;
    if (!graph || !call_node(call, graph, handle, &index))
        return cudaErrorInvalidValue;
    if (graph_node(graph, index)->work.type != work->type)
        return call_fail(call, cudaErrorInvalidValue, "the node is of another kind");
    graph_set_work(graph_node(graph, index), work);
    return cudaSuccess;
}

bool graph_calls_intercept(Call *call, const Entry *entry, cudaError_t *status)
{
    HostThread *thread = call->thread;
    if (!thread->announced_by || graph_work_stream_argument(call->name) < 0)
        return false;
    call->name = g_steal_pointer(&thread->announced_by);
    GraphWork work;
    *status = graph_work_take(call, entry, &work);
    if (*status != cudaSuccess)
        return true;
    if (thread->announced_place[LINK_NODE_REPLACED]) {
        *status = replace_work(call, thread->announced_place, &work);
        g_bytes_unref(work.frozen);
    } else {
        *status = add_node(call, thread->announced_place, work, NULL);
    }
    return true;
}

static cudaError_t announce_node(Call *call)
{
    call->thread->announced_by = call->name;
    memcpy(call->thread->announced_place, call->arguments, sizeof call->thread->announced_place);
    return cudaSuccess;
}

static cudaError_t add_empty_node(Call *call)
{
    return add_node(call, call->arguments,
                    (GraphWork){.type = cudaGraphNodeTypeEmpty, .where = call->where}, NULL);
}

static cudaError_t add_child_node(Call *call)
{
    const Graph *child = call_graph(call, call->arguments[LINK_NODE_ARGUMENTS], false);
    return child ? add_node(call, call->arguments, (GraphWork){0}, child) : cudaErrorInvalidValue;
}

static cudaError_t add_dependencies(Call *call)
{
    enum { GRAPH, FROM, TO, COUNT };
    const uint64_t *arguments = call->arguments;
    const Graph *graph = call_graph(call, arguments[GRAPH], false);
    g_autoptr(GArray) from =
        graph ? read_nodes(call, graph, arguments[FROM], arguments[COUNT]) : NULL;
    g_autoptr(GArray) to = from ? read_nodes(call, graph, arguments[TO], arguments[COUNT]) : NULL;
    for (guint i = 0; to && i < to->len; i++)
        indexes_add(graph_dependencies(graph, g_array_index(to, uint32_t, i)),
                    g_array_index(from, uint32_t, i));
    return to ? cudaSuccess : cudaErrorInvalidValue;
}

static cudaError_t create(Call *call)
{
    if (!call->arguments[0])
        return call_lacks_address(call);
    if (call->arguments[1] != 0)
        return call_fail(call, cudaErrorInvalidValue, "there are no such flags");
    return call_give_word(call, call->arguments[0], graph_create(call, NULL)->handle);
}

static cudaError_t clone_graph(Call *call)
{
    const Graph *model = call_graph(call, call->arguments[1], false);
    return model ? call_give_word(call, call->arguments[0], graph_create(call, model)->handle)
                 : cudaErrorInvalidValue;
}

static cudaError_t destroy(Call *call)
{
    const Graph *graph =
        call_graph(call, call->arguments[0], g_str_has_prefix(call->name, "cudaGraphExec"));
    if (graph)
        graph_remove(call, graph);
    return graph ? cudaSuccess : cudaErrorInvalidValue;
}

// With no array, it only counts. Otherwise the count says how long that is, and spare places get 0.
static cudaError_t list_nodes(Call *call)
{
    enum { GRAPH, ARRAY, COUNT };
    const uint64_t *arguments = call->arguments;
    const Graph *graph = call_graph(call, arguments[GRAPH], false);
    if (!graph || !arguments[COUNT])
        return graph ? call_lacks_address(call) : cudaErrorInvalidValue;
    const bool wants_roots = strstr(call->name, "Root") != NULL;
    g_autoptr(GArray) handles = g_array_new(false, true, sizeof(uint64_t));
    for (uint32_t i = 0; i < graph->nodes->len; i++)
        if (!graph_node(graph, i)->work.is_inner &&
            (!wants_roots || graph_dependencies(graph, i)->len == 0))
            g_array_append_vals(handles, &(uint64_t){graph_node_handle(graph, i)}, 1);
    uint64_t count = handles->len;
    if (arguments[ARRAY]) {
        uint64_t length = 0;
        child_read(&call->card->child, arguments[COUNT], &length, sizeof length);
        count = MIN(count, length);
        g_array_set_size(handles, (guint)MIN(length, GRAPH_MOST_NODES));
        child_write(&call->card->child, arguments[ARRAY], handles->data,
                    handles->len * sizeof(uint64_t));
    }
    return call_give_word(call, arguments[COUNT], count);
}

static cudaError_t get_type(Call *call)
{
    const Graph *graph = call_graph(call, graph_handle_of_node(call->arguments[0]), false);
    uint32_t index;
    return graph && call_node(call, graph, call->arguments[0], &index)
               ? call_give_int(call, call->arguments[1], (int)graph_node(graph, index)->work.type)
               : cudaErrorInvalidValue;
}

const Entry graph_entries[] = {
    {"cudaGraphCreate", create, ENTRY_WORK},
    {"cudaGraphClone", clone_graph, ENTRY_WORK},
    {"cudaGraphDestroy", destroy, ENTRY_WORK},
    {"cudaGraphExecDestroy", destroy, ENTRY_WORK},
    {"cudaGraphAddKernelNode", announce_node, ENTRY_WORK},
    {"cudaGraphAddMemcpyNode", announce_node, ENTRY_WORK},
    {"cudaGraphAddMemcpyNode1D", announce_node, ENTRY_WORK},
    {"cudaGraphAddMemcpyNodeToSymbol", announce_node, ENTRY_WORK},
    {"cudaGraphAddMemcpyNodeFromSymbol", announce_node, ENTRY_WORK},
    {"cudaGraphAddMemsetNode", announce_node, ENTRY_WORK},
    {"cudaGraphAddHostNode", announce_node, ENTRY_WORK},
    {"cudaGraphKernelNodeSetParams", announce_node, ENTRY_WORK},
    {"cudaGraphExecKernelNodeSetParams", announce_node, ENTRY_WORK},
    {"cudaGraphExecMemcpyNodeSetParams1D", announce_node, ENTRY_WORK},
    {"cudaGraphExecMemsetNodeSetParams", announce_node, ENTRY_WORK},
    {"cudaGraphAddEmptyNode", add_empty_node, ENTRY_WORK},
    {"cudaGraphAddChildGraphNode", add_child_node, ENTRY_WORK},
    {"cudaGraphAddDependencies", add_dependencies, ENTRY_WORK},
    {"cudaGraphGetNodes", list_nodes, ENTRY_WORK},
    {"cudaGraphGetRootNodes", list_nodes, ENTRY_WORK},
    {"cudaGraphNodeGetType", get_type, ENTRY_WORK},
    {0},
};
