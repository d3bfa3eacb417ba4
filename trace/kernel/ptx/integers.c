/* Integer arithmetic. */
#include "trace/kernel/ptx/operations.h"

static bool is_signed(const lowering *l)
{
    return l->types[0].kind == PTX_SIGNED;
}

/* x + y or x - y, with the carry flag coming in if `carries`, and going out under .cc. */
static ir_value add_with_carry(lowering *l, ir_op op, ir_value x, ir_value y, bool carries)
{
    ir_builder *b = l->b;
    const ir_value plain = ir_binary(b, op, x, y);
    if (!carries && !mw_has(l, "cc"))
        return plain;
    const ir_value carry = carries ? mw_register_value(l, CARRY_REGISTER) : ir_constant(b, 1, 0);
    const ir_value result = ir_binary(b, op, plain, ir_resize(b, carry, ir_bits(b, x), false));
    if (mw_has(l, "cc")) {
        const ir_value first = op == OP_ADD ? ir_binary(b, OP_ULT, plain, x) : ir_binary(b, OP_ULT, x, y),
                       second = op == OP_ADD ? ir_binary(b, OP_ULT, result, plain)
                                             : ir_binary(b, OP_ULT, plain, result);
        mw_set_register(l, CARRY_REGISTER, ir_binary(b, OP_OR, first, second));
    }
    return result;
}

static ir_value saturate(ir_builder *b, ir_value wide)
{
    const ir_value floored = ir_with(b, OP_SMAX, wide, (uint64_t)INT32_MIN);
    return ir_resize(b, ir_with(b, OP_SMIN, floored, INT32_MAX), 32, false);
}

/* On each half, for a packed type. */
static ir_value combine(lowering *l, ir_op op, ir_value x, ir_value y)
{
    ir_builder *b = l->b;
    const unsigned bits = l->types[0].bits;
    if (l->types[0].count == 1)
        return ir_binary(b, op, x, y);
    const ir_value low = ir_binary(b, op, bit_field(b, x, 0, bits), bit_field(b, y, 0, bits));
    return join_bits(b, low, ir_binary(b, op, bit_field(b, x, bits, bits), bit_field(b, y, bits, bits)));
}

void mw_ptx_add(lowering *l)
{
    ir_builder *b = l->b;
    const ir_op op = l->kind->name[0] == 'a' ? OP_ADD : OP_SUB;
    const ir_value x = input(l, 1), y = input(l, 2);
    if (mw_has(l, "sat"))
        output(l, saturate(b, ir_binary(b, op, ir_resize(b, x, 64, true), ir_resize(b, y, 64, true))));
    else
        output(l, l->types[0].count > 1 ? combine(l, op, x, y)
                                        : add_with_carry(l, op, x, y, l->kind->name[3] == 'c'));
}

static ir_value wide_product(lowering *l, ir_value x, ir_value y, unsigned bits)
{
    const ir_value wide = ir_resize(l->b, x, bits, is_signed(l));
    return ir_binary(l->b, OP_MUL, wide, ir_resize(l->b, y, bits, is_signed(l)));
}

/* mul, mad and madc, and their 24-bit forms. */
void mw_ptx_multiply(lowering *l)
{
    ir_builder *b = l->b;
    const char *name = l->kind->name;
    const unsigned bits = l->types[0].bits;
    const ir_value x = input(l, 1), y = input(l, 2);
    ir_value product;
    if (mw_has(l, "sat") || l->types[0].count > 1 || (mw_has(l, "wide") && bits > 32)) {
        mw_refuse(l, NULL);
        return;
    }
    if (name[3] == '2')
        product = bit_field(b, wide_product(l, bit_field(b, x, 0, 24), bit_field(b, y, 0, 24), 64),
                            mw_has(l, "hi") ? 16 : 0, 32);
    else if (mw_has(l, "wide"))
        product = wide_product(l, x, y, 2 * bits);
    else
        product = ir_binary(b, !mw_has(l, "hi") ? OP_MUL : is_signed(l) ? OP_SMULHI : OP_UMULHI, x, y);
    if (name[1] == 'a')
        product = add_with_carry(l, OP_ADD, product, input_bits(l, 3, ir_bits(b, product)), name[3] == 'c');
    output(l, product);
}

void mw_ptx_divide(lowering *l)
{
    static const ir_op ops[2][2] = {{OP_UDIV, OP_SDIV}, {OP_UREM, OP_SREM}};
    const ir_value x = input(l, 1);
    output(l, ir_binary(l->b, ops[l->kind->name[0] == 'r'][is_signed(l)], x, input(l, 2)));
}

void mw_ptx_extreme(lowering *l)
{
    static const ir_op ops[2][2] = {{OP_UMIN, OP_SMIN}, {OP_UMAX, OP_SMAX}};
    const ir_value x = input(l, 1),
                   chosen = combine(l, ops[l->kind->name[1] == 'a'][is_signed(l)], x, input(l, 2));
    output(l, mw_has(l, "relu") ? combine(l, OP_SMAX, chosen, ir_like(l->b, x, 0)) : chosen);
}

/* neg and abs. */
void mw_ptx_negate(lowering *l)
{
    ir_builder *b = l->b;
    const ir_value x = input(l, 1), negated = ir_binary(b, OP_SUB, ir_like(b, x, 0), x);
    output(l, l->kind->name[0] == 'n' ? negated : ir_binary(b, OP_SMAX, x, negated));
}

void mw_ptx_sad(lowering *l)
{
    ir_builder *b = l->b;
    const ir_value x = input(l, 1), y = input(l, 2),
                   high = ir_binary(b, is_signed(l) ? OP_SMAX : OP_UMAX, x, y);
    const ir_value gap = ir_binary(b, OP_SUB, high, ir_binary(b, is_signed(l) ? OP_SMIN : OP_UMIN, x, y));
    output(l, ir_binary(b, OP_ADD, gap, input(l, 3)));
}

/* dp4a and dp2a. */
void mw_ptx_dot(lowering *l)
{
    ir_builder *b = l->b;
    const unsigned count = l->kind->name[2] == '4' ? 4 : 2, bits = 32 / count,
                   first = mw_has(l, "hi") ? 16 : 0;
    const ir_value x = input_bits(l, 1, 32), y = input_bits(l, 2, 32);
    ir_value sum = input_bits(l, 3, 32);
    for (unsigned k = 0; k < count; k++) {
        const ir_value left = ir_resize(b, bit_field(b, x, k * bits, bits), 32, is_signed(l)),
                       right = ir_resize(b, bit_field(b, y, first + 8 * k, 8), 32,
                                         l->types[1].kind == PTX_SIGNED);
        sum = ir_binary(b, OP_ADD, sum, ir_binary(b, OP_MUL, left, right));
    }
    output(l, sum);
}
