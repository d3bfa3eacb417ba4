/* An LLVM function's blocks, in the IR's order. */
#ifndef MEMWALL_TRACE_KERNEL_OPENCL_FLOW_H
#define MEMWALL_TRACE_KERNEL_OPENCL_FLOW_H

#include "trace/kernel/ir/flow.h"
#include "trace/kernel/opencl/api.h"
#include "trace/kernel/opencl/map.h"

typedef struct {
    control_flow order;
    LLVMBasicBlockRef *blocks; /* as the function lists them */
    mw_id_map numbers;         /* in that list */
} function_flow;

bool mw_function_flow_find(LLVMValueRef function, function_flow *flow, mw_error *error);
void mw_function_flow_release(function_flow *flow);

static inline LLVMBasicBlockRef block_at(const function_flow *flow, uint32_t position)
{
    return flow->blocks[flow->order.nodes[position].block];
}

static inline uint32_t position_of(const function_flow *flow, LLVMBasicBlockRef block)
{
    return flow->order.positions[mw_number_of(&flow->numbers, block)];
}

#endif
