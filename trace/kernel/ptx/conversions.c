/* cvt. */
#include "base/alloc.h"
#include "trace/kernel/ir/evaluate.h"
#include "trace/kernel/ptx/operations.h"

static bool is_integer(ptx_type type)
{
    return type.kind <= PTX_SIGNED;
}

static ir_value between_integers(lowering *l, ir_value value, ptx_type to, ptx_type from)
{
    ir_builder *b = l->b;
    const bool is_signed = from.kind == PTX_SIGNED;
    if (!mw_has(l, "sat"))
        return ir_resize(b, value, to.bits, is_signed);
    const uint64_t highest = ir_mask(to.bits) >> (to.kind == PTX_SIGNED);
    value = ir_resize(b, value, 64, is_signed);
    if (is_signed)
        value = ir_with(b, OP_SMAX, value, to.kind == PTX_SIGNED ? ~highest : 0);
    return ir_resize(b, ir_with(b, is_signed && to.kind == PTX_SIGNED ? OP_SMIN : OP_UMIN, value, highest),
                     to.bits, false);
}

static ir_value convert_part(lowering *l, ir_value packed, ptx_type to, ptx_type from, unsigned part)
{
    static const char *const wholes[] = {
        [IR_TO_EVEN] = "rni", [IR_TO_ZERO] = "rzi", [IR_UPWARD] = "rpi", [IR_DOWNWARD] = "rmi"};
    static const char *const rounders[] = {"rint", "trunc", "ceil", "floor"};
    ir_builder *b = l->b;
    const int whole = mw_which(l, wholes, MW_COUNT(wholes));
    const ir_rounding rounding = mw_rounding_modifier(l);
    if (is_integer(from) && is_integer(to))
        return between_integers(l, packed, to, from);
    ir_value value = is_integer(from)
                         ? mw_ir_compute(b, OP_ITOF, to.kind == PTX_FLOAT ? to.bits : 32,
                                         rounding | (from.kind == PTX_SIGNED ? IR_SIGNED : 0), packed, 0, 0)
                         : mw_real_part(l, packed, from, part);
    if (is_integer(to))
        return mw_ir_compute(b, OP_FTOI, to.bits,
                             (whole < 0 ? 0U : (unsigned)whole) | (to.kind == PTX_SIGNED ? IR_SIGNED : 0),
                             value, 0, 0);
    if (whole >= 0)
        value = mw_real_function(l, rounders[whole], value, 0);
    return mw_narrow_real(l, mw_clamp_real(l, value), to, rounding);
}

static bool is_convertible(const lowering *l, ptx_type type)
{
    const bool is_saturated_elsewhere = mw_has(l, "satfinite") && l->types[0].bits != 8;
    return type.kind != PTX_PREDICATE && type.bits >= 8 && !is_saturated_elsewhere;
}

/* Two reals that are packed from separate operands come high part first. */
void mw_ptx_convert(lowering *l)
{
    const ptx_type to = l->types[0], from = l->types[1];
    ir_value result = 0;
    if (l->type_count != 2 || !is_convertible(l, to) || !is_convertible(l, from) || from.count > to.count) {
        mw_refuse(l, NULL);
        return;
    }
    for (unsigned part = 0; part < to.count; part++) {
        const bool is_apart = from.count < to.count;
        const ir_value packed = mw_read(l, mw_operand(l, is_apart ? to.count - part : 1), from);
        const ir_value value = convert_part(l, packed, to, from, is_apart ? 0 : part);
        result = part ? join_bits(l->b, result, value) : value;
    }
    output(l, result);
}
