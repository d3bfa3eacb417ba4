/* Moves, logic, shifts and bit fields. */
#include "trace/kernel/ptx/operations.h"

/* Packing and unpacking only name parts of registers. A cache policy changes no value, and is left as 0. */
void mw_ptx_move(lowering *l)
{
    ir_builder *b = l->b;
    const ptx_operand *to = mw_operand(l, 0);
    if (!mw_has_opcode(l->statement, "mov")) {
        output(l, 0);
        return;
    }
    const ptx_operand *from = mw_operand(l, 1), *list = to->kind == PTX_LIST ? to : from;
    const unsigned count = list->kind == PTX_LIST ? list->count : 1,
                   bits = count ? type_bits(l->types[0]) / count : 0;
    if (mw_vector_length(l) > 1 || bits * count != type_bits(l->types[0])) {
        mw_refuse(l, NULL);
        return;
    }
    b->is_free = true;
    ir_value value =
        list == from && count > 1 ? mw_read(l, mw_item(l, from, 0), bits_type(bits)) : input(l, 1);
    for (unsigned k = 1; list == from && k < count; k++)
        value = join_bits(b, value, mw_read(l, mw_item(l, from, k), bits_type(bits)));
    if (list != to)
        output(l, value);
    for (unsigned k = 0; list == to && k < count; k++)
        mw_write(l, mw_item(l, to, k), bit_field(b, value, k * bits, bits), false);
}

void mw_ptx_logic(lowering *l)
{
    ir_builder *b = l->b;
    const char initial = l->kind->name[0];
    const ir_value x = input(l, 1);
    if (initial == 'n')
        output(l, ir_with(b, OP_XOR, x, UINT64_MAX));
    else if (initial == 'c')
        output(l, ir_with(b, OP_EQ, x, 0));
    else
        output(l, ir_binary(b, initial == 'a' ? OP_AND : initial == 'o' ? OP_OR : OP_XOR, x, input(l, 2)));
}

/* The sum of the truth table's minterms. */
void mw_ptx_lop3(lowering *l)
{
    ir_builder *b = l->b;
    const ir_value inputs[] = {input(l, 3), input(l, 2), input(l, 1)};
    ir_value sum = ir_like(b, inputs[0], 0);
    if (mw_operand(l, 4)->kind != PTX_INTEGER)
        mw_refuse(l, NULL);
    for (unsigned row = 0; row < 8; row++) {
        if (!(mw_operand(l, 4)->value >> row & 1))
            continue;
        ir_value term = 0;
        for (unsigned k = 0; k < 3; k++) {
            const ir_value factor = row >> k & 1 ? inputs[k] : ir_with(b, OP_XOR, inputs[k], UINT64_MAX);
            term = k ? ir_binary(b, OP_AND, term, factor) : factor;
        }
        sum = ir_binary(b, OP_OR, term, sum);
    }
    output(l, sum);
}

/* PTX clamps the amount to the width, where the IR takes it modulo 64. */
static ir_value shift(ir_builder *b, ir_op op, ir_value x, ir_value amount)
{
    const unsigned bits = ir_bits(b, x);
    const ir_value limited = ir_resize(b, ir_with(b, OP_UMIN, amount, bits < 64 ? bits : 63), bits, false);
    const ir_value shifted = ir_binary(b, op, x, limited);
    if (bits < 64 || op == OP_ASHR)
        return shifted;
    const ir_value fits = ir_with(b, OP_ULT, amount, 64);
    return b->kernel->code[fits].constant ? shifted : ir_select(b, fits, shifted, 0);
}

void mw_ptx_shift(lowering *l)
{
    const ir_op op = l->kind->name[2] == 'l' ? OP_SHL : l->types[0].kind == PTX_SIGNED ? OP_ASHR : OP_LSHR;
    const ir_value x = input(l, 1);
    output(l, shift(l->b, op, x, input_bits(l, 2, 32)));
}

static ir_value clamp_or_wrap(lowering *l, unsigned operand)
{
    const ir_value amount = input_bits(l, operand, 32);
    return mw_has(l, "wrap") ? ir_with(l->b, OP_AND, amount, 31) : ir_with(l->b, OP_UMIN, amount, 32);
}

static ir_value register_pair(lowering *l)
{
    const ir_value low = input_bits(l, 1, 32);
    return join_bits(l->b, low, input_bits(l, 2, 32));
}

void mw_ptx_funnel(lowering *l)
{
    ir_builder *b = l->b;
    const bool is_left = mw_has(l, "l");
    const ir_value pair = register_pair(l), amount = ir_resize(b, clamp_or_wrap(l, 3), 64, false);
    output(l, bit_field(b, ir_binary(b, is_left ? OP_SHL : OP_LSHR, pair, amount), is_left ? 32 : 0, 32));
}

