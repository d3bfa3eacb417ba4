/* Operations on values of the form base + lane * stride, at a cost that does not grow with the warp. They
 * are inlined where the operation is known, which leaves little of each. */
#ifndef MEMWALL_TRACE_KERNEL_INTERPRETER_AFFINE_H
#define MEMWALL_TRACE_KERNEL_INTERPRETER_AFFINE_H

#include "trace/kernel/interpreter/interpreter.h"
#include "trace/kernel/ir/evaluate.h"

/* Each of these gets a copy of the code that is cut down to it, so that a step takes one jump to decode. */
/* clang-format off */
#define COMMON_OPERATIONS(X) \
    X(OP_TRUNC) X(OP_SEXT) X(OP_ADD) X(OP_SUB) X(OP_MUL) X(OP_INDEX) X(OP_SHL) X(OP_LSHR) X(OP_ASHR) X(OP_AND) \
    X(OP_OR) X(OP_XOR) X(OP_EQ) X(OP_NE) X(OP_ULT) X(OP_SLT) X(OP_SELECT)
/* clang-format on */

/* A value that runs straight from its first lane to its last. */
typedef struct {
    uint64_t first, last;
} span;

/* mw_ir_evaluate, without the call for the commonest operations. */
MW_INLINE uint64_t evaluate_once(ir_operation how, uint64_t a, uint64_t b, uint64_t c)
{
    const uint64_t mask = ir_mask(how.bits);
    switch (how.op) {
    case OP_TRUNC: return a & mask;
    case OP_SEXT: return (uint64_t)ir_signed(a, how.from_bits) & mask;
    case OP_ADD: return (a + b) & mask;
    case OP_SUB: return (a - b) & mask;
    case OP_MUL: return a * b & mask;
    case OP_INDEX: return (a * b + c) & mask;
    case OP_SHL: return a << (b & 63) & mask;
    case OP_LSHR: return a >> (b & 63) & mask;
    case OP_AND: return a & b & mask;
    case OP_OR: return (a | b) & mask;
    case OP_XOR: return (a ^ b) & mask;
    case OP_EQ: return a == b;
    case OP_NE: return a != b;
    case OP_ULT: return a < b;
    case OP_SLT: return ir_signed(a, how.from_bits) < ir_signed(b, how.from_bits);
    default: return mw_ir_evaluate(how, a, b, c);
    }
}

/* Below this, a stride times the lanes of a warp cannot overflow. */
MW_INLINE bool is_modest(uint64_t stride)
{
    return stride + (UINT64_C(1) << 56) < UINT64_C(1) << 57;
}

/* Takes base and stride modulo the width, and fails if the lanes would then wrap around. */
MW_INLINE bool settle(warp_value *out, uint64_t base, uint64_t stride, unsigned bits, unsigned lanes)
{
    base &= ir_mask(bits);
    stride = (uint64_t)ir_signed(stride, bits);
    if (bits < 64 && (!is_modest(stride) || base + (lanes - 1) * stride > ir_mask(bits)))
        return false;
    set_affine(out, base, stride);
    return true;
}

/* Fails if the value wraps around, once `flip` is toggled in it: the sign bit, to order it as signed. */
MW_INLINE bool find_span(const warp_value *value, uint64_t flip, unsigned lanes, span *ends)
{
    *ends = (span){value->base ^ flip, (value->base + (lanes - 1) * value->stride) ^ flip};
    return is_modest(value->stride) && ((int64_t)value->stride < 0) == (ends->last < ends->first);
}

MW_INLINE uint64_t sign_bit(unsigned bits)
{
    return UINT64_C(1) << (bits - 1);
}

MW_INLINE int order(uint64_t x, uint64_t y)
{
    return (x > y) - (x < y);
}

/* Two straight lines that are in the same order at both ends are so throughout. */
MW_INLINE bool compare(ir_operation how, const warp_value *a, const warp_value *b, unsigned lanes,
                       warp_value *out)
{
    const bool is_signed = how.op == OP_SLT || how.op == OP_SLE || how.op == OP_SMIN || how.op == OP_SMAX;
    const uint64_t flip = is_signed ? sign_bit(how.from_bits) : 0;
    span x, y;
    if (!find_span(a, flip, lanes, &x) || !find_span(b, flip, lanes, &y))
        return false;
    const int at_first = order(x.first, y.first), at_last = order(x.last, y.last);
    if (!ir_is_comparison(how.op)) {
        const bool wants_smaller = how.op == OP_UMIN || how.op == OP_SMIN;
        const warp_value *chosen = (at_first + at_last < 0) == wants_smaller ? a : b;
        set_affine(out, chosen->base, chosen->stride);
        return at_first * at_last >= 0;
    }
    const int limit = how.op == OP_ULE || how.op == OP_SLE;
    if (how.op == OP_EQ || how.op == OP_NE) {
        set_affine(out, (at_first == 0) == (how.op == OP_EQ), 0);
        return at_first == at_last;
    }
    set_affine(out, at_first < limit, 0);
    return (at_first < limit) == (at_last < limit);
}

