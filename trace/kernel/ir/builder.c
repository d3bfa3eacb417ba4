#include "trace/kernel/ir/builder.h"

#include "base/alloc.h"
#include "trace/kernel/ir/evaluate.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void mw_ir_free(ir_kernel *kernel)
{
    if (!kernel)
        return;
    for (size_t k = 0; k < kernel->region_count; k++) {
        free(kernel->regions[k].name);
        free(kernel->regions[k].initial);
    }
    for (size_t k = 0; k < kernel->parameter_count; k++) {
        free(kernel->parameters[k].name);
        free(kernel->parameters[k].type_name);
        free(kernel->parameters[k].fields);
    }
    for (size_t k = 0; k < kernel->file_count; k++)
        free(kernel->files[k]);
    free(kernel->name);
    free(kernel->code);
    free(kernel->blocks);
    free(kernel->moves);
    free(kernel->regions);
    free(kernel->relocations);
    free(kernel->parameters);
    free(kernel->files);
    free(kernel);
}

void mw_ir_fail(ir_builder *b, const char *format, ...)
{
    if (b->failed)
        return;
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    b->failed = !mw_fail_at(b->error, b->kernel->files[b->place.file], b->place.line, "%s", cause);
}

ir_value mw_ir_append(ir_builder *b, ir_instruction instruction)
{
    ir_kernel *kernel = b->kernel;
    if (kernel->code_count == IR_MAX_INSTRUCTIONS)
        mw_ir_fail(b, "the kernel is too large to trace: over %d instructions", IR_MAX_INSTRUCTIONS);
    if (b->failed || !mw_grow(kernel->code, b->code_capacity, kernel->code_count, b->error)) {
        b->failed = true;
        return 0;
    }
    instruction.block = b->block;
    instruction.place = b->place;
    instruction.is_free |= b->is_free;
    kernel->code[kernel->code_count] = instruction;
    return (ir_value)kernel->code_count++;
}

void mw_ir_begin_kernel(ir_builder *b, const char *path)
{
    mw_ir_file(b, path, strlen(path));
    mw_ir_append(b, (ir_instruction){.how = {OP_CONSTANT, 64, 64, 0}, .is_fixed = true, .zero_bits = 64});
}

uint32_t mw_ir_file(ir_builder *b, const char *name, size_t length)
{
    ir_kernel *kernel = b->kernel;
    for (uint32_t k = 0; k < kernel->file_count; k++)
        if (strlen(kernel->files[k]) == length && memcmp(kernel->files[k], name, length) == 0)
            return k;
    char *copy = mw_format(b->error, "%.*s", (int)length, name);
    if (!copy || !mw_grow(kernel->files, b->file_capacity, kernel->file_count, b->error)) {
        free(copy);
        b->failed = true;
        return 0;
    }
    kernel->files[kernel->file_count] = copy;
    return (uint32_t)kernel->file_count++;
}

void mw_ir_begin_block(ir_builder *b)
{
    ir_kernel *kernel = b->kernel;
    b->failed = b->failed || !mw_grow(kernel->blocks, b->block_capacity, kernel->block_count, b->error);
    if (b->failed)
        return;
    b->block = (uint32_t)kernel->block_count++;
    kernel->blocks[b->block].first = (ir_value)kernel->code_count;
}

void mw_ir_end_block(ir_builder *b, ir_exit exit, ir_value condition)
{
    const ir_value end = mw_ir_append(b, (ir_instruction){.how = {OP_END, 1, 1, 0}, .in = {condition}});
    if (b->failed)
        return;
    ir_block *block = &b->kernel->blocks[b->block];
    block->end = end;
    block->exit = exit;
    block->edges[0].block = b->block + 1;
}

void mw_ir_add_move(ir_builder *b, ir_value phi, ir_value value)
{
    ir_kernel *kernel = b->kernel;
    b->failed = b->failed || !mw_grow(kernel->moves, b->move_capacity, kernel->move_count, b->error);
    if (!b->failed)
        kernel->moves[kernel->move_count++] = (ir_move){phi, value};
}

void mw_ir_split_block(ir_builder *b, ir_exit exit)
{
    mw_ir_end_block(b, exit, 0);
    mw_ir_begin_block(b);
}

