/* LLVM's arithmetic, conversions and vector shuffling. */
#include "base/alloc.h"
#include "trace/kernel/ir/evaluate.h"
#include "trace/kernel/opencl/lowering.h"

#include <string.h>

typedef struct {
    LLVMOpcode opcode;
    ir_op op;
    uint32_t detail;
} translation;

static const translation translations[] = {
    {LLVMAdd, OP_ADD, 0},
    {LLVMSub, OP_SUB, 0},
    {LLVMMul, OP_MUL, 0},
    {LLVMUDiv, OP_UDIV, 0},
    {LLVMSDiv, OP_SDIV, 0},
    {LLVMURem, OP_UREM, 0},
    {LLVMSRem, OP_SREM, 0},
    {LLVMShl, OP_SHL, 0},
    {LLVMLShr, OP_LSHR, 0},
    {LLVMAShr, OP_ASHR, 0},
    {LLVMAnd, OP_AND, 0},
    {LLVMOr, OP_OR, 0},
    {LLVMXor, OP_XOR, 0},
    {LLVMFAdd, OP_FADD, 0},
    {LLVMFSub, OP_FSUB, 0},
    {LLVMFMul, OP_FMUL, 0},
    {LLVMFDiv, OP_FDIV, 0},
    {LLVMFNeg, OP_FNEG, 0},
    {LLVMSExt, OP_SEXT, 0},
    {LLVMFPTrunc, OP_FTOF, 0},
    {LLVMFPExt, OP_FTOF, 0},
    {LLVMUIToFP, OP_ITOF, 0},
    {LLVMSIToFP, OP_ITOF, IR_SIGNED},
    {LLVMFPToUI, OP_FTOI, IR_TO_ZERO},
    {LLVMFPToSI, OP_FTOI, IR_TO_ZERO | IR_SIGNED},
};

static parts operand(lowering *l, LLVMValueRef value, unsigned index)
{
    return (int)index < mw_llvm.GetNumOperands(value) ? mw_parts_of(l, mw_llvm.GetOperand(value, index))
                                                      : (parts){0};
}

static parts each_component(lowering *l, LLVMValueRef value, ir_op op, uint32_t detail, bool swapped)
{
    parts x = operand(l, value, swapped);
    const parts y = operand(l, value, !swapped);
    const unsigned bits = mw_scalar_bits(l, mw_llvm.TypeOf(value));
    for (unsigned k = 0; k < x.count; k++)
        x.at[k] = mw_ir_compute(l->b, op, bits, detail, x.at[k], y.at[k], 0);
    return x;
}

static parts compare_integers(lowering *l, LLVMValueRef value)
{
    /* In the order of LLVMIntPredicate. */
    static const struct {
        ir_op op;
        bool swapped;
    } forms[] = {{OP_EQ, false},  {OP_NE, false}, {OP_ULT, true}, {OP_ULE, true},  {OP_ULT, false},
                 {OP_ULE, false}, {OP_SLT, true}, {OP_SLE, true}, {OP_SLT, false}, {OP_SLE, false}};
    const unsigned form = mw_llvm.GetICmpPredicate(value) - LLVMIntEQ;
    return each_component(l, value, forms[form].op, 0, forms[form].swapped);
}

static parts resize(lowering *l, LLVMValueRef value)
{
    parts x = operand(l, value, 0);
    for (unsigned k = 0; k < x.count; k++)
        x.at[k] = ir_resize(l->b, x.at[k], mw_scalar_bits(l, mw_llvm.TypeOf(value)), false);
    return x;
}

/* The same bits, cut into components of another width. */
static parts reinterpret(lowering *l, LLVMValueRef value)
{
    const parts x = operand(l, value, 0);
    const shape wanted = mw_shape_of(l, mw_llvm.TypeOf(value));
    if (l->b->failed || wanted.count == x.count)
        return x;
    const unsigned from = ir_bits(l->b, x.at[0]), to = wanted.bits[0];
    parts result = {.count = wanted.count};
    for (unsigned k = 0; k < result.count; k++) {
        for (unsigned bit = k * to; bit < (k + 1) * to; bit += from - bit % from) {
            const ir_value low = ir_with(l->b, OP_LSHR, x.at[bit / from], bit % from);
            const ir_value piece = ir_with(l->b, OP_SHL, ir_resize(l->b, low, to, false), bit - k * to);
            result.at[k] = bit == k * to ? piece : ir_binary(l->b, OP_OR, result.at[k], piece);
        }
    }
    return result;
}

static parts choose(lowering *l, LLVMValueRef value)
{
    const parts condition = operand(l, value, 0), otherwise = operand(l, value, 2);
    parts result = operand(l, value, 1);
    for (unsigned k = 0; k < result.count; k++)
        result.at[k] =
            ir_select(l->b, condition.at[condition.count > 1 ? k : 0], result.at[k], otherwise.at[k]);
    return result;
}

