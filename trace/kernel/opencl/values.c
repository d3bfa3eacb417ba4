/* LLVM's types and constants, as scalars. */
#include "base/alloc.h"
#include "trace/kernel/ir/evaluate.h"
#include "trace/kernel/opencl/lowering.h"

#include <string.h>

static void refuse_type(lowering *l, LLVMTypeRef type)
{
    char *name = mw_llvm.PrintTypeToString(type);
    mw_ir_fail(l->b, "values of type %s are not supported", name);
    mw_llvm.DisposeMessage(name);
}

unsigned mw_scalar_bits(lowering *l, LLVMTypeRef type)
{
    switch (mw_llvm.GetTypeKind(type)) {
    case LLVMVectorTypeKind: return mw_scalar_bits(l, mw_llvm.GetElementType(type));
    case LLVMHalfTypeKind: return 16;
    case LLVMFloatTypeKind: return 32;
    case LLVMDoubleTypeKind:
    case LLVMPointerTypeKind: return 64;
    case LLVMIntegerTypeKind:
        if (mw_llvm.GetIntTypeWidth(type) <= 64)
            return mw_llvm.GetIntTypeWidth(type);
        break;
#if LLVM_VERSION_MAJOR >= 17
    case LLVMTargetExtTypeKind: return 64; /* an event; whatever uses an image or a pipe is refused by name */
#endif
    default: break;
    }
    refuse_type(l, type);
    return 64;
}

unsigned mw_element_count(LLVMTypeRef type)
{
    switch (mw_llvm.GetTypeKind(type)) {
    case LLVMVectorTypeKind: return mw_llvm.GetVectorSize(type);
    case LLVMArrayTypeKind: return mw_llvm.GetArrayLength(type);
    case LLVMStructTypeKind: return mw_llvm.CountStructElementTypes(type);
    default: return 0;
    }
}

/* Adds the element's place to *offset. */
LLVMTypeRef mw_element_type(lowering *l, LLVMTypeRef type, unsigned index, uint64_t *offset)
{
    if (mw_llvm.GetTypeKind(type) == LLVMStructTypeKind) {
        *offset += mw_llvm.OffsetOfElement(l->layout, type, index);
        return mw_llvm.StructGetTypeAtIndex(type, index);
    }
    *offset += index * mw_llvm.ABISizeOfType(l->layout, mw_llvm.GetElementType(type));
    return mw_llvm.GetElementType(type);
}

static void add_scalars(lowering *l, LLVMTypeRef type, uint64_t offset, shape *scalars)
{
    const unsigned count = mw_element_count(type);
    for (unsigned k = 0; k < count && !l->b->failed; k++) {
        uint64_t element_offset = offset;
        LLVMTypeRef element = mw_element_type(l, type, k, &element_offset);
        add_scalars(l, element, element_offset, scalars);
    }
    if (count > 0 || mw_llvm.GetTypeKind(type) == LLVMVoidTypeKind)
        return;
    if (scalars->count == MAX_PARTS) {
        mw_ir_fail(l->b, "a value of more than %d scalars is not supported", MAX_PARTS);
        return;
    }
    scalars->bits[scalars->count] = mw_scalar_bits(l, type);
    scalars->offset[scalars->count++] = (unsigned)offset;
}

shape mw_shape_of(lowering *l, LLVMTypeRef type)
{
    shape scalars = {0};
    add_scalars(l, type, 0, &scalars);
    return scalars;
}

LLVMValueRef mw_constant_element(LLVMValueRef aggregate, unsigned index)
{
#if LLVM_VERSION_MAJOR >= 15
    return mw_llvm.GetAggregateElement(aggregate, index);
#else
    return mw_llvm.IsAConstantDataSequential(aggregate) ? mw_llvm.GetElementAsConstant(aggregate, index)
                                                        : mw_llvm.GetOperand(aggregate, index);
#endif
}

static parts lower_constant(lowering *l, LLVMValueRef value)
{
    const shape scalars = mw_shape_of(l, mw_llvm.TypeOf(value));
    parts result = {0};
    LLVMBool is_inexact;
    if (l->b->failed)
        return result;
    if (mw_llvm.IsAConstantExpr(value))
        return mw_lower_operation(l, value, mw_llvm.GetConstOpcode(value));
    if (mw_llvm.IsUndef(value) || mw_llvm.IsNull(value)) {
        for (; result.count < scalars.count; result.count++)
            result.at[result.count] = ir_constant(l->b, scalars.bits[result.count], 0);
    } else if (mw_element_count(mw_llvm.TypeOf(value)) > 0) {
        for (unsigned k = 0; k < mw_element_count(mw_llvm.TypeOf(value)); k++) {
            const parts element = mw_parts_of(l, mw_constant_element(value, k));
            memcpy(result.at + result.count, element.at, element.count * sizeof *element.at);
            result.count += element.count;
        }
    } else if (mw_llvm.IsAConstantInt(value)) {
        result = one_part(ir_constant(l->b, scalars.bits[0], mw_llvm.ConstIntGetZExtValue(value)));
    } else if (mw_llvm.IsAConstantFP(value)) {
        const double real = mw_llvm.ConstRealGetDouble(value, &is_inexact);
        result = one_part(ir_constant(l->b, scalars.bits[0], mw_real_pattern(real, scalars.bits[0])));
    } else {
        mw_ir_fail(l->b, "taking the address of %s is not supported", mw_value_name(value));
    }
    return result;
}

parts mw_parts_of(lowering *l, LLVMValueRef value)
{
    const uint32_t at = mw_number_of(&l->values, value);
    if (at == IR_NONE)
        return lower_constant(l, value);
    parts known = {.count = l->pool[at]};
    memcpy(known.at, &l->pool[at + 1], known.count * sizeof *known.at);
    return known;
}

void mw_define_value(lowering *l, LLVMValueRef value, const parts *result)
{
    const size_t at = l->pool_count, end = at + 1 + result->count;
    if (l->b->failed ||
        !succeeded(l, mw_reserve(&l->pool, &l->pool_capacity, end, sizeof *l->pool, l->b->error) &&
                          mw_number_put(&l->values, value, (uint32_t)at, l->b->error)))
        return;
    l->pool[at] = result->count;
    memcpy(&l->pool[at + 1], result->at, result->count * sizeof *result->at);
    l->pool_count = end;
}
