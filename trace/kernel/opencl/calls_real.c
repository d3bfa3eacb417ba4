/* OpenCL's math, common and relational functions on floating-point values. */
#include "base/alloc.h"
#include "trace/kernel/ir/evaluate.h"
#include "trace/kernel/opencl/calls.h"

#include <math.h>

static ir_value real_like(ir_builder *b, ir_value model, double value)
{
    return ir_like(b, model, mw_real_pattern(value, ir_bits(b, model)));
}

static ir_value fused(ir_builder *b, ir_value x, ir_value y, ir_value z)
{
    return mw_ir_compute(b, OP_FMA, ir_bits(b, x), 0, x, y, z);
}

ir_value mw_apply_function(builtin_call *call, const char *name, ir_value x, ir_value y)
{
    const uint32_t index = mw_function_named(name);
    const unsigned bits = ir_bits(call->b, x);
    const bool is_native = after_prefix(call->name, "native_") || after_prefix(call->name, "half_") ||
                           after_prefix(call->name, "fast_");
    return mw_ir_compute(call->b, is_native ? OP_NATIVE : mw_ir_functions[index].op, bits, index, x, y, 0);
}

static const char *library_name(const builtin_call *call)
{
    static const char *const prefixes[] = {"native_", "half_", "llvm."};
    for (size_t k = 0; k < MW_COUNT(prefixes); k++)
        if (after_prefix(call->name, prefixes[k]))
            return after_prefix(call->name, prefixes[k]);
    return call->name;
}

static ir_value library(builtin_call *call, ir_value x, ir_value y, ir_value z)
{
    (void)z;
    if (is_named(call, "ldexp") || is_named(call, "llvm.ldexp") || is_named(call, "pown") ||
        is_named(call, "rootn"))
        y = mw_ir_compute(call->b, OP_ITOF, ir_bits(call->b, x), IR_SIGNED, y, 0, 0);
    return mw_apply_function(call, library_name(call), x, y);
}

static ir_value clamp(builtin_call *call, ir_value x, ir_value low, ir_value high)
{
    return ir_binary(call->b, OP_FMIN, ir_binary(call->b, OP_FMAX, x, low), high);
}

static ir_value mix(builtin_call *call, ir_value x, ir_value y, ir_value share)
{
    return fused(call->b, ir_binary(call->b, OP_FSUB, y, x), share, x);
}

static ir_value step(builtin_call *call, ir_value edge, ir_value x, ir_value z)
{
    (void)z;
    const ir_value zero = real_like(call->b, x, 0), one = real_like(call->b, x, 1);
    return ir_select(call->b, ir_compare_reals(call->b, IR_IF_LESS, x, edge), zero, one);
}

static ir_value smooth_step(builtin_call *call, ir_value low, ir_value high, ir_value x)
{
    ir_builder *b = call->b;
    const ir_value width = ir_binary(b, OP_FSUB, high, low);
    const ir_value t = clamp(call, ir_binary(b, OP_FDIV, ir_binary(b, OP_FSUB, x, low), width),
                             real_like(b, x, 0), real_like(b, x, 1));
    const ir_value square = ir_binary(b, OP_FMUL, t, t);
    return ir_binary(b, OP_FMUL, square, fused(b, t, real_like(b, x, -2), real_like(b, x, 3)));
}

static ir_value change_angle_unit(builtin_call *call, ir_value x, ir_value y, ir_value z)
{
    (void)y, (void)z;
    return ir_binary(call->b, OP_FMUL, x,
                     real_like(call->b, x, is_named(call, "degrees") ? 180 / M_PI : M_PI / 180));
}

static ir_value to_int(ir_builder *b, ir_value x)
{
    return mw_ir_compute(b, OP_FTOI, 32, IR_SIGNED, x, 0, 0);
}

static ir_value integer_exponent(builtin_call *call, ir_value x, ir_value y, ir_value z)
{
    (void)y, (void)z;
    const ir_value exponent = to_int(call->b, mw_apply_function(call, "logb", x, 0));
    return ir_select(call->b, ir_compare_reals(call->b, IR_IF_UNORDERED, x, x),
                     ir_constant(call->b, 32, INT32_MAX), exponent);
}

