#include "trace/kernel/ir/flow.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

/* Each block's edges out and in, as linked lists of 1 + an index, latest first. */
typedef struct {
    uint32_t out, in;
} links;

typedef struct {
    const flow_edge *edges;
    links *first, *next; /* by block, and by edge */
    control_flow *flow;
    flow_node *stack; /* with room for every block */
} graph;

static void number_blocks(control_flow *flow)
{
    for (uint32_t k = 0; k < flow->count; k++)
        flow->positions[flow->nodes[k].block] = k;
}

/* On the stack, `last` is the edge to follow next. */
static void reverse_postorder(const graph *g)
{
    control_flow *flow = g->flow;
    uint32_t depth = 0;
    for (uint32_t next = 0; next != IR_NONE || depth > 0;) {
        if (next != IR_NONE && flow->positions[next] == IR_NONE) {
            flow->positions[next] = 0;
            g->stack[depth++] = (flow_node){.block = next, .last = g->first[next].out};
        }
        flow_node *top = &g->stack[depth - 1];
        next = top->last ? g->edges[top->last - 1].to : IR_NONE;
        if (top->last)
            top->last = g->next[top->last - 1].out;
        else
            flow->nodes[flow->count++] = (flow_node){g->stack[--depth].block, IR_NONE, IR_NONE, 0};
    }
    for (uint32_t k = 0; k < flow->count / 2; k++) {
        const flow_node node = flow->nodes[k];
        flow->nodes[k] = flow->nodes[flow->count - 1 - k];
        flow->nodes[flow->count - 1 - k] = node;
    }
    number_blocks(flow);
}

/* Walks back from the header's back edges. Inner loops are already known, and join as a whole. */
static void find_loop(const graph *g, uint32_t header)
{
    control_flow *flow = g->flow;
    uint32_t depth = 0;
    g->stack[depth++] = flow->nodes[header];
    while (depth > 0) {
        const uint32_t block = g->stack[--depth].block;
        for (uint32_t edge = g->first[block].in; edge; edge = g->next[edge - 1].in) {
            uint32_t from = flow->positions[g->edges[edge - 1].from];
            if (from < header && block != flow->nodes[header].block)
                flow->side_entry = flow->nodes[from].block;
            if (from == IR_NONE || from < header)
                continue;
            flow->nodes[header].loop = header;
            uint32_t *link = &flow->nodes[from].loop;
            while (*link != IR_NONE && *link != header) {
                from = *link;
                link = &flow->nodes[from].outer_loop;
            }
            if (*link == IR_NONE) {
                *link = header;
                g->stack[depth++] = flow->nodes[from];
            }
        }
    }
}

/* Appends the blocks of a loop (of the function, for IR_NONE) to `ordered`, and returns its new length. */
static uint32_t gather_loop(const control_flow *flow, uint32_t header, flow_node *ordered, uint32_t length)
{
    const uint32_t first = length;
    for (uint32_t k = header == IR_NONE ? 0 : header; k < flow->count; k++) {
        const flow_node *node = &flow->nodes[k];
        if (node->loop == header)
            ordered[length++] = *node;
        else if (node->loop == k && node->outer_loop == header)
            length = gather_loop(flow, k, ordered, length);
    }
    if (header != IR_NONE)
        ordered[first].last = length - 1;
    return length;
}

static uint32_t new_position(const control_flow *flow, const flow_node *old_nodes, uint32_t old)
{
    return old == IR_NONE ? IR_NONE : flow->positions[old_nodes[old].block];
}

static void order_blocks(graph *g)
{
    control_flow *flow = g->flow;
    reverse_postorder(g);
    for (uint32_t header = flow->count; header-- > 0;)
        find_loop(g, header);
    gather_loop(flow, IR_NONE, g->stack, 0);
    flow_node *ordered = g->stack;
    g->stack = flow->nodes;
    flow->nodes = ordered;
    number_blocks(flow);
    for (uint32_t k = 0; k < flow->count; k++) {
        ordered[k].loop = new_position(flow, g->stack, ordered[k].loop);
        ordered[k].outer_loop = new_position(flow, g->stack, ordered[k].outer_loop);
    }
}

bool mw_flow_find(const flow_edge *edges, size_t edge_count, uint32_t block_count, control_flow *flow,
                  mw_error *error)
{
    *flow = (control_flow){.nodes = mw_alloc(block_count, sizeof *flow->nodes, error),
                           .positions = mw_alloc(block_count, sizeof *flow->positions, error),
                           .side_entry = IR_NONE};
    graph g = {edges, mw_alloc(block_count, sizeof(links), error), mw_alloc(edge_count, sizeof(links), error),
               flow, mw_alloc(block_count, sizeof(flow_node), error)};
    const bool ok = flow->nodes && flow->positions && g.first && g.next && g.stack;
    if (ok) {
        memset(flow->positions, 0xff, block_count * sizeof *flow->positions);
        for (uint32_t k = 0; k < edge_count; k++) {
            g.next[k] = (links){g.first[edges[k].from].out, g.first[edges[k].to].in};
            g.first[edges[k].from].out = g.first[edges[k].to].in = k + 1;
        }
        order_blocks(&g);
    }
    free(g.first);
    free(g.next);
    free(g.stack);
    return ok;
}

void mw_flow_release(control_flow *flow)
{
    free(flow->nodes);
    free(flow->positions);
    *flow = (control_flow){0};
}
