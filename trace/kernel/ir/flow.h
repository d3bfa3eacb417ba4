/* Finds the loops of a graph, and orders its reachable blocks so that each loop is contiguous and only back
 * edges go backward. */
#ifndef MEMWALL_TRACE_KERNEL_IR_FLOW_H
#define MEMWALL_TRACE_KERNEL_IR_FLOW_H

#include "trace/kernel/ir/ir.h"

typedef struct {
    uint32_t from, to;
} flow_edge;

/* All but `block` are positions in the order. */
typedef struct {
    uint32_t block;
    uint32_t loop;             /* the header of the innermost loop around it, or IR_NONE */
    uint32_t outer_loop, last; /* for a header: the next loop out, and its own last block */
} flow_node;

typedef struct {
    flow_node *nodes;
    uint32_t count;
    uint32_t *positions; /* of each block; IR_NONE if nothing reaches it */
    uint32_t side_entry; /* a block from which a loop is entered past its header, or IR_NONE */
} control_flow;

/* Block 0 is the entry. Of a block's successors, the one that is listed first is placed first if it can be.
 */
bool mw_flow_find(const flow_edge *edges, size_t edge_count, uint32_t block_count, control_flow *flow,
                  mw_error *error);
void mw_flow_release(control_flow *flow);

static inline bool flow_contains(const control_flow *flow, uint32_t header, uint32_t position)
{
    return header == IR_NONE || (position >= header && position <= flow->nodes[header].last);
}

#endif