/* Neighbouring reals of one sign have neighbouring bit patterns. */
static ir_value next_after(builtin_call *call, ir_value x, ir_value toward, ir_value z)
{
    (void)z;
    ir_builder *b = call->b;
    const ir_value zero = ir_like(b, x, 0), rises = ir_compare_reals(b, IR_IF_LESS, x, toward);
    const ir_value shrinks = ir_binary(b, OP_EQ, rises, ir_compare_reals(b, IR_IF_LESS, x, zero));
    ir_value next =
        ir_binary(b, OP_ADD, x, ir_select(b, shrinks, ir_like(b, x, UINT64_MAX), ir_like(b, x, 1)));
    const ir_value least = mw_apply_function(call, "copysign", ir_like(b, x, 1), toward);
    next = ir_select(b, ir_compare_reals(b, IR_IF_EQUAL, x, zero), least, next);
    next = ir_select(b, ir_compare_reals(b, IR_IF_EQUAL, x, toward), toward, next);
    return ir_select(b, ir_compare_reals(b, IR_IF_UNORDERED, x, toward), real_like(b, x, NAN), next);
}

static ir_value not_a_number(builtin_call *call, ir_value x, ir_value y, ir_value z)
{
    (void)y, (void)z;
    return real_like(call->b, x, NAN);
}

/* A scalar test gives 1, and a vector's gives -1. */
static ir_value truth(builtin_call *call, ir_value holds)
{
    return ir_resize(call->b, holds, call->returned.bits[0], call->returned.count > 1);
}

/* The bits of the smallest normal number. */
static uint64_t least_normal(unsigned bits)
{
    const uint64_t infinity = mw_real_pattern(INFINITY, bits);
    return infinity & (0 - infinity);
}

static ir_value classify(builtin_call *call, ir_value x, ir_value y, ir_value z)
{
    (void)y, (void)z;
    ir_builder *b = call->b;
    if (is_named(call, "signbit"))
        return truth(call, ir_with(b, OP_SLT, x, 0));
    const ir_value size = ir_unary(b, OP_FABS, x);
    const unsigned outcome = is_named(call, "isnan")   ? IR_IF_UNORDERED
                             : is_named(call, "isinf") ? IR_IF_EQUAL
                                                       : IR_IF_LESS;
    ir_value holds = ir_compare_reals(b, outcome, size, real_like(b, x, INFINITY));
    if (is_named(call, "isnormal"))
        holds = ir_binary(b, OP_AND, holds,
                          ir_binary(b, OP_ULE, ir_like(b, x, least_normal(ir_bits(b, x))), size));
    return truth(call, holds);
}

/* llvm.is.fpclass has a bit for each kind of NaN, then for each range from minus to plus infinity. */
static ir_value is_in_classes(builtin_call *call, ir_value x, ir_value classes, ir_value z)
{
    (void)z;
    ir_builder *b = call->b;
    const unsigned bits = ir_bits(b, x);
    const uint64_t infinity = mw_real_pattern(INFINITY, bits);
    const uint64_t thresholds[] = {0, least_normal(bits) - 1, infinity - 1};
    const ir_value size = ir_unary(b, OP_FABS, x);
    ir_value rank = ir_constant(b, 32, 0);
    for (size_t k = 0; k < MW_COUNT(thresholds); k++)
        rank = ir_binary(b, OP_ADD, rank,
                         ir_resize(b, ir_binary(b, OP_ULT, ir_like(b, x, thresholds[k]), size), 32, false));
    const ir_value if_negative = ir_binary(b, OP_SUB, ir_constant(b, 32, 5), rank),
                   if_positive = ir_with(b, OP_ADD, rank, 6);
    ir_value position = ir_select(b, ir_with(b, OP_SLT, x, 0), if_negative, if_positive);
    position = ir_select(b, ir_compare_reals(b, IR_IF_UNORDERED, x, x), ir_constant(b, 32, 1), position);
    return ir_resize(b, ir_binary(b, OP_LSHR, classes, position), 1, false);
}