/* And, or and xor with a uniform value that treats all the varying bits alike. */
MW_INLINE bool combine_bits(ir_operation how, const warp_value *a, uint64_t other, unsigned lanes,
                            warp_value *out)
{
    span ends;
    if (!find_span(a, 0, lanes, &ends))
        return false;
    const uint64_t varying = (UINT64_MAX >> __builtin_clzll((ends.first ^ ends.last) | 1)) &
                             (UINT64_MAX << __builtin_ctzll(a->stride));
    const uint64_t shared = other & varying, base = evaluate_once(how, a->base, other, 0);
    if (shared != 0 && shared != varying)
        return false;
    if (how.op == OP_XOR)
        set_affine(out, base, shared ? 0 - a->stride : a->stride);
    else
        set_affine(out, base, (shared != 0) == (how.op == OP_AND) ? a->stride : 0);
    return true;
}

MW_INLINE bool shift_right(ir_operation how, const warp_value *a, uint64_t amount, unsigned lanes,
                           warp_value *out)
{
    span ends;
    if (amount >= how.bits || !find_span(a, how.op == OP_ASHR ? sign_bit(how.bits) : 0, lanes, &ends))
        return false;
    const uint64_t base = evaluate_once(how, a->base, amount, 0);
    if (ends.first >> amount == ends.last >> amount)
        return settle(out, base, 0, how.bits, lanes);
    return (unsigned)__builtin_ctzll(a->stride) >= amount &&
           settle(out, base, (uint64_t)((int64_t)a->stride >> amount), how.bits, lanes);
}

/* Signed division is handled where it agrees with unsigned. */
static inline bool divide(ir_operation how, const warp_value *a, uint64_t divisor, unsigned lanes,
                          warp_value *out)
{
    const bool is_signed = how.op == OP_SDIV || how.op == OP_SREM,
               wants_quotient = how.op == OP_UDIV || how.op == OP_SDIV;
    span ends;
    if (divisor == 0 || !is_modest(divisor) || (int64_t)divisor < 0 || !find_span(a, 0, lanes, &ends) ||
        (is_signed && (ends.first | ends.last | divisor) & sign_bit(how.bits)))
        return false;
    const uint64_t quotient = ends.first / divisor, base = wants_quotient ? quotient : ends.first % divisor;
    if (ends.last - quotient * divisor < divisor)
        set_affine(out, base, wants_quotient ? 0 : a->stride);
    else if ((int64_t)a->stride % (int64_t)divisor == 0)
        set_affine(out, base, wants_quotient ? (uint64_t)((int64_t)a->stride / (int64_t)divisor) : 0);
    else
        return false;
    return true;
}

MW_INLINE bool extend_sign(ir_operation how, const warp_value *a, unsigned lanes, warp_value *out)
{
    span ends;
    return find_span(a, sign_bit(how.from_bits), lanes, &ends) &&
           settle(out, (uint64_t)ir_signed(a->base, how.from_bits), a->stride, how.bits, lanes);
}

MW_INLINE bool with_uniform(ir_operation how, const warp_value *a, uint64_t other, unsigned lanes,
                            warp_value *out)
{
    switch (how.op) {
    case OP_SHL: return settle(out, a->base << (other & 63), a->stride << (other & 63), how.bits, lanes);
    case OP_LSHR:
    case OP_ASHR: return shift_right(how, a, other, lanes, out);
    case OP_AND:
    case OP_OR:
    case OP_XOR: return combine_bits(how, a, other, lanes, out);
    default: return ir_is_division(how.op) && divide(how, a, other, lanes, out);
    }
}

/* False if the result is not affine, or not known to be. */
MW_INLINE bool compute_affine(ir_operation how, const warp_value *a, const warp_value *b, const warp_value *c,
                              unsigned lanes, warp_value *out)
{
    if ((a->stride | b->stride | c->stride) == 0) {
        set_affine(out, evaluate_once(how, a->base, b->base, c->base), 0);
        return true;
    }
    switch (how.op) {
    case OP_TRUNC: return settle(out, a->base, a->stride, how.bits, lanes);
    case OP_SEXT: return extend_sign(how, a, lanes, out);
    case OP_ADD: return settle(out, a->base + b->base, a->stride + b->stride, how.bits, lanes);
    case OP_SUB: return settle(out, a->base - b->base, a->stride - b->stride, how.bits, lanes);
    case OP_MUL:
    case OP_INDEX: /* a product's third operand is zero */
        return (a->stride == 0 || b->stride == 0) &&
               settle(out, a->base * b->base + c->base, a->base * b->stride + a->stride * b->base + c->stride,
                      how.bits, lanes);
    case OP_SELECT:
        set_affine(out, c->base ? a->base : b->base, c->base ? a->stride : b->stride);
        return c->stride == 0;
    default: break;
    }
    if (how.op >= OP_UMIN && how.op <= OP_SLE)
        return compare(how, a, b, lanes, out);
    if (a->stride == 0 && how.op >= OP_AND && how.op <= OP_XOR)
        return combine_bits(how, b, a->base, lanes, out);
    return b->stride == 0 && with_uniform(how, a, b->base, lanes, out);
}

#endif
