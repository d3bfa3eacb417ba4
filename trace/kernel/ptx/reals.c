/* Arithmetic on reals, one part of a packed register at a time. */
#include "base/alloc.h"
#include "trace/kernel/ir/evaluate.h"
#include "trace/kernel/ptx/operations.h"

#include <string.h>

ir_rounding mw_rounding_modifier(const lowering *l)
{
    static const char *const names[] = {
        [IR_TO_EVEN] = "rn", [IR_TO_ZERO] = "rz", [IR_UPWARD] = "rp", [IR_DOWNWARD] = "rm"};
    const int found = mw_which(l, names, MW_COUNT(names));
    return found < 0 ? IR_TO_EVEN : (ir_rounding)found;
}

ir_value mw_real_function(lowering *l, const char *name, ir_value x, ir_value y)
{
    const uint32_t index = mw_function_named(name);
    const ir_op op = mw_has(l, "approx") ? OP_NATIVE : mw_ir_functions[index].op;
    return mw_ir_compute(l->b, op, ir_bits(l->b, x), index, x, y, 0);
}

static ir_value real_like(ir_builder *b, ir_value model, double value)
{
    return ir_like(b, model, mw_real_pattern(value, ir_bits(b, model)));
}

/* The bits in the fraction of an 8-bit real, as a float. */
static ir_value fraction_bits(lowering *l)
{
    return ir_constant(l->b, 32, mw_real_pattern(strstr(l->statement->opcode, "e4m3") ? 3 : 2, 32));
}

ir_value mw_real_part(lowering *l, ir_value packed, ptx_type type, unsigned part)
{
    ir_builder *b = l->b;
    const ir_value value = bit_field(b, packed, part * type.bits, type.bits);
    if (type.kind == PTX_BFLOAT)
        return ir_with(b, OP_SHL, ir_resize(b, value, 32, false), 16);
    if (type.bits == 8)
        return mw_real_function(l, "from byte", mw_ir_compute(b, OP_ITOF, 32, 0, value, 0, 0),
                                fraction_bits(l));
    return value;
}

/* Rounds a float so that its low bits can be dropped. Adding to a NaN could carry into its sign. */
static ir_value round_float(lowering *l, ir_value value, unsigned dropped, ir_rounding rounding)
{
    ir_builder *b = l->b;
    const uint64_t half = UINT64_C(1) << (dropped - 1);
    ir_value addend = ir_constant(b, 32, rounding == IR_TO_ZERO ? 0 : half);
    if (rounding == IR_TO_EVEN && !mw_has(l, "rna"))
        addend = ir_with(b, OP_ADD, ir_with(b, OP_AND, ir_with(b, OP_LSHR, value, dropped), 1), half - 1);
    if (rounding >= IR_UPWARD) {
        const ir_value negative = ir_with(b, OP_ASHR, value, 31);
        addend = ir_with(b, OP_AND, ir_with(b, OP_XOR, negative, rounding == IR_UPWARD ? UINT32_MAX : 0),
                         2 * half - 1);
    }
    const ir_value rounded = ir_binary(b, OP_ADD, value, addend),
                   is_nan = ir_compare_reals(b, IR_IF_UNORDERED, value, value);
    return ir_select(b, is_nan, ir_constant(b, 32, INT32_MAX), rounded);
}

ir_value mw_narrow_real(lowering *l, ir_value value, ptx_type type, ir_rounding rounding)
{
    enum { TF32_DROPPED_BITS = 13 };
    ir_builder *b = l->b;
    const unsigned bits = type.kind == PTX_FLOAT ? type.bits : 32;
    if (ir_bits(b, value) != bits)
        value = mw_ir_compute(b, OP_FTOF, bits, rounding, value, 0, 0);
    if (type.kind == PTX_FLOAT)
        return value;
    if (type.kind == PTX_BFLOAT)
        return bit_field(b, round_float(l, value, 16, rounding), 16, 16);
    if (type.bits == 8)
        return mw_ir_compute(b, OP_FTOI, 8, 0, mw_real_function(l, "to byte", value, fraction_bits(l)), 0, 0);
    return ir_with(b, OP_AND, round_float(l, value, TF32_DROPPED_BITS, rounding),
                   UINT64_MAX << TF32_DROPPED_BITS);
}

