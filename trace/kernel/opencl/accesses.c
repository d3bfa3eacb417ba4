/* Addresses, loads and stores. Every access is lowered to scalars; the device's rules join them up again. */
#include "trace/kernel/opencl/lowering.h"

static void add_index(lowering *l, location *where, ir_value index, uint64_t element_bytes, bool is_narrow)
{
    uint64_t elements = 0;
    index = mw_ir_split_offset(l->b, ir_resize(l->b, index, 64, true), &elements);
    where->offset += elements * element_bytes;
    if (index)
        where->address = mw_ir_compute(l->b, OP_INDEX, 64, is_narrow, index,
                                       ir_constant(l->b, 64, element_bytes), where->address);
}

parts mw_lower_address(lowering *l, LLVMValueRef element_pointer)
{
    if (mw_llvm.GetTypeKind(mw_llvm.TypeOf(element_pointer)) != LLVMPointerTypeKind) {
        mw_ir_fail(l->b, "vectors of pointers are not supported");
        return one_part(0);
    }
    const unsigned space = mw_llvm.GetPointerAddressSpace(mw_llvm.TypeOf(element_pointer));
    location where = {0};
    where.address =
        mw_ir_split_offset(l->b, scalar_of(l, mw_llvm.GetOperand(element_pointer, 0)), &where.offset);
    LLVMTypeRef type = mw_llvm.GetGEPSourceElementType(element_pointer);
    for (int k = 1; k < mw_llvm.GetNumOperands(element_pointer); k++) {
        LLVMValueRef index = mw_llvm.GetOperand(element_pointer, (unsigned)k);
        if (k > 1 && mw_llvm.GetTypeKind(type) == LLVMStructTypeKind) {
            type = mw_element_type(l, type, (unsigned)mw_llvm.ConstIntGetZExtValue(index), &where.offset);
            continue;
        }
        if (k > 1)
            type = mw_llvm.GetElementType(type);
        add_index(l, &where, scalar_of(l, index), mw_llvm.ABISizeOfType(l->layout, type),
                  space == SPIR_LOCAL || space == SPIR_PRIVATE);
    }
    return one_part(ir_with(l->b, OP_ADD, where.address, where.offset));
}

location mw_location_of(lowering *l, LLVMValueRef pointer, unsigned alignment_bytes)
{
    location where = {.target = mw_target_of(l, pointer),
                      .alignment_bytes = alignment_bytes ? alignment_bytes : 1};
    where.address = mw_ir_split_offset(l->b, scalar_of(l, pointer), &where.offset);
    where.origin = (ir_value)l->b->kernel->code_count;
    return where;
}

void mw_add_index(lowering *l, location *where, ir_value index, uint64_t element_bytes)
{
    add_index(l, where, index, element_bytes,
              !(where->target.spaces & (1U << MW_GLOBAL | 1U << MW_CONSTANT)));
}

static unsigned alignment_after(unsigned alignment_bytes, uint64_t offset)
{
    return 1U << __builtin_ctzll(alignment_bytes | offset);
}

static ir_instruction access_at(lowering *l, ir_op op, const location *where, unsigned offset, unsigned bits)
{
    const unsigned zero_bits = l->b->kernel->code[where->address].zero_bits;
    const unsigned declared = alignment_after(where->alignment_bytes, offset);
    const unsigned proven = alignment_after(1U << (zero_bits < 8 ? zero_bits : 8), where->offset + offset);
    return (ir_instruction){.how = {(uint8_t)op, (uint8_t)bits, (uint8_t)bits, 0},
                            .in = {where->address},
                            .constant = where->offset + offset,
                            .target = where->target,
                            .origin = where->origin,
                            .alignment_bytes = declared > proven ? declared : proven,
                            .is_volatile = where->is_volatile};
}

ir_value mw_emit_load(lowering *l, const location *where, unsigned offset, unsigned bits)
{
    const ir_value whole = mw_ir_append(l->b, access_at(l, OP_LOAD, where, offset, (bits + 7) / 8 * 8));
    return ir_resize(l->b, whole, bits, false);
}

