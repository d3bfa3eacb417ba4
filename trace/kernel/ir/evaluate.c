#include "trace/kernel/ir/evaluate.h"

static uint64_t high_product(uint64_t a, uint64_t b, unsigned bits)
{
    __extension__ typedef unsigned __int128 wide;
    return (uint64_t)((wide)a * b >> bits);
}

static uint64_t signed_high_product(uint64_t a, uint64_t b, unsigned bits)
{
    return high_product(a, b, bits) - (ir_signed(a, bits) < 0 ? b : 0) - (ir_signed(b, bits) < 0 ? a : 0);
}

static uint64_t reverse(uint64_t value, unsigned bits, unsigned piece_bits)
{
    uint64_t reversed = 0;
    for (unsigned at = 0; at < bits; at += piece_bits)
        reversed = reversed << piece_bits | (value >> at & ir_mask(piece_bits));
    return reversed;
}

static uint64_t divide(ir_operation how, uint64_t a, uint64_t b)
{
    if (b == 0)
        return 0;
    if (how.op == OP_UDIV || how.op == OP_UREM)
        return how.op == OP_UDIV ? a / b : a % b;
    const int64_t dividend = ir_signed(a, how.bits), divisor = ir_signed(b, how.bits);
    if (divisor == -1) /* the most negative dividend would trap */
        return how.op == OP_SDIV ? 0 - a : 0;
    return (uint64_t)(how.op == OP_SDIV ? dividend / divisor : dividend % divisor);
}

/* A bfloat16 is the top half of a float. */
static uint64_t add_bfloats(uint64_t a, uint64_t b)
{
    const uint64_t sum = mw_real_pattern(mw_real_value(a << 16, 32) + mw_real_value(b << 16, 32), 32);
    return (sum + 0x7fff + (sum >> 16 & 1)) >> 16;
}

static uint64_t evaluate_rare(ir_operation how, uint64_t a, uint64_t b, uint64_t c)
{
    switch (how.op) {
    case OP_UMULHI: return high_product(a, b, how.bits);
    case OP_SMULHI: return signed_high_product(a, b, how.bits);
    case OP_POPCOUNT: return (uint64_t)__builtin_popcountll(a);
    case OP_CLZ: return a ? (uint64_t)__builtin_clzll(a) - (64U - how.bits) : how.bits;
    case OP_CTZ: return a ? (uint64_t)__builtin_ctzll(a) : how.bits;
    case OP_REVERSE: return reverse(a, how.bits, how.detail);
    case OP_WRAP_UP: return a >= b ? 0 : a + 1;
    case OP_WRAP_DOWN: return a == 0 || a > b ? b : a - 1;
    case OP_BFLOAT_ADD: return add_bfloats(a, b);
    case OP_MATRIX: return a;
    default: return ir_is_division(how.op) ? divide(how, a, b) : mw_ir_evaluate_real(how, a, b, c);
    }
}

static uint64_t evaluate_unmasked(ir_operation how, uint64_t a, uint64_t b, uint64_t c)
{
    const unsigned from = how.from_bits;
    switch (how.op) {
    case OP_ZEXT:
    case OP_TRUNC: return a;
    case OP_SEXT: return (uint64_t)ir_signed(a, from);
    case OP_ADD: return a + b;
    case OP_SUB: return a - b;
    case OP_MUL: return a * b;
    case OP_INDEX: return a * b + c;
    case OP_SHL: return a << (b & 63);
    case OP_LSHR: return a >> (b & 63);
    case OP_ASHR: return (uint64_t)(ir_signed(a, from) >> (b & 63));
    case OP_AND: return a & b;
    case OP_OR: return a | b;
    case OP_XOR: return a ^ b;
    case OP_UMIN: return a < b ? a : b;
    case OP_UMAX: return a < b ? b : a;
    case OP_SMIN: return ir_signed(a, from) < ir_signed(b, from) ? a : b;
    case OP_SMAX: return ir_signed(a, from) < ir_signed(b, from) ? b : a;
    case OP_EQ: return a == b;
    case OP_NE: return a != b;
    case OP_ULT: return a < b;
    case OP_ULE: return a <= b;
    case OP_SLT: return ir_signed(a, from) < ir_signed(b, from);
    case OP_SLE: return ir_signed(a, from) <= ir_signed(b, from);
    case OP_SELECT: return c ? a : b;
    default: return evaluate_rare(how, a, b, c);
    }
}

uint64_t mw_ir_evaluate(ir_operation how, uint64_t a, uint64_t b, uint64_t c)
{
    return evaluate_unmasked(how, a, b, c) & ir_mask(how.bits);
}