ir_value mw_clamp_real(lowering *l, ir_value value)
{
    ir_builder *b = l->b;
    if (mw_has(l, "sat") || mw_has(l, "relu"))
        value = ir_binary(b, OP_FMAX, value, real_like(b, value, 0));
    return mw_has(l, "sat") ? ir_binary(b, OP_FMIN, value, real_like(b, value, 1)) : value;
}

static void for_each_part(lowering *l, unsigned count,
                          ir_value (*compute)(lowering *l, const ir_value *operands))
{
    const ptx_type type = l->types[0];
    ir_value result = 0;
    if (!is_real(type) || l->type_count != 1 || l->statement->operand_count != count + 1) {
        mw_refuse(l, NULL);
        return;
    }
    for (unsigned part = 0; part < type.count; part++) {
        ir_value operands[3] = {0};
        for (unsigned k = 0; k < count; k++)
            operands[k] = mw_real_part(l, input(l, k + 1), type, part);
        const ir_value value = mw_narrow_real(l, mw_clamp_real(l, compute(l, operands)), type, IR_TO_EVEN);
        result = part ? join_bits(l->b, result, value) : value;
    }
    output(l, result);
}

static const struct {
    const char *name;
    ir_op op;
    unsigned operands;
} operations[] = {{"add", OP_FADD, 2}, {"sub", OP_FSUB, 2}, {"mul", OP_FMUL, 2}, {"fma", OP_FMA, 3},
                  {"mad", OP_FMA, 3},  {"div", OP_FDIV, 2}, {"min", OP_FMIN, 2}, {"max", OP_FMAX, 2},
                  {"neg", OP_FNEG, 1}, {"abs", OP_FABS, 1}};

static size_t operation_of(const lowering *l)
{
    size_t k = 0;
    while (k + 1 < MW_COUNT(operations) && strcmp(operations[k].name, l->kind->name) != 0)
        k++;
    return k;
}

static ir_value arithmetic(lowering *l, const ir_value *x)
{
    ir_builder *b = l->b;
    const ir_op op = operations[operation_of(l)].op;
    if (op == OP_FDIV && (mw_has(l, "approx") || mw_has(l, "full")))
        return mw_real_function(l, "divide", x[0], x[1]);
    const ir_value result = mw_ir_compute(b, op, ir_bits(b, x[0]), mw_rounding_modifier(l), x[0], x[1], x[2]);
    if (!mw_has(l, "NaN"))
        return result;
    const ir_value is_nan = ir_compare_reals(b, IR_IF_UNORDERED, x[0], x[1]);
    return ir_select(b, is_nan, ir_like(b, result, ir_mask(ir_bits(b, result) - 1)), result);
}

void mw_ptx_arithmetic(lowering *l)
{
    for_each_part(l, operations[operation_of(l)].operands, arithmetic);
}

static ir_value function(lowering *l, const ir_value *x)
{
    const char *name = l->kind->name;
    if (strcmp(name, "rcp") == 0 && !mw_has(l, "approx"))
        return mw_ir_compute(l->b, OP_FDIV, ir_bits(l->b, x[0]), mw_rounding_modifier(l),
                             real_like(l->b, x[0], 1), x[0], 0);
    return mw_real_function(l,
                            strcmp(name, "rcp") == 0   ? "recip"
                            : strcmp(name, "ex2") == 0 ? "exp2"
                            : strcmp(name, "lg2") == 0 ? "log2"
                                                       : name,
                            x[0], 0);
}

void mw_ptx_function(lowering *l)
{
    for_each_part(l, 1, function);
}

static ir_value copy_sign(lowering *l, const ir_value *x)
{
    return mw_real_function(l, "copysign", x[1], x[0]);
}

void mw_ptx_copysign(lowering *l)
{
    for_each_part(l, 2, copy_sign);
}
