/* Runs arithmetic steps. Values that differ from lane to lane take loops that the compiler turns into vector
 * code. They run over inactive lanes too, whose values mean nothing. */
#include "trace/kernel/interpreter/affine.h"

#include <math.h>
#include <string.h>

/* What a step costs besides, if it goes lane by lane. */
enum { LANES_STEPS = 3 };

/* A value's lanes, written into `out` if it has none of its own. */
MW_INLINE const uint64_t *lanes_of(const warp_value *value, size_t count, uint64_t *restrict out)
{
    if (!value->is_affine || value->has_lanes)
        return value->lane;
    const uint64_t base = value->base, stride = value->stride;
    SET_LANES(base + lane_numbers[k] * stride);
    return out;
}

/* AVX2 has no arithmetic shift of 64 bits. */
MW_INLINE uint64_t shift_signed(uint64_t x, uint64_t amount)
{
    const uint64_t fill = 0 - (x >> 63);
    return (x ^ fill) >> amount ^ fill;
}

MW_INLINE float as_float(uint64_t pattern)
{
    const uint32_t narrow = (uint32_t)pattern;
    float value;
    memcpy(&value, &narrow, sizeof value);
    return value;
}

MW_INLINE uint64_t from_float(float value)
{
    uint32_t pattern;
    memcpy(&pattern, &value, sizeof pattern);
    return pattern;
}

/* Whether `op` has a loop here. Toggling the sign bit lets one signed comparison serve every width. */
MW_INLINE bool compare_lanes(ir_operation how, const uint64_t *restrict a, const uint64_t *restrict b,
                             size_t count, uint64_t *restrict out)
{
    const bool is_signed = how.op == OP_SLT || how.op == OP_SLE || how.op == OP_SMIN || how.op == OP_SMAX;
    const uint64_t flip = (UINT64_C(1) << 63) ^ (is_signed ? UINT64_C(1) << (how.from_bits - 1) : 0);
#define IS_LESS(x, y) ((int64_t)((x) ^ flip) < (int64_t)((y) ^ flip))
    switch (how.op) {
    case OP_EQ: SET_LANES(a[k] == b[k]); return true;
    case OP_NE: SET_LANES(a[k] != b[k]); return true;
    case OP_ULT:
    case OP_SLT: SET_LANES(IS_LESS(a[k], b[k])); return true;
    case OP_ULE:
    case OP_SLE: SET_LANES(!IS_LESS(b[k], a[k])); return true;
    case OP_UMIN:
    case OP_SMIN: SET_LANES(IS_LESS(a[k], b[k]) ? a[k] : b[k]); return true;
    case OP_UMAX:
    case OP_SMAX: SET_LANES(IS_LESS(a[k], b[k]) ? b[k] : a[k]); return true;
    default: return false;
    }
#undef IS_LESS
}

MW_INLINE uint64_t compare_floats(float x, float y, uint32_t holds_if)
{
    const uint32_t ordered =
        (x == y ? IR_IF_EQUAL : 0U) | (x > y ? IR_IF_GREATER : 0U) | (x < y ? IR_IF_LESS : 0U);
    return ((ordered ? ordered : IR_IF_UNORDERED) & holds_if) != 0;
}

MW_INLINE bool float_lanes(ir_operation how, const uint64_t *restrict a, const uint64_t *restrict b,
                           const uint64_t *restrict c, size_t count, uint64_t *restrict out)
{
    switch (how.from_bits == 32 && (how.op == OP_FCMP || how.detail == IR_TO_EVEN) ? how.op : OP_COUNT) {
    case OP_FADD: SET_LANES(from_float(as_float(a[k]) + as_float(b[k]))); return true;
    case OP_FSUB: SET_LANES(from_float(as_float(a[k]) - as_float(b[k]))); return true;
    case OP_FMUL: SET_LANES(from_float(as_float(a[k]) * as_float(b[k]))); return true;
    case OP_FDIV: SET_LANES(from_float(as_float(a[k]) / as_float(b[k]))); return true;
    case OP_FMA: SET_LANES(from_float(fmaf(as_float(a[k]), as_float(b[k]), as_float(c[k])))); return true;
    case OP_FCMP: SET_LANES(compare_floats(as_float(a[k]), as_float(b[k]), how.detail)); return true;
    default: return false;
    }
}

