/* GPU compilers unroll constant loops far more readily than LLVM does for a target that it knows nothing of.
 * That decides which loads are in flight together, and which private arrays become registers. */
#include "base/alloc.h"
#include "trace/kernel/opencl/flow.h"
#include "trace/kernel/opencl/module.h"

#include <string.h>

enum { MAX_TRIPS = 64, MAX_UNROLLED_INSTRUCTIONS = 1200 };

static unsigned operands_of(LLVMValueRef node, LLVMValueRef operands[MW_MAX_PROPERTIES])
{
    if (!node || !mw_llvm.IsAMDNode(node) || mw_llvm.GetMDNodeNumOperands(node) > MW_MAX_PROPERTIES)
        return 0;
    mw_llvm.GetMDNodeOperands(node, operands);
    return mw_llvm.GetMDNodeNumOperands(node);
}

bool mw_loop_property(LLVMValueRef branch, const char *prefix, LLVMValueRef words[MW_MAX_PROPERTIES])
{
    LLVMValueRef properties[MW_MAX_PROPERTIES];
    const unsigned count =
        operands_of(mw_llvm.GetMetadata(branch, mw_metadata_kind(branch, "llvm.loop")), properties);
    for (unsigned k = 1; k < count; k++) {
        unsigned length = 0;
        words[1] = NULL;
        const char *name =
            operands_of(properties[k], words) && words[0] ? mw_llvm.GetMDString(words[0], &length) : NULL;
        if (name && length >= strlen(prefix) && memcmp(name, prefix, strlen(prefix)) == 0)
            return true;
    }
    return false;
}

unsigned mw_requested_unroll(LLVMValueRef branch)
{
    LLVMValueRef words[MW_MAX_PROPERTIES];
    if (mw_loop_property(branch, "llvm.loop.unroll.count", words) && words[1] &&
        mw_llvm.IsAConstantInt(words[1]))
        return (unsigned)mw_llvm.ConstIntGetZExtValue(words[1]);
    return mw_loop_property(branch, "llvm.loop.unroll.disable", words);
}

static bool small_constant(LLVMValueRef value, int64_t *number)
{
    if (!mw_llvm.IsAConstantInt(value) || mw_llvm.GetIntTypeWidth(mw_llvm.TypeOf(value)) > 64)
        return false;
    *number = mw_llvm.ConstIntGetSExtValue(value);
    return *number > INT32_MIN && *number < INT32_MAX;
}

/* To within one, for a loop that compares a counter with a constant; otherwise 0. */
static int64_t estimate_trips(LLVMValueRef branch)
{
    LLVMValueRef test =
        mw_llvm.IsABranchInst(branch) && mw_llvm.IsConditional(branch) ? mw_llvm.GetCondition(branch) : NULL;
    int64_t limit, start, step;
    if (!test || !mw_llvm.IsAICmpInst(test) || !small_constant(mw_llvm.GetOperand(test, 1), &limit))
        return 0;
    LLVMValueRef counter = mw_llvm.GetOperand(test, 0);
    if (mw_llvm.IsABinaryOperator(counter))
        counter = mw_llvm.GetOperand(counter, 0);
    if (!mw_llvm.IsAPHINode(counter) || mw_llvm.CountIncoming(counter) != 2)
        return 0;
    const unsigned back = mw_llvm.GetIncomingBlock(counter, 1) == mw_llvm.GetInstructionParent(branch);
    LLVMValueRef next = mw_llvm.GetIncomingValue(counter, back);
    if (!small_constant(mw_llvm.GetIncomingValue(counter, !back), &start) ||
        !mw_llvm.IsABinaryOperator(next) || mw_llvm.GetOperand(next, 0) != counter ||
        !small_constant(mw_llvm.GetOperand(next, 1), &step) || step == 0)
        return 0;
    return mw_llvm.GetInstructionOpcode(next) == LLVMAdd ? (limit - start) / step : 0;
}

static bool is_short(const function_flow *flow, uint32_t header, int64_t trips)
{
    int64_t instructions = 0;
    for (uint32_t k = header; k <= flow->order.nodes[header].last; k++) {
        if (flow->order.nodes[k].loop != header)
            return false;
        FOR_EACH_INSTRUCTION_IN (instruction, block_at(flow, k))
            instructions += !mw_llvm.IsAPHINode(instruction) && !mw_llvm.IsACastInst(instruction);
    }
    return trips > 0 && trips <= MAX_TRIPS && trips * instructions <= MAX_UNROLLED_INSTRUCTIONS;
}

/* As `#pragma unroll` would. A loop's node must name itself first. */
static void ask_for_unrolling(LLVMValueRef branch)
{
    static const char request[] = "llvm.loop.unroll.full";
    LLVMContextRef context = mw_llvm.GetTypeContext(mw_llvm.TypeOf(branch));
    LLVMMetadataRef name = mw_llvm.MDStringInContext2(context, request, strlen(request));
    LLVMMetadataRef parts[] = {mw_llvm.TemporaryMDNode(context, NULL, 0),
                               mw_llvm.MDNodeInContext2(context, &name, 1)};
    LLVMValueRef loop =
        mw_llvm.MetadataAsValue(context, mw_llvm.MDNodeInContext2(context, parts, MW_COUNT(parts)));
    mw_llvm.SetMetadata(branch, mw_metadata_kind(branch, "llvm.loop"), loop);
    mw_llvm.MetadataReplaceAllUsesWith(parts[0], mw_llvm.ValueAsMetadata(loop));
}

bool mw_mark_short_loops(LLVMValueRef kernel, size_t *marked, mw_error *error)
{
    function_flow flow;
    const bool ok = mw_function_flow_find(kernel, &flow, error);
    *marked = 0;
    for (uint32_t header = 0; ok && header < flow.order.count; header++) {
        if (flow.order.nodes[header].loop != header)
            continue;
        LLVMValueRef branch = mw_llvm.GetBasicBlockTerminator(block_at(&flow, flow.order.nodes[header].last));
        LLVMValueRef words[MW_MAX_PROPERTIES];
        if (!mw_loop_property(branch, "llvm.loop.unroll.", words) &&
            is_short(&flow, header, estimate_trips(branch))) {
            ask_for_unrolling(branch);
            ++*marked;
        }
    }
    mw_function_flow_release(&flow);
    return ok;
}
