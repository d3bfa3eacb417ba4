/* Barriers, and the instructions by which a warp's lanes exchange values. The interpreter runs lanes together
 * whenever it can, so those that a member mask names are there. */
#include "base/alloc.h"
#include "trace/kernel/ptx/operations.h"

static ir_value tally(ir_builder *b, ir_value x, uint32_t is_after)
{
    return mw_ir_append(b, (ir_instruction){.how = {OP_TALLY, 32, 1, is_after}, .in = {x}});
}

void mw_ptx_barrier(lowering *l)
{
    ir_builder *b = l->b;
    const bool reduces = mw_has(l, "red"), wants_all = mw_has(l, "and");
    if (mw_has(l, "warp")) {
        b->kernel->needs_warp_of_32 = true;
        return;
    }
    if (l->statement->operand_count != (reduces ? 3 : 1))
        mw_refuse(l, "barriers for part of a block");
    const ir_value counted = reduces ? tally(b, ir_with(b, OP_XOR, input_bits(l, 2, 1), wants_all), 0) : 0;
    b->is_free = false;
    mw_ir_split_block(b, IR_BARRIER);
    if (!reduces)
        return;
    const ir_value count = tally(b, counted, 1);
    output(l, mw_has(l, "popc") ? count : ir_with(b, wants_all ? OP_EQ : OP_NE, count, 0));
}

/* The third operand holds the last lane that may be read in its low bits, and from bit 8 a mask of the bits
 * that stay the lane's own. */
void mw_ptx_shuffle(lowering *l)
{
    static const char *const modes[] = {"up", "down", "bfly"};
    static const ir_op steps[] = {OP_SUB, OP_ADD, OP_XOR};
    ir_builder *b = l->b;
    const int mode = mw_which(l, modes, MW_COUNT(modes));
    b->is_free = true;
    const ir_value lane = lane_number(b), distance = ir_with(b, OP_AND, input_bits(l, 2, 32), 31),
                   limits = input_bits(l, 3, 32);
    const ir_value fixed = ir_with(b, OP_AND, ir_with(b, OP_LSHR, limits, 8), 31),
                   varying = ir_with(b, OP_XOR, fixed, 31);
    const ir_value first = ir_binary(b, OP_AND, lane, fixed),
                   last = ir_binary(b, OP_OR, first, ir_binary(b, OP_AND, limits, varying));
    const ir_value source = mode < 0 ? ir_binary(b, OP_OR, first, ir_binary(b, OP_AND, distance, varying))
                                     : ir_binary(b, steps[mode], lane, distance);
    const ir_value is_valid =
        mode == 0 ? ir_binary(b, OP_SLE, last, source) : ir_binary(b, OP_SLE, source, last);
    const ir_value chosen = ir_select(b, is_valid, source, lane), value = input(l, 1);
    b->is_free = false;
    mw_write(l, mw_item(l, mw_operand(l, 0), 0), shuffle(b, value, chosen), false);
    if (mw_operand(l, 0)->kind == PTX_PAIR)
        mw_write(l, mw_item(l, mw_operand(l, 0), 1), is_valid, false);
}

static ir_value reduce(ir_builder *b, ir_op combine, ir_value x, ir_value members)
{
    b->kernel->needs_warp_of_32 = true;
    return mw_ir_across_lanes(b, OP_REDUCE, combine, x, members);
}

static ir_value ballot(ir_builder *b, ir_value holds, ir_value members)
{
    const ir_value bit = ir_resize(b, holds, 32, false);
    return reduce(b, OP_OR, ir_binary(b, OP_SHL, bit, lane_number(b)), members);
}

static ir_value member_mask(lowering *l)
{
    return mw_has(l, "sync") ? input_bits(l, 2, 32) : 0;
}

void mw_ptx_vote(lowering *l)
{
    ir_builder *b = l->b;
    const ir_value holds = input_bits(l, 1, 1), members = member_mask(l);
    if (mw_has(l, "ballot")) {
        output(l, ballot(b, holds, members));
        return;
    }
    const ir_value first = reduce(b, mw_has(l, "any") ? OP_OR : OP_AND, holds, members);
    output(l, mw_has(l, "uni") ? ir_binary(b, OP_EQ, first, reduce(b, OP_OR, holds, members)) : first);
}

void mw_ptx_activemask(lowering *l)
{
    output(l, ballot(l->b, ir_constant(l->b, 1, 1), 0));
}

void mw_ptx_match(lowering *l)
{
    ir_builder *b = l->b;
    const ptx_operand *results = mw_operand(l, 0);
    const ir_value members = member_mask(l), present = ballot(b, ir_constant(b, 1, 1), members);
    const ir_value same = ir_binary(b, OP_AND, mw_ir_across_lanes(b, OP_MATCH, 0, input(l, 1), 0), present);
    const ir_value agree = ir_binary(b, OP_EQ, same, present);
    mw_write(l, mw_item(l, results, 0),
             mw_has(l, "all") ? ir_select(b, agree, same, ir_like(b, same, 0)) : same, false);
    if (results->kind == PTX_PAIR)
        mw_write(l, mw_item(l, results, 1), agree, false);
}

void mw_ptx_redux(lowering *l)
{
    static const char *const names[] = {"add", "and", "or", "xor", "min", "max"};
    static const ir_op ops[][2] = {{OP_ADD, OP_ADD}, {OP_AND, OP_AND},   {OP_OR, OP_OR},
                                   {OP_XOR, OP_XOR}, {OP_UMIN, OP_SMIN}, {OP_UMAX, OP_SMAX}};
    const int row = mw_which(l, names, MW_COUNT(names));
    if (row < 0 || is_real(l->types[0])) {
        mw_refuse(l, NULL);
        return;
    }
    const ir_value x = input(l, 1);
    output(l, reduce(l->b, ops[row][l->types[0].kind == PTX_SIGNED], x, member_mask(l)));
}
