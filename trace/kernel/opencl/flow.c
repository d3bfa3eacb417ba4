#include "trace/kernel/opencl/flow.h"

#include "base/alloc.h"

#include <stdlib.h>

static bool number_blocks(control_flow *flow, mw_error *error)
{
    for (uint32_t k = 0; k < flow->count; k++)
        if (!mw_number_put(&flow->positions, flow->nodes[k].block, k, error))
            return false;
    return true;
}

/* `stack` has room for every block; its `last` counts the successors that are still to visit. */
static bool reverse_postorder(LLVMValueRef function, control_flow *flow, flow_node *stack, mw_error *error)
{
    uint32_t depth = 0;
    for (LLVMBasicBlockRef next = mw_llvm.GetEntryBasicBlock(function); next || depth > 0;) {
        if (next && mw_number_of(&flow->positions, next) == IR_NONE) {
            if (!mw_number_put(&flow->positions, next, 0, error))
                return false;
            stack[depth++] = (flow_node){
                .block = next, .last = mw_llvm.GetNumSuccessors(mw_llvm.GetBasicBlockTerminator(next))};
        }
        flow_node *top = &stack[depth - 1];
        next =
            top->last ? mw_llvm.GetSuccessor(mw_llvm.GetBasicBlockTerminator(top->block), --top->last) : NULL;
        if (!next)
            flow->nodes[flow->count++] = (flow_node){stack[--depth].block, IR_NONE, IR_NONE, 0};
    }
    for (uint32_t k = 0; k < flow->count / 2; k++) {
        const flow_node node = flow->nodes[k];
        flow->nodes[k] = flow->nodes[flow->count - 1 - k];
        flow->nodes[flow->count - 1 - k] = node;
    }
    return number_blocks(flow, error);
}

/* Walks back from the header's back edges. Inner loops are already known, and join as a whole. */
static void find_loop(control_flow *flow, uint32_t header, flow_node *stack)
{
    uint32_t depth = 0;
    stack[depth++] = flow->nodes[header];
    while (depth > 0) {
        LLVMValueRef block = mw_llvm.BasicBlockAsValue(stack[--depth].block);
        for (LLVMUseRef use = mw_llvm.GetFirstUse(block); use; use = mw_llvm.GetNextUse(use)) {
            LLVMValueRef branch = mw_llvm.IsAInstruction(mw_llvm.GetUser(use));
            uint32_t from =
                branch ? mw_number_of(&flow->positions, mw_llvm.GetInstructionParent(branch)) : IR_NONE;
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
                stack[depth++] = flow->nodes[from];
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
    return old == IR_NONE ? IR_NONE : mw_number_of(&flow->positions, old_nodes[old].block);
}

bool mw_flow_find(LLVMValueRef function, control_flow *flow, mw_error *error)
{
    const unsigned most = mw_llvm.CountBasicBlocks(function);
    *flow = (control_flow){.nodes = mw_alloc(most, sizeof *flow->nodes, error)};
    flow_node *spare = mw_alloc(most, sizeof *spare, error);
    bool ok = flow->nodes && spare && reverse_postorder(function, flow, spare, error);
    if (ok) {
        for (uint32_t header = flow->count; header-- > 0;)
            find_loop(flow, header, spare);
        gather_loop(flow, IR_NONE, spare, 0);
        flow_node *ordered = spare;
        spare = flow->nodes;
        flow->nodes = ordered;
        ok = number_blocks(flow, error);
    }
    for (uint32_t k = 0; ok && k < flow->count; k++) {
        flow->nodes[k].loop = new_position(flow, spare, flow->nodes[k].loop);
        flow->nodes[k].outer_loop = new_position(flow, spare, flow->nodes[k].outer_loop);
    }
    free(spare);
    return ok;
}

void mw_flow_release(control_flow *flow)
{
    free(flow->nodes);
    mw_id_map_free(&flow->positions);
}