MW_INLINE bool arithmetic_lanes(ir_operation how, const uint64_t *restrict a, const uint64_t *restrict b,
                                const uint64_t *restrict c, size_t count, uint64_t *restrict out)
{
    const uint64_t mask = ir_mask(how.bits), sign = UINT64_C(1) << (how.from_bits - 1);
    switch (how.op) {
    case OP_TRUNC: SET_LANES(a[k] & mask); return true;
    case OP_SEXT: SET_LANES(((a[k] ^ sign) - sign) & mask); return true;
    case OP_ADD: SET_LANES((a[k] + b[k]) & mask); return true;
    case OP_SUB: SET_LANES((a[k] - b[k]) & mask); return true;
    case OP_MUL: SET_LANES(a[k] * b[k] & mask); return true;
    case OP_UMULHI:
        if (how.bits <= 32)
            SET_LANES(mw_low_product(a[k], b[k]) >> how.bits);
        return how.bits <= 32;
    case OP_INDEX: SET_LANES(a[k] * b[k] + c[k]); return true;
    case OP_SHL: SET_LANES(a[k] << (b[k] & 63) & mask); return true;
    case OP_LSHR: SET_LANES(a[k] >> (b[k] & 63)); return true;
    case OP_ASHR: SET_LANES(shift_signed((a[k] ^ sign) - sign, b[k] & 63) & mask); return true;
    case OP_AND: SET_LANES(a[k] & b[k]); return true;
    case OP_OR: SET_LANES(a[k] | b[k]); return true;
    case OP_XOR: SET_LANES(a[k] ^ b[k]); return true;
    case OP_SELECT: SET_LANES(b[k] ^ ((a[k] ^ b[k]) & (0 - (c[k] & 1)))); return true;
    default: return false;
    }
}

/* The compiler handles differing amounts in half vectors, whose stores then stall the next step's loads. */
MW_INLINE bool shift_lanes_alike(ir_operation how, const uint64_t *restrict a, uint64_t amount, size_t count,
                                 uint64_t *restrict out)
{
    const uint64_t mask = ir_mask(how.bits), sign = UINT64_C(1) << (how.from_bits - 1);
    switch (how.op) {
    case OP_SHL: SET_LANES(a[k] << amount & mask); return true;
    case OP_LSHR: SET_LANES(a[k] >> amount); return true;
    case OP_ASHR: SET_LANES(shift_signed((a[k] ^ sign) - sign, amount) & mask); return true;
    default: return false;
    }
}

/* A multiplication by the reciprocal (Lemire, Kaser and Kurz, 2019). */
MW_INLINE uint64_t quotient_by_reciprocal(uint64_t x, uint64_t reciprocal)
{
    return (mw_low_product(x, reciprocal >> 32) + (mw_low_product(x, reciprocal) >> 32)) >> 32;
}

/* Vector units divide only reals. An integer below 2^52 is the low bits of the double 2^52 more. */
MW_INLINE uint64_t quotient_by_doubles(uint64_t x, uint64_t y)
{
    typedef union {
        uint64_t bits;
        double real;
    } pun;
    const pun shift = {.real = 0x1p52}, top = {shift.bits | x}, bottom = {shift.bits | y};
    const pun nearest = {.real = (top.real - shift.real) / (bottom.real - shift.real) + shift.real};
    const uint64_t quotient = nearest.bits - shift.bits - ((x - mw_low_product(nearest.bits, y)) >> 63);
    return quotient & (0 - (uint64_t)(y != 0));
}

/* For 32-bit lanes, and wider or signed ones that happen to be small. */
MW_INLINE bool divide_lanes(ir_operation how, const uint64_t *restrict a, const uint64_t *restrict b,
                            bool has_one_divisor, unsigned lanes, uint64_t *restrict out)
{
    const size_t count = padded_lanes(lanes);
    const bool is_signed = how.op == OP_SDIV || how.op == OP_SREM;
    uint64_t seen = 0;
    for (size_t k = 0; k < lanes; k++)
        seen |= a[k] | b[k];
    if (seen > UINT32_MAX || (is_signed && seen >> (how.bits - 1)))
        return false;
    if (has_one_divisor && b[0] > 1) {
        const uint64_t reciprocal = UINT64_MAX / b[0] + 1;
        SET_LANES(quotient_by_reciprocal(a[k], reciprocal));
    } else {
        SET_LANES(quotient_by_doubles(a[k], b[k]));
    }
    if (how.op == OP_UREM || how.op == OP_SREM)
        SET_LANES((a[k] - mw_low_product(out[k], b[k])) & (0 - (uint64_t)(b[k] != 0)));
    return true;
}