static bool lower_single_operation(builtin_call *call)
{
    enum { ORDERED = IR_IF_LESS | IR_IF_EQUAL | IR_IF_GREATER };
    static const struct {
        const char *name;
        ir_op op;
        uint32_t detail;
    } operations[] = {{"fabs", OP_FABS, 0},
                      {"fmin", OP_FMIN, 0},
                      {"fmax", OP_FMAX, 0},
                      {"min", OP_FMIN, 0},
                      {"max", OP_FMAX, 0},
                      {"minnum", OP_FMIN, 0},
                      {"maxnum", OP_FMAX, 0},
                      {"fma", OP_FMA, 0},
                      {"mad", OP_FMA, 0},
                      {"fmuladd", OP_FMA, 0},
                      {"isequal", OP_FCMP, IR_IF_EQUAL},
                      {"isnotequal", OP_FCMP, IR_IF_LESS | IR_IF_GREATER | IR_IF_UNORDERED},
                      {"isgreater", OP_FCMP, IR_IF_GREATER},
                      {"isgreaterequal", OP_FCMP, IR_IF_GREATER | IR_IF_EQUAL},
                      {"isless", OP_FCMP, IR_IF_LESS},
                      {"islessequal", OP_FCMP, IR_IF_LESS | IR_IF_EQUAL},
                      {"islessgreater", OP_FCMP, IR_IF_LESS | IR_IF_GREATER},
                      {"isordered", OP_FCMP, ORDERED},
                      {"isunordered", OP_FCMP, IR_IF_UNORDERED}};
    for (size_t k = 0; k < MW_COUNT(operations); k++) {
        if (strcmp(library_name(call), operations[k].name) != 0)
            continue;
        const bool is_test = operations[k].op == OP_FCMP;
        call->result.count = call->returned.count;
        for (unsigned part = 0; part < call->result.count; part++) {
            const ir_value value = mw_ir_compute(
                call->b, operations[k].op, is_test ? 1 : call->returned.bits[0], operations[k].detail,
                component(call, 0, part), component(call, 1, part), component(call, 2, part));
            call->result.at[part] = is_test ? truth(call, value) : value;
        }
        return true;
    }
    return false;
}

/* Functions that store a second result through their last argument. */
static bool lower_two_results(builtin_call *call)
{
    static const struct {
        const char *name, *first, *second;
        bool second_is_int;
    } pairs[] = {{"sincos", "sin", "cos", false},
                 {"modf", "modf first", "trunc", false},
                 {"fract", NULL, "floor", false},
                 {"frexp", "frexp first", "frexp second", true},
                 {"remquo", "remainder", "remquo second", true},
                 {"lgamma_r", "lgamma", "lgamma_r second", true}};
    ir_builder *b = call->b;
    size_t k = 0;
    while (k < MW_COUNT(pairs) && !is_named(call, pairs[k].name))
        k++;
    if (k == MW_COUNT(pairs))
        return false;
    const unsigned count = call->returned.count,
                   bytes = pairs[k].second_is_int ? 4 : call->returned.bits[0] / 8;
    const location where =
        mw_location_of(call->l, mw_llvm.GetOperand(call->instruction, call->argument_count - 1),
                       bytes * (count == 3 ? 4 : count));
    call->result.count = count;
    for (unsigned part = 0; part < count; part++) {
        const ir_value x = component(call, 0, part),
                       y = call->argument_count == 3 ? component(call, 1, part) : 0;
        const ir_value second = mw_apply_function(call, pairs[k].second, x, y);
        const ir_value below_one = ir_like(b, x, mw_real_pattern(1, ir_bits(b, x)) - 1);
        call->result.at[part] = pairs[k].first
                                    ? mw_apply_function(call, pairs[k].first, x, y)
                                    : ir_binary(b, OP_FMIN, ir_binary(b, OP_FSUB, x, second), below_one);
        mw_emit_store(call->l, &where, part * bytes, pairs[k].second_is_int ? to_int(b, second) : second);
    }
    return true;
}

bool mw_lower_real_function(builtin_call *call)
{
    static const named_rule rules[] = {{"clamp", clamp},
                                       {"mix", mix},
                                       {"step", step},
                                       {"smoothstep", smooth_step},
                                       {"degrees", change_angle_unit},
                                       {"radians", change_angle_unit},
                                       {"ilogb", integer_exponent},
                                       {"nextafter", next_after},
                                       {"isnan", classify},
                                       {"isinf", classify},
                                       {"isfinite", classify},
                                       {"isnormal", classify},
                                       {"signbit", classify},
                                       {"llvm.is.fpclass", is_in_classes}};
    if (is_named(call, "nan"))
        return for_each_component(call, not_a_number);
    if (!call->is_real)
        return false;
    if (mw_function_named(library_name(call)) != IR_NONE)
        return for_each_component(call, library);
    return lower_single_operation(call) || lower_two_results(call) ||
           mw_lower_by_rule(call, rules, MW_COUNT(rules));
}
