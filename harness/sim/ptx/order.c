// Ranks instructions in reverse postorder, with every loop kept together.
#include "sim/ptx/order.h"

#include <glib.h>

#define NOWHERE UINT32_MAX

// Each instruction is a node. Edge 2n leaves node n by falling through, edge 2n + 1 by branching.
typedef struct {
    uint32_t number;     // in reverse postorder, or NOWHERE if it cannot be reached
    uint32_t edges_seen; // by the search
    uint32_t first_edge_in;
    uint32_t next_edge_in[2]; // links this node's own edges into their targets' lists
    uint32_t loop;            // the head of the innermost loop around it, itself apart
    uint32_t outermost;       // union-find: towards the outermost loop found so far
    uint32_t size;            // 1, or for a head the nodes in its loop
    uint32_t position;
    uint32_t next_position; // for a head: where the next member of its loop goes
} Node;

typedef struct {
    const PtxInstruction *instructions;
    Node *nodes;
    uint32_t *sorted; // the reachable nodes, by number
    uint32_t first;   // the lowest number
    uint32_t count;
    uint32_t *stack;
} Graph;

static uint32_t successor(const Graph *graph, uint32_t node, uint32_t edge)
{
    const PtxInstruction *const instruction = &graph->instructions[node];
    if (edge == 1)
        return instruction->op == PTX_OP_BRA ? instruction->target : NOWHERE;
    const bool leaves = instruction->op == PTX_OP_BRA || instruction->op == PTX_OP_RET ||
                        instruction->op == PTX_OP_EXIT || instruction->op == PTX_OP_TRAP;
    return leaves && instruction->guard < 0 ? NOWHERE : node + 1;
}

// Following branches first leaves the arm that falls through ahead in the order.
static void number_nodes(Graph *graph)
{
    uint32_t depth = 0;
    graph->stack[depth++] = 0;
    graph->first = graph->count;
    while (depth > 0) {
        const uint32_t index = graph->stack[depth - 1];
        Node *const node = &graph->nodes[index];
        if (node->edges_seen == 2) {
            node->number = --graph->first;
            graph->sorted[node->number] = index;
            depth--;
            continue;
        }
        const uint32_t edge = 1 - node->edges_seen++;
        const uint32_t next = successor(graph, index, edge);
        if (next >= graph->count)
            continue;
        node->next_edge_in[edge] = graph->nodes[next].first_edge_in;
        graph->nodes[next].first_edge_in = 2 * index + edge;
        if (graph->nodes[next].edges_seen == 0) {
            g_assert(depth < graph->count);
            graph->stack[depth++] = next;
        }
    }
}

static uint32_t outermost_loop(Node *nodes, uint32_t index)
{
    while (nodes[index].outermost != index) {
        nodes[index].outermost = nodes[nodes[index].outermost].outermost;
        index = nodes[index].outermost;
    }
    return index;
}

// Walks backwards from the edges that return to `head`. Inner loops have been gathered already.
static void gather_loop(Graph *graph, uint32_t head)
{
    Node *const nodes = graph->nodes;
    uint32_t depth = 0;
    graph->stack[depth++] = head;
    while (depth > 0) {
        uint32_t edge = nodes[graph->stack[--depth]].first_edge_in;
        for (; edge != NOWHERE; edge = nodes[edge / 2].next_edge_in[edge % 2]) {
            const uint32_t member = outermost_loop(nodes, edge / 2);
            if (nodes[member].number <= nodes[head].number)
                continue;
            nodes[member].loop = nodes[member].outermost = head;
            nodes[head].size += nodes[member].size;
            graph->stack[depth++] = member;
        }
    }
}

static void place_nodes(Graph *graph)
{
    uint32_t next_outside_loops = 0;
    for (uint32_t number = graph->first; number < graph->count; number++) {
        Node *const node = &graph->nodes[graph->sorted[number]];
        uint32_t *const next =
            node->loop == NOWHERE ? &next_outside_loops : &graph->nodes[node->loop].next_position;
        node->position = *next;
        node->next_position = node->position + 1;
        *next += node->size;
    }
}

static uint32_t rank_after(const Graph *graph, uint32_t index, uint32_t edge)
{
    const uint32_t next = successor(graph, index, edge);
    if (next >= graph->count)
        return 0;
    const Node *const target = &graph->nodes[next];
    const bool goes_round = target->number <= graph->nodes[index].number;
    return goes_round ? 2 * (target->position + target->size) - 1 : 2 * target->position;
}

void ptx_rank_instructions(PtxInstruction *instructions, uint32_t count)
{
    g_assert(count > 0);
    g_autofree Node *nodes = g_new(Node, count);
    g_autofree uint32_t *sorted = g_new0(uint32_t, count);
    g_autofree uint32_t *stack = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        nodes[i] = (Node){.number = NOWHERE,
                          .first_edge_in = NOWHERE,
                          .loop = NOWHERE,
                          .outermost = i,
                          .size = 1};
    Graph graph = {instructions, nodes, sorted, 0, count, stack};

    number_nodes(&graph);
    for (uint32_t number = count; number > graph.first; number--)
        gather_loop(&graph, sorted[number - 1]);
    place_nodes(&graph);

    for (uint32_t number = graph.first; number < count; number++) {
        const uint32_t i = sorted[number];
        instructions[i].rank = 2 * nodes[i].position;
        instructions[i].next_rank = rank_after(&graph, i, 0);
        instructions[i].target_rank = rank_after(&graph, i, 1);
    }
}
