#include "trace/kernel/opencl/flow.h"

#include "base/alloc.h"

#include <stdlib.h>

bool mw_function_flow_find(LLVMValueRef function, function_flow *flow, mw_error *error)
{
    const uint32_t count = mw_llvm.CountBasicBlocks(function);
    *flow = (function_flow){.blocks = mw_alloc(count, sizeof(LLVMBasicBlockRef), error)};
    bool ok = flow->blocks;
    for (uint32_t k = 0; ok && k < count; k++) {
        flow->blocks[k] =
            k ? mw_llvm.GetNextBasicBlock(flow->blocks[k - 1]) : mw_llvm.GetEntryBasicBlock(function);
        ok = mw_number_put(&flow->numbers, flow->blocks[k], k, error);
    }
    flow_edge *edges = NULL;
    size_t edge_count = 0, capacity = 0;
    for (uint32_t k = 0; ok && k < count; k++) {
        LLVMValueRef branch = mw_llvm.GetBasicBlockTerminator(flow->blocks[k]);
        for (unsigned next = 0; ok && next < mw_llvm.GetNumSuccessors(branch); next++) {
            ok = mw_grow(edges, capacity, edge_count, error);
            if (ok)
                edges[edge_count++] =
                    (flow_edge){k, mw_number_of(&flow->numbers, mw_llvm.GetSuccessor(branch, next))};
        }
    }
    ok = ok && mw_flow_find(edges, edge_count, count, &flow->order, error);
    free(edges);
    return ok;
}

void mw_function_flow_release(function_flow *flow)
{
    mw_flow_release(&flow->order);
    mw_id_map_free(&flow->numbers);
    free(flow->blocks);
}
