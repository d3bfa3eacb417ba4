/* Comparisons, and the selections that follow from them. */
#include "base/alloc.h"
#include "trace/kernel/ir/evaluate.h"
#include "trace/kernel/ptx/operations.h"

enum { EQUAL = IR_IF_EQUAL, GREATER = IR_IF_GREATER, LESS = IR_IF_LESS, UNORDERED = IR_IF_UNORDERED };

/* The IR_IF_* outcomes for which the statement's comparison holds, which are its name's index here. */
static unsigned outcomes_of(lowering *l)
{
    static const char *const names[] = {[EQUAL] = "eq",
                                        [GREATER] = "gt",
                                        [GREATER | EQUAL] = "ge",
                                        [LESS] = "lt",
                                        [LESS | EQUAL] = "le",
                                        [LESS | GREATER] = "ne",
                                        [LESS | GREATER | EQUAL] = "num",
                                        [UNORDERED] = "nan",
                                        [UNORDERED | EQUAL] = "equ",
                                        [UNORDERED | GREATER] = "gtu",
                                        [UNORDERED | GREATER | EQUAL] = "geu",
                                        [UNORDERED | LESS] = "ltu",
                                        [UNORDERED | LESS | EQUAL] = "leu",
                                        [UNORDERED | LESS | GREATER] = "neu"};
    static const char *const unsigned_names[] = {
        [GREATER] = "hi", [GREATER | EQUAL] = "hs", [LESS] = "lo", [LESS | EQUAL] = "ls"};
    int found = mw_which(l, names, MW_COUNT(names));
    if (found < 0)
        found = mw_which(l, unsigned_names, MW_COUNT(unsigned_names));
    if (found < 0)
        mw_refuse(l, NULL);
    return found < 0 ? EQUAL : (unsigned)found;
}

static ir_value compare(lowering *l, ptx_type type, unsigned part)
{
    ir_builder *b = l->b;
    const unsigned outcomes = outcomes_of(l);
    const ir_value x = mw_read(l, mw_operand(l, 1), type), y = mw_read(l, mw_operand(l, 2), type);
    if (is_real(type)) {
        const ir_value first = mw_real_part(l, x, type, part);
        return ir_compare_reals(b, outcomes, first, mw_real_part(l, y, type, part));
    }
    if (outcomes == EQUAL || outcomes == (LESS | GREATER))
        return ir_binary(b, outcomes == EQUAL ? OP_EQ : OP_NE, x, y);
    const ir_op op = (type.kind == PTX_SIGNED ? OP_SLT : OP_ULT) + (outcomes & EQUAL);
    return outcomes & LESS ? ir_binary(b, op, x, y) : ir_binary(b, op, y, x);
}

static ir_value with_third(lowering *l, ir_value holds)
{
    static const char *const names[] = {"and", "or", "xor"};
    const int logic = mw_which(l, names, MW_COUNT(names));
    return logic < 0 ? holds : ir_binary(l->b, (ir_op)(OP_AND + logic), holds, input_bits(l, 3, 1));
}

/* A second result is the opposite of the first, or for a packed type that of the upper half. */
void mw_ptx_setp(lowering *l)
{
    const ptx_operand *results = mw_operand(l, 0);
    const ir_value holds = compare(l, l->types[0], 0), first = with_third(l, holds);
    if (results->kind == PTX_PAIR) {
        const ir_value second =
            l->types[0].count > 1 ? compare(l, l->types[0], 1) : ir_with(l->b, OP_XOR, holds, 1);
        mw_write(l, mw_item(l, results, 1), with_third(l, second), false);
    }
    mw_write(l, mw_item(l, results, 0), first, false);
}

void mw_ptx_set(lowering *l)
{
    ir_builder *b = l->b;
    const ptx_type to = l->types[0], from = l->types[1];
    const unsigned bits = type_bits(to) / from.count;
    const uint64_t truth = to.kind == PTX_FLOAT    ? mw_real_pattern(1, to.bits)
                           : to.kind == PTX_BFLOAT ? mw_real_pattern(1, 32) >> 16
                                                   : UINT64_MAX;
    ir_value result = 0;
    if (bits < 16)
        mw_refuse(l, NULL);
    for (unsigned part = 0; part < from.count && !b->failed; part++) {
        const ir_value holds = with_third(l, compare(l, from, part)), yes = ir_constant(b, bits, truth);
        const ir_value value = ir_select(b, holds, yes, ir_constant(b, bits, 0));
        result = part ? join_bits(b, result, value) : value;
    }
    output(l, result);
}

static void choose(lowering *l, ir_value condition)
{
    const ir_value first = input(l, 1);
    output(l, ir_select(l->b, condition, first, input(l, 2)));
}

void mw_ptx_selp(lowering *l)
{
    choose(l, input_bits(l, 3, 1));
}

void mw_ptx_slct(lowering *l)
{
    const ir_value tested = mw_read(l, mw_operand(l, 3), l->types[1]), zero = ir_like(l->b, tested, 0);
    choose(l, is_real(l->types[1]) ? ir_compare_reals(l->b, GREATER | EQUAL, tested, zero)
                                   : ir_binary(l->b, OP_SLE, zero, tested));
}

/* Each class is a range of the bits below the sign. PTX counts zero as normal. */
void mw_ptx_testp(lowering *l)
{
    static const char *const names[] = {"finite", "infinite", "number", "notanumber", "normal", "subnormal"};
    ir_builder *b = l->b;
    const unsigned bits = l->types[0].bits;
    const int class = mw_which(l, names, MW_COUNT(names));
    if (class < 0 || bits < 32) {
        mw_refuse(l, NULL);
        return;
    }
    const uint64_t top = ir_mask(bits - 1), normal = UINT64_C(1) << (bits == 32 ? 23 : 52),
                   infinity = top + 1 - normal;
    const uint64_t ranges[][2] = {{0, infinity - 1},   {infinity, infinity},   {0, infinity},
                                  {infinity + 1, top}, {normal, infinity - 1}, {1, normal - 1}};
    const ir_value size = ir_with(b, OP_AND, input(l, 1), top);
    ir_value holds =
        ir_with(b, OP_ULE, ir_with(b, OP_SUB, size, ranges[class][0]), ranges[class][1] - ranges[class][0]);
    if (mw_has(l, "normal"))
        holds = ir_binary(b, OP_OR, holds, ir_with(b, OP_EQ, size, 0));
    output(l, holds);
}
