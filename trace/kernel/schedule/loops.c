/* Stands in for the unrolling of loops whose trip count is not a small constant. A loop of one hyperblock,
 * whose trip count can be worked out before it starts, has several iterations in flight and pays for its
 * counters once for them all. */
#include "trace/kernel/schedule/plan.h"

#include <math.h>

/* Counting the trips, and choosing among the unrolled bodies. */
static const work_count setup_by_warp = {{14, 8, 0, 0}}, setup_by_lane = {{26, 12, 0, 0}};

enum { INDEX_DEPTH = 4 /* instructions between an index and its address */ };

/* Where an unrolled loop's instructions lie, and the block that ends it. */
typedef struct {
    uint32_t header;
    ir_value first, end;
    const ir_block *latch;
} loop;

static trend trend_in(const plan *p, uint32_t block, ir_value value)
{
    return hyperblock_of(p, value) == block ? p->notes[value].trend : TREND_INVARIANT;
}

static trend find_trend(const plan *p, ir_value value)
{
    const ir_instruction *instruction = &p->code[value];
    trend worst = TREND_INVARIANT;
    for (int k = 0; k < 3; k++)
        if (trend_in(p, hyperblock_of(p, value), instruction->in[k]) > worst)
            worst = trend_in(p, hyperblock_of(p, value), instruction->in[k]);
    switch (instruction->how.op) {
    case OP_ZEXT:
    case OP_SEXT:
    case OP_TRUNC:
    case OP_ADD:
    case OP_SUB: return worst;
    case OP_MUL:
    case OP_SHL:
    case OP_INDEX:
        if (p->code[instruction->in[1]].how.op == OP_CONSTANT)
            return worst;
        break;
    case OP_PHI:
    case OP_END:
    case OP_LOAD:
    case OP_STORE:
    case OP_ATOMIC: return TREND_OTHER;
    default: break;
    }
    return worst == TREND_INVARIANT ? worst : TREND_OTHER;
}

static void find_trends(plan *p, const loop *l)
{
    FOR_EACH_MOVE (move, p->kernel, l->latch) {
        const ir_instruction *next = &p->code[move->value];
        if (p->code[move->phi].block == l->header && next->how.op == OP_ADD && next->in[0] == move->phi &&
            p->code[next->in[1]].how.op == OP_CONSTANT)
            p->notes[move->phi].trend = TREND_LINEAR;
    }
    for (ir_value v = l->first; v < l->end; v++)
        if (p->notes[v].trend != TREND_LINEAR)
            p->notes[v].trend = find_trend(p, v);
}

/* The step of the counter that `value` is, before or after it is advanced; 0 if it is none. */
static ir_value step_of(const plan *p, const loop *l, ir_value value)
{
    FOR_EACH_MOVE (move, p->kernel, l->latch) {
        const ir_instruction *next = &p->code[move->value];
        if (p->code[move->phi].block != l->header || (value != move->phi && value != move->value) ||
            next->how.op != OP_ADD)
            continue;
        for (int k = 0; k < 2; k++)
            if (next->in[k] == move->phi && trend_in(p, l->header, next->in[!k]) == TREND_INVARIANT)
                return next->in[!k];
    }
    return 0;
}

/* A counter with an unknown step might wrap around, unless C's signed arithmetic rules that out. So an H100
 * runs `for (uint i = ...; i < n; i += get_global_size(0))` with one load in flight. */
static bool is_counted(const plan *p, const loop *l)
{
    const ir_instruction *test = &p->code[p->code[l->end].in[0]];
    const bool is_signed = test->how.op == OP_SLT || test->how.op == OP_SLE;
    for (int k = 0; k < 2 && test->how.op >= OP_EQ && test->how.op <= OP_SLE; k++) {
        if (trend_in(p, l->header, test->in[!k]) != TREND_INVARIANT)
            continue;
        const ir_value stride = step_of(p, l, test->in[k]);
        if (trend_in(p, l->header, test->in[k]) == TREND_LINEAR ||
            (is_signed && stride && p->code[stride].how.op != OP_TRUNC))
            return true;
    }
    return false;
}

