/* Conversions, selections and the functions that work across a vector's components. */
#include "base/alloc.h"
#include "trace/kernel/opencl/calls.h"

static ir_value saturate_integer(builtin_call *call, ir_value x, unsigned bits, bool to_signed)
{
    ir_builder *b = call->b;
    const uint64_t highest = ir_mask(bits) >> to_signed;
    if (call->is_signed && (!to_signed || bits < ir_bits(b, x)))
        x = ir_with(b, OP_SMAX, x, to_signed ? ~highest : 0);
    if (highest < ir_mask(ir_bits(b, x)) >> call->is_signed)
        x = ir_with(b, call->is_signed ? OP_SMIN : OP_UMIN, x, highest);
    return x;
}

static ir_value convert(builtin_call *call, ir_value x, ir_value y, ir_value z)
{
    (void)y, (void)z;
    const char *type = after_prefix(call->name, "convert_");
    const unsigned bits = call->returned.bits[0];
    const bool to_real = strchr("fdh", *type), to_signed = *type != 'u';
    const ir_rounding rounding = mw_rounding_of(call->name, to_real ? IR_TO_EVEN : IR_TO_ZERO);
    if (call->is_real && to_real)
        return bits == ir_bits(call->b, x) ? x : mw_ir_compute(call->b, OP_FTOF, bits, rounding, x, 0, 0);
    if (call->is_real)
        return mw_ir_compute(call->b, OP_FTOI, bits, rounding | (to_signed ? IR_SIGNED : 0), x, 0, 0);
    if (to_real)
        return mw_ir_compute(call->b, OP_ITOF, bits, rounding | (call->is_signed ? IR_SIGNED : 0), x, 0, 0);
    if (strstr(call->name, "_sat"))
        x = saturate_integer(call, x, bits, to_signed);
    return ir_resize(call->b, x, bits, call->is_signed);
}

/* A vector's components are chosen by their top bits. */
static ir_value choose(builtin_call *call, ir_value x, ir_value y, ir_value condition)
{
    return ir_select(call->b, ir_with(call->b, call->returned.count > 1 ? OP_SLT : OP_NE, condition, 0), y,
                     x);
}

static ir_value choose_bits(builtin_call *call, ir_value x, ir_value y, ir_value mask)
{
    return ir_binary(call->b, OP_XOR, x, ir_binary(call->b, OP_AND, ir_binary(call->b, OP_XOR, x, y), mask));
}

static bool lower_vote(builtin_call *call, ir_op combine)
{
    ir_value all = component(call, 0, 0);
    for (unsigned k = 1; k < call->arguments[0].count; k++)
        all = ir_binary(call->b, combine, all, component(call, 0, k));
    return give(call, ir_resize(call->b, ir_with(call->b, OP_SLT, all, 0), 32, false));
}

/* shuffle and shuffle2. */
static bool lower_shuffle(builtin_call *call)
{
    ir_builder *b = call->b;
    const unsigned sources = call->argument_count - 1, width = call->arguments[0].count;
    call->result.count = call->returned.count;
    for (unsigned k = 0; k < call->result.count; k++) {
        const ir_value index = ir_with(b, OP_AND, component(call, sources, k), sources * width - 1);
        ir_value chosen = component(call, 0, 0);
        for (unsigned from = 1; from < sources * width; from++)
            chosen = ir_select(b, ir_with(b, OP_EQ, index, from), component(call, from / width, from % width),
                               chosen);
        call->result.at[k] = chosen;
    }
    return true;
}

static ir_value dot(ir_builder *b, const parts *x, const parts *y)
{
    ir_value sum = ir_binary(b, OP_FMUL, x->at[0], y->at[0]);
    for (unsigned k = 1; k < x->count; k++)
        sum = mw_ir_compute(b, OP_FMA, ir_bits(b, sum), 0, x->at[k], y->at[k], sum);
    return sum;
}

static bool lower_cross(builtin_call *call)
{
    ir_builder *b = call->b;
    const ir_value *x = call->arguments[0].at, *y = call->arguments[1].at;
    call->result.count = call->returned.count;
    for (unsigned k = 0; k < 3; k++) {
        const unsigned next = (k + 1) % 3, last = (k + 2) % 3;
        const ir_value forward = ir_binary(b, OP_FMUL, x[next], y[last]);
        call->result.at[k] = ir_binary(b, OP_FSUB, forward, ir_binary(b, OP_FMUL, x[last], y[next]));
    }
    call->result.at[3] = ir_like(b, x[0], 0);
    return true;
}

static bool lower_geometry(builtin_call *call, const char *name)
{
    ir_builder *b = call->b;
    parts x = call->arguments[0];
    if (!strcmp(name, "dot"))
        return give(call, dot(b, &x, &call->arguments[1]));
    if (!strcmp(name, "cross"))
        return lower_cross(call);
    if (!strcmp(name, "distance") || !strcmp(name, "length")) {
        for (unsigned k = 0; k < x.count && call->argument_count == 2; k++)
            x.at[k] = ir_binary(b, OP_FSUB, x.at[k], component(call, 1, k));
        return give(call, mw_apply_function(call, "sqrt", dot(b, &x, &x), 0));
    }
    if (strcmp(name, "normalize") != 0)
        return false;
    const ir_value square = dot(b, &x, &x), inverse = mw_apply_function(call, "rsqrt", square, 0);
    const ir_value scale = ir_select(b, ir_with(b, OP_EQ, square, 0), square, inverse);
    call->result.count = x.count;
    for (unsigned k = 0; k < x.count; k++)
        call->result.at[k] = ir_binary(b, OP_FMUL, x.at[k], scale);
    return true;
}

bool mw_lower_vector_function(builtin_call *call)
{
    static const named_rule rules[] = {{"select", choose}, {"bitselect", choose_bits}};
    const char *fast = after_prefix(call->name, "fast_");
    if (after_prefix(call->name, "convert_"))
        return for_each_component(call, convert);
    if (is_named(call, "any") || is_named(call, "all"))
        return lower_vote(call, is_named(call, "all") ? OP_AND : OP_OR);
    if (is_named(call, "shuffle") || is_named(call, "shuffle2"))
        return lower_shuffle(call);
    return mw_lower_by_rule(call, rules, MW_COUNT(rules)) || lower_geometry(call, fast ? fast : call->name);
}
