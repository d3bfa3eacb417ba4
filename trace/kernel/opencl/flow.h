/* A function's reachable blocks, ordered so that each loop is contiguous and only back edges go backward. */
#ifndef MEMWALL_TRACE_KERNEL_OPENCL_FLOW_H
#define MEMWALL_TRACE_KERNEL_OPENCL_FLOW_H

#include "trace/kernel/opencl/api.h"
#include "trace/kernel/opencl/map.h"

typedef struct {
    LLVMBasicBlockRef block;
    uint32_t loop;             /* the header of the innermost loop around it, or IR_NONE */
    uint32_t outer_loop, last; /* for a header: the next loop out, and its own last block */
} flow_node;

typedef struct {
    flow_node *nodes;
    uint32_t count;
    mw_id_map positions; /* of blocks */
} control_flow;

bool mw_flow_find(LLVMValueRef function, control_flow *flow, mw_error *error);
void mw_flow_release(control_flow *flow);

#endif