static bool is_same(const ir_instruction *x, const ir_instruction *y)
{
    return x->how.op == y->how.op && x->how.bits == y->how.bits && x->how.detail == y->how.detail &&
           x->constant == y->constant && memcmp(x->in, y->in, sizeof x->in) == 0;
}

static ir_value reuse_or_append(ir_builder *b, ir_instruction wanted)
{
    const uint64_t keys[] = {wanted.how.op, wanted.how.bits, wanted.how.detail, wanted.constant,
                             wanted.in[0],  wanted.in[1],    wanted.in[2]};
    uint64_t hash = 0;
    for (size_t k = 0; k < MW_COUNT(keys); k++)
        hash = (hash ^ hash >> 29 ^ keys[k]) * UINT64_C(0x9e3779b97f4a7c15);
    ir_value *slot = &b->recent[(hash >> 40) % IR_RECENT_COUNT];
    const ir_instruction *known = &b->kernel->code[*slot];
    if (!is_same(known, &wanted) || (known->how.op > OP_LAUNCH && known->block != b->block))
        *slot = mw_ir_append(b, wanted);
    return *slot;
}

ir_value mw_ir_leaf(ir_builder *b, ir_op op, unsigned bits, uint32_t detail, uint64_t constant)
{
    ir_instruction leaf = {.how = {(uint8_t)op, (uint8_t)bits, (uint8_t)bits, detail},
                           .constant = constant,
                           .is_fixed = op <= OP_LAUNCH};
    if (op == OP_CONSTANT)
        leaf.zero_bits = (uint8_t)(constant ? __builtin_ctzll(constant) : 64);
    if (op == OP_REGION)
        leaf.zero_bits = (uint8_t)__builtin_ctz(b->kernel->regions[detail].alignment_bytes);
    return reuse_or_append(b, leaf);
}

ir_value mw_ir_across_lanes(ir_builder *b, ir_op op, uint32_t detail, ir_value x, ir_value y)
{
    const uint8_t bits = b->failed ? 0 : b->kernel->code[x].how.bits;
    return reuse_or_append(
        b, (ir_instruction){.how = {(uint8_t)op, op == OP_MATCH ? 32 : bits, bits, detail}, .in = {x, y}});
}

static unsigned smaller(unsigned x, unsigned y)
{
    return x < y ? x : y;
}

static unsigned known_zero_bits(ir_op op, const ir_instruction *x, const ir_instruction *y,
                                const ir_instruction *z)
{
    switch (op) {
    case OP_ZEXT:
    case OP_TRUNC:
    case OP_SEXT: return x->zero_bits;
    case OP_ADD:
    case OP_SUB:
    case OP_OR:
    case OP_XOR:
    case OP_SELECT: return smaller(x->zero_bits, y->zero_bits);
    case OP_AND: return x->zero_bits > y->zero_bits ? x->zero_bits : y->zero_bits;
    case OP_MUL: return x->zero_bits + y->zero_bits;
    case OP_INDEX: return smaller(x->zero_bits + y->zero_bits, z->zero_bits);
    case OP_SHL: return x->zero_bits + (y->how.op == OP_CONSTANT ? (unsigned)(y->constant & 63) : 0);
    default: return 0;
    }
}

/* Whether `value` is `op` of something and a constant. */
static bool matches(const ir_builder *b, ir_value value, ir_op op, ir_value *operand, uint64_t *constant)
{
    const ir_instruction *code = b->kernel->code;
    *operand = code[value].in[0];
    *constant = code[code[value].in[1]].constant;
    return code[value].how.op == op && code[code[value].in[1]].how.op == OP_CONSTANT;
}

/* LLVM writes 32-bit arithmetic on a size_t as 64-bit arithmetic in the high half. This is that half, or 0.
 */
static ir_value high_half(ir_builder *b, ir_value value)
{
    ir_value x;
    uint64_t constant, addend = 0;
    if (matches(b, value, OP_ADD, &x, &constant) && (uint32_t)constant == 0) {
        addend = constant >> 32;
        value = x;
    }
    if (matches(b, value, OP_SHL, &x, &constant) && constant >= 32)
        return ir_with(b, OP_ADD, ir_with(b, OP_SHL, ir_resize(b, x, 32, false), constant - 32), addend);
    if (matches(b, value, OP_MUL, &x, &constant) && (uint32_t)constant == 0)
        return ir_with(b, OP_ADD, ir_with(b, OP_MUL, ir_resize(b, x, 32, false), constant >> 32), addend);
    return 0;
}