/* Returns what that cost besides. */
MW_INLINE uint32_t compute(ir_operation how, const warp_value *a, const warp_value *b, const warp_value *c,
                           unsigned lanes, warp_value *out)
{
    if (a->is_affine & b->is_affine & c->is_affine && compute_affine(how, a, b, c, lanes, out))
        return 0;
    _Alignas(64) uint64_t spare[3][MW_MAX_LANES];
    const size_t count = padded_lanes(lanes);
    const bool has_third = how.op == OP_INDEX || how.op == OP_SELECT || how.op == OP_FMA;
    const uint64_t *x = lanes_of(a, count, spare[0]), *y = lanes_of(b, count, spare[1]),
                   *z = has_third ? lanes_of(c, count, spare[2]) : y;
    out->is_affine = false;
    if (is_uniform(b) && shift_lanes_alike(how, x, b->base & 63, count, out->lane))
        return LANES_STEPS;
    if (!arithmetic_lanes(how, x, y, z, count, out->lane) && !compare_lanes(how, x, y, count, out->lane) &&
        !float_lanes(how, x, y, z, count, out->lane) &&
        !(ir_is_division(how.op) && divide_lanes(how, x, y, is_uniform(b), lanes, out->lane)))
        mw_compute_plainly(how, a, b, c, lanes, out);
    return LANES_STEPS;
}

MW_VECTORISED uint32_t mw_compute_quickly(ir_operation how, const warp_value *a, const warp_value *b,
                                          const warp_value *c, unsigned lanes, warp_value *out)
{
    return compute(how, a, b, c, lanes, out);
}

#define COMPUTE_AS(code)                                                                              \
    case code:                                                                                        \
        cost += compute((ir_operation){code, s->how.bits, s->how.from_bits, 0}, a, b, c, lanes, out); \
        break;

MW_VECTORISED const step *mw_compute_steps(const step *s, uint8_t *const banks[2], unsigned lanes,
                                           uint32_t *spent)
{
    uint32_t cost = 0;
    do {
        const warp_value *a = value_in(banks, s->in[0]), *b = value_in(banks, s->in[1]),
                         *c = value_in(banks, s->in[2]);
        warp_value *out = value_in(banks, s->out);
        switch (s->how.op) {
            COMMON_OPERATIONS(COMPUTE_AS)
        default: cost += mw_compute_quickly(s->how, a, b, c, lanes, out);
        }
    } while ((++s)->how.op < OP_UDIV);
    *spent += cost;
    return s;
}

void mw_compute_plainly(ir_operation how, const warp_value *a, const warp_value *b, const warp_value *c,
                        unsigned lanes, warp_value *out)
{
    out->is_affine = false;
    for (unsigned k = 0; k < lanes; k++)
        out->lane[k] = mw_ir_evaluate(how, lane_of(a, k), lane_of(b, k), lane_of(c, k));
}

MW_VECTORISED void mw_blend(warp_value *to, const warp_value *from, uint64_t mask, unsigned lanes)
{
    _Alignas(64) uint64_t spare[MW_MAX_LANES];
    if (to->is_affine && from->is_affine && to->base == from->base && to->stride == from->stride)
        return;
    const size_t count = padded_lanes(lanes);
    lanes_of(to, count, to->lane);
    to->is_affine = false;
    blend_lanes(lanes_of(from, count, spare), mask, count, to->lane);
}

void mw_blend_plainly(warp_value *to, const warp_value *from, uint64_t mask, unsigned lanes)
{
    for (unsigned k = 0; k < lanes; k++)
        to->lane[k] = lane_of(mask >> k & 1 ? from : to, k);
    to->is_affine = false;
}

MW_VECTORISED uint64_t mw_nonzero_lanes(const warp_value *value, unsigned lanes)
{
    _Alignas(64) uint64_t spare[MW_MAX_LANES];
    const size_t count = padded_lanes(lanes);
    const uint64_t *lane = lanes_of(value, count, spare);
    uint64_t mask = 0;
    for (size_t k = 0; k < count; k++)
        mask |= lane_bits[k] & (0 - (uint64_t)(lane[k] != 0));
    return mask;
}
