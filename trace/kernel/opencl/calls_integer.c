/* OpenCL's integer functions, and the intrinsics that LLVM makes of integer idioms. */
#include "base/alloc.h"
#include "trace/kernel/opencl/calls.h"

static ir_value minimum(builtin_call *call, ir_value x, ir_value y, ir_value z)
{
    (void)z;
    return ir_binary(call->b, call->is_signed ? OP_SMIN : OP_UMIN, x, y);
}

static ir_value maximum(builtin_call *call, ir_value x, ir_value y, ir_value z)
{
    (void)z;
    return ir_binary(call->b, call->is_signed ? OP_SMAX : OP_UMAX, x, y);
}

static ir_value clamp(builtin_call *call, ir_value x, ir_value low, ir_value high)
{
    return minimum(call, maximum(call, x, low, 0), high, 0);
}

static ir_value absolute(builtin_call *call, ir_value x, ir_value y, ir_value z)
{
    (void)y;
    return call->is_signed ? maximum(call, x, ir_binary(call->b, OP_SUB, ir_like(call->b, x, 0), x), z) : x;
}

static ir_value distance(builtin_call *call, ir_value x, ir_value y, ir_value z)
{
    const ir_value larger = maximum(call, x, y, z);
    return ir_binary(call->b, OP_SUB, larger, minimum(call, x, y, z));
}

/* mul24, mad24, mul_hi and mad_hi. */
static ir_value multiply(builtin_call *call, ir_value x, ir_value y, ir_value z)
{
    const ir_op high = call->is_signed ? OP_SMULHI : OP_UMULHI;
    const ir_value product = ir_binary(call->b, strstr(call->name, "_hi") ? high : OP_MUL, x, y);
    return call->argument_count == 3 ? ir_binary(call->b, OP_ADD, product, z) : product;
}

/* hadd and rhadd, without overflow. */
static ir_value average(builtin_call *call, ir_value x, ir_value y, ir_value z)
{
    (void)z;
    ir_builder *b = call->b;
    const bool rounds_up = is_named(call, "rhadd");
    const ir_value half = ir_with(b, call->is_signed ? OP_ASHR : OP_LSHR, ir_binary(b, OP_XOR, x, y), 1);
    return ir_binary(b, rounds_up ? OP_SUB : OP_ADD, ir_binary(b, rounds_up ? OP_OR : OP_AND, x, y), half);
}

static ir_value is_negative(ir_builder *b, ir_value x)
{
    return ir_with(b, OP_SLT, x, 0);
}

/* The limit of x's signed type on the side of its sign. */
static ir_value signed_limit(ir_builder *b, ir_value x)
{
    const unsigned bits = ir_bits(b, x);
    return ir_with(b, OP_XOR, ir_with(b, OP_ASHR, x, bits - 1), ir_mask(bits) >> 1);
}

/* Whether a product's high half holds more than the low half's extension. */
static ir_value spills(builtin_call *call, ir_value low, ir_value high)
{
    ir_builder *b = call->b;
    return ir_binary(b, OP_NE, high,
                     call->is_signed ? ir_with(b, OP_ASHR, low, ir_bits(b, low) - 1) : ir_like(b, low, 0));
}

static ir_value overflows(builtin_call *call, ir_op op, ir_value x, ir_value y, ir_value result)
{
    ir_builder *b = call->b;
    if (op == OP_MUL)
        return spills(call, result, ir_binary(b, call->is_signed ? OP_SMULHI : OP_UMULHI, x, y));
    if (!call->is_signed)
        return op == OP_ADD ? ir_binary(b, OP_ULT, result, x) : ir_binary(b, OP_ULT, x, y);
    const ir_value changed = ir_binary(b, OP_XOR, result, x);
    return is_negative(b, ir_binary(b, OP_AND, changed, ir_binary(b, OP_XOR, op == OP_ADD ? result : x, y)));
}

/* add_sat and sub_sat. */
static ir_value saturate(builtin_call *call, ir_value x, ir_value y, ir_value z)
{
    (void)z;
    ir_builder *b = call->b;
    const ir_op op = strstr(call->name, "add") ? OP_ADD : OP_SUB;
    const ir_value result = ir_binary(b, op, x, y);
    const ir_value limit =
        call->is_signed ? signed_limit(b, x) : ir_like(b, x, op == OP_ADD ? UINT64_MAX : 0);
    return ir_select(b, overflows(call, op, x, y, result), limit, result);
}

/* Worked in two halves, so that it holds for 64 bits too. */
static ir_value saturate_product(builtin_call *call, ir_value x, ir_value y, ir_value z)
{
    ir_builder *b = call->b;
    const unsigned bits = ir_bits(b, x);
    const ir_value low = ir_binary(b, OP_ADD, ir_binary(b, OP_MUL, x, y), z);
    ir_value high = ir_binary(b, call->is_signed ? OP_SMULHI : OP_UMULHI, x, y);
    high = ir_binary(b, OP_ADD, high, ir_resize(b, ir_binary(b, OP_ULT, low, z), bits, false));
    if (call->is_signed)
        high = ir_binary(b, OP_ADD, high, ir_with(b, OP_ASHR, z, bits - 1));
    const ir_value limit = call->is_signed ? signed_limit(b, high) : ir_like(b, x, UINT64_MAX);
    return ir_select(b, spills(call, low, high), limit, low);
}

