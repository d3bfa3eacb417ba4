/* Gives each input its roles, from the origins of the values that it meets in an instruction. */
#include "trace/kernel/ir/origins.h"

#include <stdlib.h>

enum { LARGEST_TILE = 1024, MOST_CONDITION_DEPTH = 4 };

typedef struct {
    const ir_kernel *kernel;
    const ir_origin *of;
    mw_roles *roles;
} reading;

static int count_of(mw_inputs inputs)
{
    return __builtin_popcountll(inputs);
}

static mw_inputs preferring(mw_inputs all, mw_inputs wanted)
{
    return all & wanted ? all & wanted : all;
}

/* In `i < rows * width`, one factor is enough to follow the launch: one that the kernel has least other use
 * for. */
static void note_bound(mw_roles *roles, ir_origin id, ir_origin limit)
{
    if (!limit.times || limit.times & roles->id_bounds)
        return;
    mw_inputs choice = preferring(limit.times, ~roles->divisors);
    choice = preferring(choice, ~(roles->item_strides | roles->group_strides | roles->row_strides));
    const mw_inputs bound = choice & (0 - choice);
    mw_input *input = &roles->inputs[__builtin_ctzll(bound)];
    const mw_inputs times = (id.times | limit.over) & ~bound, over = (id.over | limit.times) & ~bound;
    input->times = times & ~over;
    input->over = over & ~times;
    input->power = limit.degree - id.degree - count_of(input->over) + count_of(input->times);
    roles->id_bounds |= bound;
}

static void note_order(mw_roles *roles, ir_origin x, ir_origin limit)
{
    if (limit.varies)
        return;
    if (x.loads & roles->indices & ~roles->trip_counts)
        roles->table_sizes |= limit.times;
    else if (x.varies & FROM_GROUP)
        note_bound(roles, x, limit);
    else if (x.varies & FROM_DATA)
        roles->thresholds |= limit.times;
    else if (x.varies & (FROM_LOCAL | FROM_WRAPPED))
        roles->lane_bounds |= limit.times;
}

/* `n - i`, which counts what is left or runs backwards, needs as large an n as `i < n` does. */
static void note_limits(const reading *r, const ir_instruction *at)
{
    const unsigned op = at->how.op;
    for (unsigned k = 0; k < 2; k++) {
        const ir_origin x = r->of[at->in[k]], other = r->of[at->in[1 - k]];
        const bool is_taken_away = (op == OP_SUB && k == 1) || (op == OP_ADD && x.is_negated);
        if ((op >= OP_ULT && op <= OP_SLE) || (op >= OP_UMIN && op <= OP_SMAX) ||
            (is_taken_away && x.varies & FROM_GROUP && !(x.varies & FROM_DATA) && !other.is_negated))
            note_order(r->roles, x, other);
    }
}

static void note_tile(const reading *r, const ir_instruction *id, const ir_instruction *factor, bool is_shift)
{
    if (id->how.op != OP_GROUP_ID)
        return;
    if (factor->how.op == OP_LAUNCH && factor->how.detail == IR_LOCAL_SIZE)
        r->roles->global_ids |= 1U << id->how.detail;
    const uint64_t tile = is_shift ? UINT64_C(1) << factor->constant % 64 : factor->constant;
    if (factor->how.op == OP_CONSTANT && tile <= LARGEST_TILE && tile > r->roles->tiles[id->how.detail])
        r->roles->tiles[id->how.detail] = tile;
}

/* The part that operand k plays beside the other. */
static void note_operand(const reading *r, const ir_instruction *at, unsigned k)
{
    mw_roles *roles = r->roles;
    const unsigned op = at->how.op;
    const ir_origin x = r->of[at->in[k]], other = r->of[at->in[1 - k]];
    const ir_instruction *plain = ir_uncast(r->kernel, at->in[k]);
    const mw_inputs numbers = x.varies || !other.varies ? 0 : x.times;
    roles->in_divisors |= ir_is_division(op) && k == 1 && x.varies & FROM_GROUP ? x.numbers : 0;
    if (op == OP_MUL || op == OP_INDEX || (op == OP_SHL && k == 1))
        note_tile(r, ir_uncast(r->kernel, at->in[1 - k]), plain, op == OP_SHL);
    if ((op == OP_MUL || op == OP_INDEX) && other.varies & (FROM_GROUP | FROM_WRAPPED))
        *(other.varies & FROM_LANE ? &roles->item_strides : &roles->group_strides) |= numbers;
    else if ((op == OP_MUL || op == OP_INDEX) && !(other.varies & FROM_LANE))
        roles->row_strides |= numbers;
    else if (op == OP_AND && plain->how.op == OP_ARGUMENT)
        roles->masks |= numbers;
    else if (op == OP_AND || op == OP_UMULHI || (ir_is_division(op) && k == 1))
        *(other.loads && op != OP_UDIV && op != OP_SDIV ? &roles->table_sizes : &roles->divisors) |= numbers;
    else if (op >= OP_SHL && op <= OP_ASHR && k == 1)
        roles->shifts |= x.times;
    else if (op >= OP_EQ && op <= OP_SLE)
        roles->tested |= x.loads;
    else if (ir_is_real_arithmetic(op) && op != OP_ITOF && plain->how.op == OP_LOAD && plain->how.bits >= 32)
        roles->reals |= x.loads;
}