/* popc, clz and brev. */
void mw_ptx_count_bits(lowering *l)
{
    const char initial = l->kind->name[0];
    const ir_value x = input(l, 1);
    output(l, initial == 'b' ? mw_ir_compute(l->b, OP_REVERSE, ir_bits(l->b, x), 1, x, 0, 0)
                             : ir_unary(l->b, initial == 'p' ? OP_POPCOUNT : OP_CLZ, x));
}

void mw_ptx_bfind(lowering *l)
{
    ir_builder *b = l->b;
    ir_value x = input(l, 1);
    const unsigned top = ir_bits(b, x) - 1;
    if (l->types[0].kind == PTX_SIGNED)
        x = ir_binary(b, OP_XOR, x, ir_with(b, OP_ASHR, x, top));
    const ir_value zeros = ir_resize(b, ir_unary(b, OP_CLZ, x), 32, false);
    const ir_value found =
        mw_has(l, "shiftamt") ? zeros : ir_binary(b, OP_SUB, ir_constant(b, 32, top), zeros);
    const ir_value is_zero = ir_with(b, OP_EQ, x, 0);
    output(l, ir_select(b, is_zero, ir_constant(b, 32, UINT32_MAX), found));
}

static ir_value low_ones(ir_builder *b, unsigned bits, ir_value count)
{
    return ir_with(b, OP_SUB, shift(b, OP_SHL, ir_constant(b, bits, 1), count), 1);
}

/* The low `count` bits, with the highest of them repeated above if `is_signed`. */
static ir_value keep_low(ir_builder *b, ir_value x, ir_value count, bool is_signed)
{
    const ir_value mask = low_ones(b, ir_bits(b, x), count), field = ir_binary(b, OP_AND, x, mask);
    if (!is_signed)
        return field;
    const ir_value sign = ir_binary(b, OP_XOR, mask, ir_with(b, OP_LSHR, mask, 1));
    return ir_binary(b, OP_SUB, ir_binary(b, OP_XOR, field, sign), sign);
}

static ir_value input_byte(lowering *l, unsigned operand)
{
    return ir_with(l->b, OP_AND, input_bits(l, operand, 32), 0xff);
}

void mw_ptx_bfe(lowering *l)
{
    const bool is_signed = l->types[0].kind == PTX_SIGNED;
    const ir_value x = input(l, 1), shifted = shift(l->b, is_signed ? OP_ASHR : OP_LSHR, x, input_byte(l, 2));
    output(l, keep_low(l->b, shifted, input_byte(l, 3), is_signed));
}

void mw_ptx_bfi(lowering *l)
{
    ir_builder *b = l->b;
    const ir_value position = input_byte(l, 3), field = shift(b, OP_SHL, input(l, 1), position),
                   around = input(l, 2);
    const ir_value mask = shift(b, OP_SHL, low_ones(b, ir_bits(b, around), input_byte(l, 4)), position);
    output(l, ir_binary(b, OP_XOR, around, ir_binary(b, OP_AND, ir_binary(b, OP_XOR, around, field), mask)));
}

void mw_ptx_bmsk(lowering *l)
{
    const ir_value ones = low_ones(l->b, 32, clamp_or_wrap(l, 2));
    output(l, shift(l->b, OP_SHL, ones, clamp_or_wrap(l, 1)));
}

void mw_ptx_szext(lowering *l)
{
    const ir_value x = input(l, 1);
    output(l, keep_low(l->b, x, clamp_or_wrap(l, 2), l->types[0].kind == PTX_SIGNED));
}

/* Each nibble of the selector picks one of eight bytes, and its top bit asks for that byte's sign instead. */
void mw_ptx_prmt(lowering *l)
{
    ir_builder *b = l->b;
    const ir_value pair = register_pair(l), selector = input_bits(l, 3, 32);
    ir_value result = 0;
    for (unsigned k = 0; k < 4; k++) {
        const ir_value first =
            ir_with(b, OP_SHL, ir_resize(b, bit_field(b, selector, 4 * k, 3), 64, false), 3);
        ir_value byte = ir_resize(b, ir_binary(b, OP_LSHR, pair, first), 8, false);
        byte = ir_binary(b, OP_ASHR, byte,
                         ir_with(b, OP_MUL, ir_resize(b, bit_field(b, selector, 4 * k + 3, 1), 8, false), 7));
        result = k ? join_bits(b, result, byte) : byte;
    }
    output(l, result);
}
