/* Floating point. Halves and floats are worked in double precision and rounded once more, which for the basic
 * operations gives the correctly rounded result. */
#include "trace/kernel/ir/evaluate.h"

#include "base/number.h"

#include <fenv.h>
#include <math.h>
#include <string.h>

double mw_real_value(uint64_t pattern, unsigned bits)
{
    if (bits == 32) {
        const uint32_t narrow = (uint32_t)pattern;
        float single;
        memcpy(&single, &narrow, sizeof single);
        return single;
    }
    double value;
    memcpy(&value, &pattern, sizeof value);
    return bits == 64 ? value : mw_half_value((uint16_t)pattern);
}

uint64_t mw_real_pattern(double value, unsigned bits)
{
    if (bits == 32) {
        const float single = (float)value;
        uint32_t narrow;
        memcpy(&narrow, &single, sizeof narrow);
        return narrow;
    }
    uint64_t pattern;
    memcpy(&pattern, &value, sizeof pattern);
    return bits == 64 ? pattern : mw_half_bits((float)value);
}

/* Rounds to nearest, then steps to the neighbour if that went the wrong way. A long double holds any 64-bit
 * integer exactly. */
static uint64_t round_to_real(long double exact, unsigned bits, ir_rounding rounding)
{
    const uint64_t nearest = mw_real_pattern(bits == 32 ? (float)exact : (double)exact, bits);
    const long double size = fabs(mw_real_value(nearest, bits));
    if (rounding == IR_TO_EVEN)
        return nearest;
    if (rounding == (exact < 0 ? IR_DOWNWARD : IR_UPWARD))
        return nearest + (size < fabsl(exact));
    return nearest - (size > fabsl(exact));
}

static uint64_t round_to_integer(double value, ir_operation how)
{
    static double (*const rounders[])(double) = {rint, trunc, ceil, floor};
    const bool is_signed = how.detail & IR_SIGNED;
    const double whole = rounders[how.detail & IR_ROUNDING](value);
    const uint64_t highest = ir_mask(how.bits) >> is_signed;
    const double limit = 2 * (double)((highest >> 1) + 1);
    if (isnan(value))
        return 0;
    if (whole >= limit)
        return highest;
    if (whole >= 0)
        return (uint64_t)whole;
    if (!is_signed)
        return 0;
    return whole <= -limit ? ~highest : (uint64_t)(int64_t)whole;
}

static unsigned compare(double x, double y)
{
    if (isunordered(x, y))
        return IR_IF_UNORDERED;
    if (x == y)
        return IR_IF_EQUAL;
    return x < y ? IR_IF_LESS : IR_IF_GREATER;
}

static double arithmetic(ir_operation how, double x, double y, double z)
{
    switch (how.op) {
    case OP_FADD: return x + y;
    case OP_FSUB: return x - y;
    case OP_FMUL: return x * y;
    case OP_FDIV: return x / y;
    case OP_FMIN: return fmin(x, y);
    case OP_FMAX: return fmax(x, y);
    case OP_FMA: return how.bits == 32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
    default: break;
    }
    const ir_function *function = &mw_ir_functions[how.detail];
    return function->unary ? function->unary(x) : function->binary(x, y);
}

/* Rounding twice in one direction is the same as once. The volatiles keep the work between the two calls. */
static uint64_t directed_arithmetic(ir_operation how, double x, double y, double z)
{
    static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    const volatile double operands[] = {x, y, z};
    fesetround(modes[how.detail & IR_ROUNDING]);
    const volatile uint64_t result =
        mw_real_pattern(arithmetic(how, operands[0], operands[1], operands[2]), how.bits);
    fesetround(FE_TONEAREST);
    return result;
}

uint64_t mw_ir_evaluate_real(ir_operation how, uint64_t a, uint64_t b, uint64_t c)
{
    const unsigned from = how.from_bits;
    const ir_rounding rounding = how.detail & IR_ROUNDING;
    if (how.op == OP_ITOF) {
        const long double exact = how.detail & IR_SIGNED ? (long double)ir_signed(a, from) : (long double)a;
        return round_to_real(exact, how.bits, rounding);
    }
    const double x = mw_real_value(a, from), y = mw_real_value(b, from);
    if (how.op <= OP_FDIV && rounding != IR_TO_EVEN)
        return directed_arithmetic(how, x, y, mw_real_value(c, from));
    switch (how.op) {
    case OP_FNEG: return a ^ UINT64_C(1) << (from - 1);
    case OP_FABS: return a & ir_mask(from - 1);
    case OP_FCMP: return (compare(x, y) & how.detail) != 0;
    case OP_FTOF: return round_to_real(x, how.bits, rounding);
    case OP_FTOI: return round_to_integer(x, how);
    default: return mw_real_pattern(arithmetic(how, x, y, mw_real_value(c, from)), how.bits);
    }
}