/* A simpler way to `op` of x and a constant, or 0. */
static ir_value simplify(ir_builder *b, ir_op op, ir_value x, uint64_t constant)
{
    const unsigned bits = ir_bits(b, x), zero_bits = b->kernel->code[x].zero_bits;
    if (constant == 0 &&
        (op == OP_ADD || op == OP_OR || op == OP_XOR || op == OP_SHL || op == OP_LSHR || op == OP_ASHR))
        return x;
    if (op == OP_OR && zero_bits < bits && constant >> zero_bits == 0)
        return mw_ir_compute(b, OP_ADD, bits, 1, x, ir_like(b, x, constant), 0);
    if (op == OP_AND && bits == 64 && constant == UINT32_MAX)
        return ir_resize(b, ir_resize(b, x, 32, false), 64, false);
    if (op == OP_ASHR && bits == 64 && constant > 0 && constant <= 32) {
        const ir_value half = high_half(b, x);
        return half ? ir_with(b, OP_SHL, ir_resize(b, half, 64, true), 32 - constant) : 0;
    }
    return 0;
}

ir_value mw_ir_compute(ir_builder *b, ir_op op, unsigned bits, uint32_t detail, ir_value x, ir_value y,
                       ir_value z)
{
    if (b->failed)
        return 0;
    const ir_instruction first = b->kernel->code[x], second = b->kernel->code[y], third = b->kernel->code[z];
    const ir_operation how = {(uint8_t)op, (uint8_t)bits, first.how.bits, detail};
    if (second.how.op == OP_CONSTANT && !ir_is_division(op)) {
        if (first.how.op == OP_CONSTANT && third.how.op == OP_CONSTANT)
            return ir_constant(b, bits, mw_ir_evaluate(how, first.constant, second.constant, third.constant));
        const ir_value simpler = simplify(b, op, x, second.constant);
        if (simpler)
            return simpler;
    }
    if (op == OP_TRUNC && (first.how.op == OP_ZEXT || first.how.op == OP_SEXT) && first.how.from_bits == bits)
        return first.in[0];
    const ir_instruction instruction = {
        .how = how,
        .in = {x, y, z},
        .is_fixed = first.is_fixed && second.is_fixed && third.is_fixed && !ir_is_division(op),
        .zero_bits = (uint8_t)smaller(known_zero_bits(op, &first, &second, &third), bits)};
    return reuse_or_append(b, instruction);
}

/* A signed sum is taken not to overflow, as C lets a compiler assume. LLVM 14's C API cannot say whether the
 * source's sum was signed, so this keeps to small constants: an overflow would then need an index next to
 * 2^31. An unsigned sum may wrap, unless it cannot carry. */
static bool moves_out_of_extension(const ir_instruction *extension, const ir_instruction *sum, int64_t addend)
{
    const int64_t small = 1 << 20;
    if (sum->how.detail == 1 && addend >= 0)
        return true;
    return extension->how.op == OP_SEXT && sum->how.bits == 32 && addend > -small && addend < small;
}

ir_value mw_ir_split_offset(ir_builder *b, ir_value value, uint64_t *offset)
{
    for (;;) {
        const ir_instruction outer = b->kernel->code[value];
        ir_value x;
        uint64_t constant;
        if (outer.how.op == OP_CONSTANT) {
            *offset += outer.constant;
            return 0;
        }
        if (matches(b, value, OP_ADD, &x, &constant)) {
            *offset += constant;
            value = x;
            continue;
        }
        if ((outer.how.op != OP_SEXT && outer.how.op != OP_ZEXT) ||
            !matches(b, outer.in[0], OP_ADD, &x, &constant))
            return value;
        const int64_t addend = ir_signed(constant, outer.how.from_bits);
        if (!moves_out_of_extension(&outer, &b->kernel->code[outer.in[0]], addend))
            return value;
        *offset += (uint64_t)addend;
        value = ir_resize(b, x, 64, outer.how.op == OP_SEXT);
    }
}