void mw_emit_store(lowering *l, const location *where, unsigned offset, ir_value value)
{
    ir_instruction store = access_at(l, OP_STORE, where, offset, ir_bits(l->b, value));
    store.in[1] = value;
    mw_ir_append(l->b, store);
}

ir_value mw_emit_atomic(lowering *l, const location *where, ir_op combine, ir_value operand,
                        ir_value expected)
{
    ir_instruction atomic = access_at(l, OP_ATOMIC, where, 0, ir_bits(l->b, operand));
    atomic.how.detail = combine;
    atomic.in[1] = operand;
    atomic.in[2] = expected;
    return mw_ir_append(l->b, atomic);
}

parts mw_lower_load(lowering *l, LLVMValueRef load)
{
    const shape scalars = mw_shape_of(l, mw_llvm.TypeOf(load));
    location where = mw_location_of(l, mw_llvm.GetOperand(load, 0), mw_llvm.GetAlignment(load));
    where.is_volatile = mw_llvm.GetVolatile(load);
    parts result = {.count = scalars.count};
    for (unsigned k = 0; k < scalars.count; k++)
        result.at[k] = mw_emit_load(l, &where, scalars.offset[k], scalars.bits[k]);
    return result;
}

void mw_lower_store(lowering *l, LLVMValueRef store)
{
    const shape scalars = mw_shape_of(l, mw_llvm.TypeOf(mw_llvm.GetOperand(store, 0)));
    const parts value = mw_parts_of(l, mw_llvm.GetOperand(store, 0));
    location where = mw_location_of(l, mw_llvm.GetOperand(store, 1), mw_llvm.GetAlignment(store));
    where.is_volatile = mw_llvm.GetVolatile(store);
    for (unsigned k = 0; k < scalars.count; k++)
        mw_emit_store(l, &where, scalars.offset[k], value.at[k]);
}

static location locate_argument(lowering *l, LLVMValueRef call, unsigned index)
{
    LLVMAttributeRef alignment =
        mw_llvm.GetCallSiteEnumAttribute(call, index + 1, mw_llvm.GetEnumAttributeKindForName("align", 5));
    return mw_location_of(l, mw_llvm.GetOperand(call, index),
                          alignment ? (unsigned)mw_llvm.GetEnumAttributeValue(alignment) : 1);
}

/* A struct copy or an array's initialiser: memcpy, memmove or memset. */
void mw_lower_block_move(lowering *l, LLVMValueRef call, bool is_fill)
{
    enum { BATCH_UNITS = 64 /* loaded before any is stored */ };
    LLVMValueRef length = mw_llvm.GetOperand(call, 2);
    if (!mw_llvm.IsAConstantInt(length)) {
        mw_ir_fail(l->b, "%s of a varying length is not supported", is_fill ? "memset" : "memcpy");
        return;
    }
    const uint64_t bytes = mw_llvm.ConstIntGetZExtValue(length);
    const location to = locate_argument(l, call, 0), from = is_fill ? to : locate_argument(l, call, 1);
    const unsigned unit = alignment_after(4 | to.alignment_bytes | from.alignment_bytes, bytes);
    ir_value fill = 0, batch[BATCH_UNITS];
    if (is_fill)
        fill =
            ir_with(l->b, OP_MUL, ir_resize(l->b, scalar_of(l, mw_llvm.GetOperand(call, 1)), 8 * unit, false),
                    0x01010101);
    for (unsigned done = 0; done < bytes && !l->b->failed;) {
        unsigned count = 0;
        for (; count < BATCH_UNITS && done + count * unit < bytes; count++)
            batch[count] = is_fill ? fill : mw_emit_load(l, &from, done + count * unit, 8 * unit);
        for (unsigned k = 0; k < count; k++, done += unit)
            mw_emit_store(l, &to, done, batch[k]);
    }
}