/* LLVM has already widened every index that cannot wrap around. */
static bool may_wrap(const plan *p, const loop *l, ir_value value, unsigned depth)
{
    const ir_instruction *instruction = &p->code[value];
    if (depth == 0 || trend_in(p, l->header, value) != TREND_LINEAR || instruction->how.op == OP_PHI)
        return false;
    return instruction->how.op == OP_ZEXT || may_wrap(p, l, instruction->in[0], depth - 1) ||
           may_wrap(p, l, instruction->in[1], depth - 1) || may_wrap(p, l, instruction->in[2], depth - 1);
}

static bool is_recomputed(const plan *p, const loop *l, ir_value value)
{
    const ir_operation how = p->code[value].how;
    return p->notes[value].trend == TREND_OTHER ||
           (how.op == OP_INDEX && how.detail != 1 && may_wrap(p, l, value, INDEX_DEPTH));
}

/* Once unrolled, a linear address is a constant offset from the first iteration's, unless its index may wrap.
 */
static void find_overhead(plan *p, const loop *l)
{
    const ir_value condition = p->code[l->end].in[0];
    for (ir_value v = l->first; v <= l->end; v++)
        p->notes[v].is_overhead =
            v == l->end || !is_recomputed(p, l, v) || (v == condition && p->notes[v].uses == 1);
    for (ir_value v = l->end; v-- > l->first;) {
        if (!p->notes[v].is_live || p->notes[v].is_overhead)
            continue;
        for (int k = ir_is_access(p->code[v].how.op); k < 3; k++)
            if (p->code[v].in[k] >= l->first)
                p->notes[p->code[v].in[k]].is_overhead = false;
    }
}

static unsigned at_most(unsigned wanted, unsigned room, unsigned each)
{
    return each && room / each < wanted ? room / each : wanted;
}

static unsigned first_unroll(const plan *p, uint32_t header, unsigned loaded_bytes)
{
    const unsigned requested = p->kernel->blocks[header].requested_unroll;
    return p->kernel->is_optimised ? 1
                                   : at_most(requested ? requested : p->codegen->unroll,
                                             p->codegen->registers.bytes_in_flight, loaded_bytes);
}

/* The back end unrolls a light loop again, as far as registers allow, if all lanes go round together. */
static uint32_t unroll_factor(const plan *p, const loop *l)
{
    unsigned loaded = 0, stored = 0;
    for (ir_value v = l->first; v < l->end; v++)
        if (makes_request(p, v) && p->notes[v].leader == v)
            *(is_awaited(p, v) ? &loaded : &stored) += register_bytes(&p->notes[v]);
    const unsigned requested = p->kernel->blocks[l->header].requested_unroll, usual = p->codegen->unroll;
    const unsigned once = first_unroll(p, l->header, loaded);
    const bool goes_further = !requested && loaded > 0 && !p->notes[p->code[l->end].in[0]].varies;
    const unsigned again = goes_further
                               ? at_most(p->kernel->is_optimised ? usual : usual * usual,
                                         p->codegen->registers.bytes_in_flight * 7 / 8, loaded + stored)
                               : 1;
    return again > once ? again : once ? once : 1;
}

bool mw_plan_loops(plan *p, mw_error *error)
{
    (void)error;
    const ir_block *blocks = p->kernel->blocks;
    for (uint32_t k = 0; k < p->kernel->block_count; k++) {
        const uint32_t last = last_of_hyperblock(p, k);
        if (blocks[k].loop != k || blocks[k].latch != last || blocks[last].exit != IR_BRANCH)
            continue;
        const loop l = {k, blocks[k].first, blocks[last].end, &blocks[last]};
        find_trends(p, &l);
        if (!is_counted(p, &l))
            continue;
        for (uint32_t block = k; block <= last; block++)
            p->program->blocks[block].unroll = unroll_factor(p, &l);
        find_overhead(p, &l);
        p->program->blocks[last].setup =
            p->notes[p->code[l.end].in[0]].varies ? setup_by_lane : setup_by_warp;
        p->program->blocks[last].copies =
            (uint32_t)fmin(first_unroll(p, k, 0), p->program->blocks[last].unroll);
    }
    return true;
}