static void note_width(mw_roles *roles, mw_inputs inputs, unsigned bytes)
{
    for (size_t k = 0; k < roles->count; k++)
        if (inputs >> k & 1 && (!roles->inputs[k].access_bytes || bytes < roles->inputs[k].access_bytes))
            roles->inputs[k].access_bytes = bytes;
}

static void note_access(const reading *r, const ir_instruction *access)
{
    mw_roles *roles = r->roles;
    const ir_origin address = r->of[access->in[0]];
    const mw_inputs buffers = mw_ir_buffers_of(r->kernel, access, roles);
    roles->buffers |= buffers;
    roles->in_addresses |= address.numbers;
    roles->byte_strides |= address.unscaled;
    roles->plane_strides |= address.varies & (FROM_GROUP | FROM_WRAPPED) ? address.steps : 0;
    roles->indices |= address.loads;
    roles->local_indices |=
        !(access->target.spaces & 1U << MW_GLOBAL) || (address.varies & FROM_GROUP && address.times)
            ? address.loads
            : 0;
    roles->links |= address.loads & buffers;
    roles->counters |= address.atomics;
    roles->gathered |= address.varies & (FROM_DATA | FROM_REAL) ? buffers : 0;
    roles->appended |= address.atomics ? buffers : 0;
    note_width(roles, buffers | address.unscaled, ir_access_bytes(access));
}

static void note_loop_test(const reading *r, ir_value condition, unsigned depth)
{
    const ir_instruction *test = &r->kernel->code[condition];
    const ir_origin x = r->of[test->in[0]], y = r->of[test->in[1]];
    if (test->how.op < OP_EQ || test->how.op > OP_SLE) {
        for (unsigned k = 0; k < 3 && test->how.bits == 1 && depth < MOST_CONDITION_DEPTH; k++)
            note_loop_test(r, test->in[k], depth + 1);
    } else if (ir_uncast(r->kernel, test->in[0])->how.op == OP_AND) { /* a test of bits counts nothing */
        return;
    } else if ((x.varies | y.varies) & FROM_COUNTER) {
        r->roles->loop_bounds |= x.varies & y.varies & FROM_GROUP
                                     ? (x.numbers ^ y.numbers) | (x.times & y.times)
                                     : x.times | y.times;
        r->roles->trip_counts |= x.loads | y.loads;
    } else if (test->how.op <= OP_NE) {
        r->roles->sentinels |= x.loads | y.loads;
    }
}

static bool ends_a_loop(const ir_kernel *kernel, const ir_block *block)
{
    if (block->exit != IR_BRANCH || block->loop == IR_NONE)
        return false;
    const uint32_t latch = kernel->blocks[block->loop].latch;
    return block->edges[0].block > latch || block->edges[1].block > latch;
}

bool mw_ir_find_roles(const ir_kernel *kernel, mw_roles *roles, mw_error *error)
{
    *roles = (mw_roles){.instructions = kernel->code_count};
    ir_origin *origins = mw_ir_origins(kernel, roles, error);
    if (!origins)
        return false;
    const reading r = {kernel, origins, roles};
    for (const ir_instruction *at = kernel->code; at < kernel->code + kernel->code_count; at++) {
        roles->group_ids |= at->how.op == OP_GROUP_ID ? 1U << at->how.detail : 0;
        roles->local_ids |= at->how.op == OP_LOCAL_ID && at->how.detail < 3 ? 1U << at->how.detail : 0;
        if (ir_is_access(at->how.op))
            note_access(&r, at);
        for (unsigned k = 0; k < 2; k++)
            note_operand(&r, at, k);
    }
    for (const ir_block *block = kernel->blocks; block < kernel->blocks + kernel->block_count; block++)
        if (ends_a_loop(kernel, block))
            note_loop_test(&r, kernel->code[block->end].in[0], 0);
    for (size_t k = 0; k < kernel->code_count; k++)
        note_limits(&r, &kernel->code[k]);
    free(origins);
    return true;
}
