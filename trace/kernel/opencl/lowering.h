/* What the parts of the lowering share. A vector or a struct becomes one value for each of its scalars. */
#ifndef MEMWALL_TRACE_KERNEL_OPENCL_LOWERING_H
#define MEMWALL_TRACE_KERNEL_OPENCL_LOWERING_H

#include "trace/kernel/ir/builder.h"
#include "trace/kernel/opencl/flow.h"
#include "trace/kernel/opencl/module.h"

enum { MAX_PARTS = 128 /* the bytes of a double16 */ };

typedef struct {
    unsigned count;
    ir_value at[MAX_PARTS];
} parts;

/* The scalars of a type. */
typedef struct {
    unsigned count;
    unsigned bits[MAX_PARTS], offset[MAX_PARTS];
} shape;

typedef struct {
    ir_builder *b;
    LLVMValueRef function;
    LLVMTargetDataRef layout;
    mw_id_map values; /* where each value is in `pool`: its count, then its parts */
    ir_value *pool;
    size_t pool_count, pool_capacity;
    mw_id_map regions;
    size_t region_capacity, relocation_capacity;
} lowering;

/* An access under construction. */
typedef struct {
    ir_value address;
    uint64_t offset;
    ir_target target;
    ir_value origin;
    unsigned alignment_bytes;
    bool is_volatile;
} location;

/* values.c */
shape mw_shape_of(lowering *l, LLVMTypeRef type);
unsigned mw_scalar_bits(lowering *l, LLVMTypeRef type); /* of a scalar, or of a vector's component */
LLVMValueRef mw_constant_element(LLVMValueRef aggregate, unsigned index);
unsigned mw_element_count(LLVMTypeRef type); /* 0 for a scalar */
LLVMTypeRef mw_element_type(lowering *l, LLVMTypeRef type, unsigned index, uint64_t *offset);
parts mw_parts_of(lowering *l, LLVMValueRef value);
void mw_define_value(lowering *l, LLVMValueRef value, const parts *result);

/* regions.c */
void mw_lower_parameters(lowering *l);
void mw_lower_variables(lowering *l);
ir_target mw_target_of(lowering *l, LLVMValueRef pointer);

/* instructions.c: any instruction or constant expression but a phi or a terminator. */
parts mw_lower_operation(lowering *l, LLVMValueRef value, LLVMOpcode opcode);

/* accesses.c */
parts mw_lower_address(lowering *l, LLVMValueRef element_pointer);
location mw_location_of(lowering *l, LLVMValueRef pointer, unsigned alignment_bytes);
void mw_add_index(lowering *l, location *where, ir_value index, uint64_t element_bytes);
ir_value mw_emit_load(lowering *l, const location *where, unsigned offset, unsigned bits);
void mw_emit_store(lowering *l, const location *where, unsigned offset, ir_value value);
ir_value mw_emit_atomic(lowering *l, const location *where, ir_op combine, ir_value operand,
                        ir_value expected);
parts mw_lower_load(lowering *l, LLVMValueRef load);
void mw_lower_store(lowering *l, LLVMValueRef store);
void mw_lower_block_move(lowering *l, LLVMValueRef call, bool is_fill);

/* calls.c */
parts mw_lower_call(lowering *l, LLVMValueRef instruction);

static inline parts one_part(ir_value value)
{
    return (parts){1, {value}};
}

static inline ir_value scalar_of(lowering *l, LLVMValueRef value)
{
    return mw_parts_of(l, value).at[0];
}

/* Takes the outcome of a call that reports to the builder's error, and says whether all is still well. */
static inline bool succeeded(lowering *l, bool ok)
{
    l->b->failed |= !ok;
    return !l->b->failed;
}

#endif
