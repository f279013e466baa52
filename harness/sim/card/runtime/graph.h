// A graph: calls that have been put by, and the order among them.
#pragma once

#include "sim/card/runtime/call.h"
#include "sim/standin/protocol.h"

enum { GRAPH_MOST_NODES = 1 << 20 };

typedef struct {
    const Entry *entry; // NULL for a node that does nothing
    enum cudaGraphNodeType type;
    uint64_t arguments[LINK_ARGUMENTS];
    GBytes *frozen; // what the arguments pointed to, for a call that needs it; or NULL
    SimLocation where;
    // A child graph's node comes after copies of the child's own, and those after one for its
    // start.
    uint32_t inner_nodes;
    bool is_inner;
} GraphWork;

typedef struct {
    GraphWork work;
    GArray *after; // of uint32_t: the nodes that it depends on
    // Only in an executable graph.
    Stream *lane;
    Clock done;
} GraphNode;

typedef struct {
    uint64_t handle;
    GArray *nodes; // of GraphNode
    SimLocation created_at;
    bool is_leak_reported;
    // Only for an executable graph.
    uint64_t source; // the handle of the graph that it was made from
    GArray *order;   // of uint32_t: each node comes after those that it depends on
    guint next;      // the place in that order at which a launch has paused for the host
    Clock start, finish;
} Graph;

typedef struct Graphs {
    GHashTable *live; // handle -> Graph
    uint64_t made;
} Graphs;

Graphs *graphs_create(void);
void graphs_destroy(Graphs *graphs);
void graphs_report_leaks(const SimCard *card);

// An empty one, or a copy of `model`. The card owns it.
Graph *graph_create(Call *call, const Graph *model);
void graph_remove(Call *call, const Graph *graph);

// These fail the call, and return NULL or false, for a handle that names no such thing.
Graph *call_graph(Call *call, uint64_t handle, bool is_executable);
bool call_node(Call *call, const Graph *graph, uint64_t handle, uint32_t *index);

uint64_t graph_node_handle(const Graph *graph, uint32_t index);
uint64_t graph_handle_of_node(uint64_t node_handle);

static inline GraphNode *graph_node(const Graph *graph, uint32_t index)
{
    return &g_array_index(graph->nodes, GraphNode, index);
}

// The nodes that have to end before this one begins.
static inline GArray *graph_dependencies(const Graph *graph, uint32_t index)
{
    return graph_node(graph, index - graph_node(graph, index)->work.inner_nodes)->after;
}

// The first takes `work`. Both fail the call if the graph is full.
cudaError_t graph_add_node(Call *call, Graph *graph, GraphWork work, const GArray *after);
cudaError_t graph_add_child(Call *call, Graph *graph, const Graph *child, const GArray *after);
void graph_set_work(GraphNode *node, const GraphWork *work);

// Adds a node's index to a list, unless it is there.
void indexes_add(GArray *indexes, uint32_t index);

// For each node, whether another depends on it. The caller frees it.
bool *graph_find_followed(const Graph *graph);