/* The high or the low half of high:low, after a shift that is taken modulo the width. */
static ir_value funnel_shift(builtin_call *call, ir_value high, ir_value low, ir_value amount)
{
    ir_builder *b = call->b;
    const unsigned bits = ir_bits(b, high);
    const bool rightward = is_named(call, "llvm.fshr");
    amount = bits & (bits - 1) ? ir_with(b, OP_UREM, amount, bits) : ir_with(b, OP_AND, amount, bits - 1);
    const ir_value rest = ir_binary(b, OP_SUB, ir_like(b, amount, bits - 1), amount);
    high = ir_binary(b, OP_SHL, ir_with(b, OP_SHL, high, rightward), rightward ? rest : amount);
    low = ir_binary(b, OP_LSHR, ir_with(b, OP_LSHR, low, !rightward), rightward ? amount : rest);
    return ir_binary(b, OP_OR, high, low);
}

static ir_value rotate(builtin_call *call, ir_value x, ir_value amount, ir_value z)
{
    (void)z;
    return funnel_shift(call, x, x, amount);
}

static ir_value upsample(builtin_call *call, ir_value high, ir_value low, ir_value z)
{
    (void)z;
    ir_builder *b = call->b;
    const unsigned bits = ir_bits(b, high);
    high = ir_with(b, OP_SHL, ir_resize(b, high, 2 * bits, false), bits);
    return ir_binary(b, OP_OR, high, ir_resize(b, low, 2 * bits, false));
}

/* llvm.scmp and llvm.ucmp: -1, 0 or 1. */
static ir_value three_way(builtin_call *call, ir_value x, ir_value y, ir_value z)
{
    (void)z;
    ir_builder *b = call->b;
    const ir_op less = call->is_signed ? OP_SLT : OP_ULT;
    const ir_value above = ir_resize(b, ir_binary(b, less, y, x), call->returned.bits[0], false);
    return ir_binary(b, OP_SUB, above, ir_resize(b, ir_binary(b, less, x, y), call->returned.bits[0], false));
}

static ir_value unchanged(builtin_call *call, ir_value x, ir_value y, ir_value z)
{
    (void)call, (void)y, (void)z;
    return x;
}

/* The results, then the overflow flags. */
static bool lower_checked_arithmetic(builtin_call *call)
{
    const ir_op op = strstr(call->name, "add") ? OP_ADD : strstr(call->name, "sub") ? OP_SUB : OP_MUL;
    const unsigned count = call->returned.count / 2;
    call->result.count = 2 * count;
    for (unsigned k = 0; k < count; k++) {
        const ir_value x = component(call, 0, k), y = component(call, 1, k);
        call->result.at[k] = ir_binary(call->b, op, x, y);
        call->result.at[count + k] = overflows(call, op, x, y, call->result.at[k]);
    }
    return true;
}

static bool lower_bit_function(builtin_call *call)
{
    static const struct {
        const char *name;
        ir_op op;
        uint32_t detail;
    } functions[] = {{"popcount", OP_POPCOUNT, 0},
                     {"llvm.ctpop", OP_POPCOUNT, 0},
                     {"clz", OP_CLZ, 0},
                     {"llvm.ctlz", OP_CLZ, 0},
                     {"ctz", OP_CTZ, 0},
                     {"llvm.cttz", OP_CTZ, 0},
                     {"llvm.bswap", OP_REVERSE, 8},
                     {"llvm.bitreverse", OP_REVERSE, 1}};
    for (size_t k = 0; k < MW_COUNT(functions); k++) {
        if (!is_named(call, functions[k].name))
            continue;
        call->result = call->arguments[0];
        for (unsigned part = 0; part < call->result.count; part++)
            call->result.at[part] = mw_ir_compute(call->b, functions[k].op, call->returned.bits[0],
                                                  functions[k].detail, call->result.at[part], 0, 0);
        return true;
    }
    return false;
}

bool mw_lower_integer_function(builtin_call *call)
{
    static const named_rule rules[] = {{"min", minimum},
                                       {"max", maximum},
                                       {"clamp", clamp},
                                       {"abs", absolute},
                                       {"abs_diff", distance},
                                       {"mul24", multiply},
                                       {"mad24", multiply},
                                       {"mul_hi", multiply},
                                       {"mad_hi", multiply},
                                       {"hadd", average},
                                       {"rhadd", average},
                                       {"add_sat", saturate},
                                       {"sub_sat", saturate},
                                       {"mad_sat", saturate_product},
                                       {"rotate", rotate},
                                       {"upsample", upsample},
                                       {"llvm.smin", minimum},
                                       {"llvm.umin", minimum},
                                       {"llvm.smax", maximum},
                                       {"llvm.umax", maximum},
                                       {"llvm.abs", absolute},
                                       {"llvm.sadd.sat", saturate},
                                       {"llvm.uadd.sat", saturate},
                                       {"llvm.ssub.sat", saturate},
                                       {"llvm.usub.sat", saturate},
                                       {"llvm.fshl", funnel_shift},
                                       {"llvm.fshr", funnel_shift},
                                       {"llvm.scmp", three_way},
                                       {"llvm.ucmp", three_way},
                                       {"llvm.expect", unchanged}};
    if (after_prefix(call->name, "llvm."))
        call->is_signed = !after_prefix(call->name, "llvm.u");
    if (strstr(call->name, ".with.overflow"))
        return lower_checked_arithmetic(call);
    return lower_bit_function(call) || mw_lower_by_rule(call, rules, MW_COUNT(rules));
}