/* A select that is settled when its index is a constant. */
static ir_value if_index_is(lowering *l, ir_value index, unsigned position, ir_value then, ir_value otherwise)
{
    const ir_instruction *known = &l->b->kernel->code[index];
    if (known->how.op == OP_CONSTANT)
        return known->constant == position ? then : otherwise;
    return ir_select(l->b, ir_with(l->b, OP_EQ, index, position), then, otherwise);
}

static parts extract_component(lowering *l, LLVMValueRef value)
{
    const parts vector = operand(l, value, 0);
    const ir_value index = operand(l, value, 1).at[0];
    ir_value result = vector.at[0];
    for (unsigned k = 1; k < vector.count; k++)
        result = if_index_is(l, index, k, vector.at[k], result);
    return one_part(result);
}

static parts insert_component(lowering *l, LLVMValueRef value)
{
    parts vector = operand(l, value, 0);
    const ir_value component = operand(l, value, 1).at[0], index = operand(l, value, 2).at[0];
    for (unsigned k = 0; k < vector.count; k++)
        vector.at[k] = if_index_is(l, index, k, component, vector.at[k]);
    return vector;
}

static parts shuffle(lowering *l, LLVMValueRef value)
{
    const parts x = operand(l, value, 0), y = operand(l, value, 1);
    parts result = {.count = mw_shape_of(l, mw_llvm.TypeOf(value)).count};
    for (unsigned k = 0; k < result.count && !l->b->failed; k++) {
        const int from = mw_llvm.GetMaskValue(value, k);
        if (from < 0)
            result.at[k] = ir_like(l->b, x.at[0], 0);
        else
            result.at[k] = (unsigned)from < x.count ? x.at[from] : y.at[(unsigned)from - x.count];
    }
    return result;
}

/* extractvalue or insertvalue. */
static parts struct_member(lowering *l, LLVMValueRef value, bool inserts)
{
    parts whole = operand(l, value, 0), member = operand(l, value, 1);
    LLVMTypeRef type = mw_llvm.TypeOf(mw_llvm.GetOperand(value, 0));
    const shape scalars = mw_shape_of(l, type);
    uint64_t offset = 0;
    for (unsigned k = 0; k < mw_llvm.GetNumIndices(value); k++)
        type = mw_element_type(l, type, mw_llvm.GetIndices(value)[k], &offset);
    unsigned first = 0;
    while (first < scalars.count && scalars.offset[first] < offset)
        first++;
    member.count = mw_shape_of(l, type).count;
    if (l->b->failed)
        return member;
    if (inserts)
        memcpy(whole.at + first, member.at, member.count * sizeof *member.at);
    else
        memcpy(member.at, whole.at + first, member.count * sizeof *member.at);
    return inserts ? whole : member;
}

static parts refuse(lowering *l, LLVMValueRef value)
{
    char *text = mw_llvm.PrintValueToString(value);
    const char *start = text + strspn(text, " ");
    mw_ir_fail(l->b, "this operation is not supported: %.*s", (int)strcspn(start, ",\n"), start);
    mw_llvm.DisposeMessage(text);
    return one_part(0);
}

parts mw_lower_operation(lowering *l, LLVMValueRef value, LLVMOpcode opcode)
{
    for (size_t k = 0; k < MW_COUNT(translations); k++)
        if (translations[k].opcode == opcode)
            return each_component(l, value, translations[k].op, translations[k].detail, false);
    switch (opcode) {
    case LLVMICmp: return compare_integers(l, value);
    case LLVMFCmp: /* LLVM numbers its predicates by the same four bits */
        return each_component(l, value, OP_FCMP, mw_llvm.GetFCmpPredicate(value), false);
    case LLVMFRem: return each_component(l, value, OP_POWER, mw_function_named("fmod"), false);
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMPtrToInt:
    case LLVMIntToPtr: return resize(l, value);
    case LLVMBitCast: return reinterpret(l, value);
    case LLVMAddrSpaceCast:
    case LLVMFreeze: return operand(l, value, 0);
    case LLVMSelect: return choose(l, value);
    case LLVMExtractElement: return extract_component(l, value);
    case LLVMInsertElement: return insert_component(l, value);
    case LLVMShuffleVector: return mw_llvm.IsAInstruction(value) ? shuffle(l, value) : refuse(l, value);
    case LLVMExtractValue: return struct_member(l, value, false);
    case LLVMInsertValue: return struct_member(l, value, true);
    case LLVMGetElementPtr: return mw_lower_address(l, value);
    case LLVMAlloca: return mw_parts_of(l, value);
    case LLVMLoad: return mw_lower_load(l, value);
    case LLVMStore: mw_lower_store(l, value); return (parts){0};
    case LLVMCall: return mw_lower_call(l, value);
    default: return refuse(l, value);
    }
}
