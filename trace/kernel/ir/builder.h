/* Appends instructions to a kernel, folding constants and reusing a block's repeated expressions. After a
 * failure every call returns value 0, so callers check `failed` once in a while and not at each step. */
#ifndef MEMWALL_TRACE_KERNEL_IR_BUILDER_H
#define MEMWALL_TRACE_KERNEL_IR_BUILDER_H

#include "trace/kernel/ir/ir.h"

enum { IR_MAX_INSTRUCTIONS = 200000, IR_RECENT_COUNT = 4096 };

typedef struct {
    ir_kernel *kernel;
    size_t code_capacity, block_capacity, move_capacity, file_capacity;
    uint32_t block; /* these three go on each new instruction */
    ir_place place;
    bool is_free;
    ir_value recent[IR_RECENT_COUNT]; /* by hash */
    bool failed;
    mw_error *error;
} ir_builder;

/* Fails at the current place, unless it has failed already. */
void mw_ir_fail(ir_builder *b, const char *format, ...) MW_PRINTF(2, 3);

/* Gives an empty kernel its own file and its value 0. */
void mw_ir_begin_kernel(ir_builder *b, const char *path);

/* Its index in the kernel's files, to which it is added if it is new. */
uint32_t mw_ir_file(ir_builder *b, const char *name, size_t length);

/* A block's first edge starts out leading to the next block. */
void mw_ir_begin_block(ir_builder *b);
void mw_ir_end_block(ir_builder *b, ir_exit exit, ir_value condition);
void mw_ir_add_move(ir_builder *b, ir_value phi, ir_value value);

/* Ends the current block with a jump or a barrier, and carries on in a new one. */
void mw_ir_split_block(ir_builder *b, ir_exit exit);

/* Appends the instruction as it is. */
ir_value mw_ir_append(ir_builder *b, ir_instruction instruction);

/* An operation without operands or effects. */
ir_value mw_ir_leaf(ir_builder *b, ir_op op, unsigned bits, uint32_t detail, uint64_t constant);

/* An operation from OP_SHUFFLE to OP_MATCH. */
ir_value mw_ir_across_lanes(ir_builder *b, ir_op op, uint32_t detail, ir_value x, ir_value y);

/* An operation from OP_ZEXT to OP_SREM. */
ir_value mw_ir_compute(ir_builder *b, ir_op op, unsigned bits, uint32_t detail, ir_value x, ir_value y,
                       ir_value z);

/* Splits a 64-bit value into the part that it returns and a constant that it adds to *offset. Devices add
 * such an offset for free, and accesses that differ only in it can merge. */
ir_value mw_ir_split_offset(ir_builder *b, ir_value value, uint64_t *offset);

static inline unsigned ir_bits(const ir_builder *b, ir_value value)
{
    return b->kernel->code[value].how.bits;
}

static inline ir_value ir_constant(ir_builder *b, unsigned bits, uint64_t value)
{
    return mw_ir_leaf(b, OP_CONSTANT, bits, 0, value & ir_mask(bits));
}

/* A constant as wide as `model`. */
static inline ir_value ir_like(ir_builder *b, ir_value model, uint64_t value)
{
    return ir_constant(b, ir_bits(b, model), value);
}

static inline ir_value ir_unary(ir_builder *b, ir_op op, ir_value x)
{
    return mw_ir_compute(b, op, ir_bits(b, x), 0, x, 0, 0);
}

static inline ir_value ir_binary(ir_builder *b, ir_op op, ir_value x, ir_value y)
{
    return mw_ir_compute(b, op, ir_is_comparison(op) ? 1 : ir_bits(b, x), 0, x, y, 0);
}

static inline ir_value ir_with(ir_builder *b, ir_op op, ir_value x, uint64_t constant)
{
    return ir_binary(b, op, x, ir_like(b, x, constant));
}

static inline ir_value ir_select(ir_builder *b, ir_value condition, ir_value if_true, ir_value if_false)
{
    return mw_ir_compute(b, OP_SELECT, ir_bits(b, if_true), 0, if_true, if_false, condition);
}

static inline ir_value ir_compare_reals(ir_builder *b, unsigned outcomes, ir_value x, ir_value y)
{
    return mw_ir_compute(b, OP_FCMP, 1, outcomes, x, y, 0);
}

static inline ir_value ir_resize(ir_builder *b, ir_value x, unsigned bits, bool is_signed)
{
    if (bits == ir_bits(b, x))
        return x;
    const ir_op widen = is_signed ? OP_SEXT : OP_ZEXT;
    return mw_ir_compute(b, bits < ir_bits(b, x) ? OP_TRUNC : widen, bits, 0, x, 0, 0);
}

#endif
