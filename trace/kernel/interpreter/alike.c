/* Proves that a run of groups all take the same branches, so that a survey need run only one of them.
 *
 * It evaluates the kernel once, on intervals (Cousot and Cousot, 1977): the group's id is the range of the
 * run, and the work-item's id that of a group. A value is tainted if it may differ between two groups of the
 * run for the same work-item. `id < n` is not tainted if it holds for the whole range, so a bounds check
 * separates only the last group from the rest, and `group == 77` only that one. */
#include "trace/kernel/interpreter/interpreter.h"
#include "trace/kernel/ir/evaluate.h"

#include "base/alloc.h"

#include <string.h>

__extension__ typedef __int128 wide;

/* Signed, but for the values of one bit. */
typedef struct value_range {
    int64_t low, high;
    bool is_tainted;
    bool is_reached; /* of a block */
} value_range;

static value_range anything(unsigned bits)
{
    const int64_t most = bits > 1 ? (int64_t)ir_mask(bits - 1) : 1;
    return (value_range){.low = bits > 1 ? -most - 1 : 0, .high = most};
}

static value_range between(wide low, wide high, unsigned bits)
{
    const value_range all = anything(bits);
    return low >= all.low && high <= all.high ? (value_range){.low = (int64_t)low, .high = (int64_t)high}
                                              : all;
}

static value_range exactly(uint64_t value, unsigned bits)
{
    const int64_t number = bits > 1 ? ir_signed(value, bits) : (int64_t)value;
    return (value_range){.low = number, .high = number};
}

static wide smaller(wide a, wide b)
{
    return a < b ? a : b;
}

static wide larger(wide a, wide b)
{
    return a > b ? a : b;
}

static value_range product(value_range a, value_range b, value_range added, unsigned bits)
{
    const wide w = (wide)a.low * b.low, x = (wide)a.low * b.high, y = (wide)a.high * b.low,
               z = (wide)a.high * b.high;
    return between(smaller(smaller(w, x), smaller(y, z)) + added.low,
                   larger(larger(w, x), larger(y, z)) + added.high, bits);
}

static value_range verdict(bool always, bool never)
{
    return (value_range){.low = always, .high = !never};
}

/* For operands that are not negative, on which the signed and the unsigned operation agree. */
static value_range evaluate_natural(ir_operation how, value_range a, value_range b)
{
    const bool shifts = b.low == b.high && b.low < how.bits;
    switch (how.op) {
    case OP_ZEXT: return between(a.low, a.high, how.bits);
    case OP_SEXT: return how.from_bits > 1 ? between(a.low, a.high, how.bits) : anything(how.bits);
    case OP_ULT: return verdict(a.high < b.low, a.low >= b.high);
    case OP_ULE: return verdict(a.high <= b.low, a.low > b.high);
    case OP_AND: return between(how.bits == 1 && a.low && b.low, smaller(a.high, b.high), how.bits);
    case OP_OR:
        return between(larger(a.low, b.low), how.bits == 1 ? a.high | b.high : (wide)a.high + b.high,
                       how.bits);
    case OP_UMIN: return between(smaller(a.low, b.low), smaller(a.high, b.high), how.bits);
    case OP_UMAX: return between(larger(a.low, b.low), larger(a.high, b.high), how.bits);
    case OP_SHL:
        return shifts ? between((wide)a.low << b.low, (wide)a.high << b.low, how.bits) : anything(how.bits);
    case OP_LSHR:
    case OP_ASHR: return shifts ? between(a.low >> b.low, a.high >> b.low, how.bits) : anything(how.bits);
    case OP_UDIV:
    case OP_SDIV: return b.low > 0 ? between(a.low / b.high, a.high / b.low, how.bits) : anything(how.bits);
    case OP_UREM:
    case OP_SREM:
        if (b.low > 0 && b.low == b.high && a.low / b.low == a.high / b.low)
            return between(a.low % b.low, a.high % b.low, how.bits);
        return b.low > 0 ? between(0, b.high - 1, how.bits) : anything(how.bits);
    default: return anything(how.bits);
    }
}

static value_range evaluate(ir_operation how, value_range a, value_range b, value_range c)
{
    const bool are_apart = a.high < b.low || b.high < a.low;
    switch (how.op) {
    case OP_TRUNC: return between(a.low, a.high, how.bits);
    case OP_ADD: return between((wide)a.low + b.low, (wide)a.high + b.high, how.bits);
    case OP_SUB: return between((wide)a.low - b.high, (wide)a.high - b.low, how.bits);
    case OP_MUL: return product(a, b, exactly(0, 1), how.bits);
    case OP_INDEX: return product(a, b, c, how.bits);
    case OP_EQ: return verdict(false, are_apart);
    case OP_NE: return verdict(are_apart, false);
    case OP_SLT: return how.from_bits > 1 ? verdict(a.high < b.low, a.low >= b.high) : anything(1);
    case OP_SLE: return how.from_bits > 1 ? verdict(a.high <= b.low, a.low > b.high) : anything(1);
    case OP_SMIN: return between(smaller(a.low, b.low), smaller(a.high, b.high), how.bits);
    case OP_SMAX: return between(larger(a.low, b.low), larger(a.high, b.high), how.bits);
    case OP_SELECT: return between(smaller(a.low, b.low), larger(a.high, b.high), how.bits);
    default:
        if (how.op == OP_SEXT && how.from_bits > 1)
            return between(a.low, a.high, how.bits);
        return a.low >= 0 && b.low >= 0 ? evaluate_natural(how, a, b) : anything(how.bits);
    }
}

static value_range range_of(const interpreter *m, ir_value value, const value_range *group_ids)
{
    const ir_instruction *instruction = &m->kernel->code[value];
    const ir_operation how = instruction->how;
    const value_range a = m->ranges[instruction->in[0]], b = m->ranges[instruction->in[1]],
                      c = m->ranges[instruction->in[2]];
    const bool are_points = a.low == a.high && b.low == b.high && c.low == c.high;
    value_range range = anything(how.bits);
    bool is_tainted = a.is_tainted || b.is_tainted || c.is_tainted;
    if (how.op == OP_GROUP_ID) {
        range = between(group_ids[how.detail].low, group_ids[how.detail].high, how.bits);
        is_tainted = true;
    } else if (how.op == OP_LOCAL_ID) {
        range = between(0, (how.detail < 3 ? m->launch->local[how.detail] : m->workload.group_items + 1) - 1,
                        how.bits);
    } else if (how.op == OP_SELECT && c.low == c.high) {
        return c.low ? a : b;
    } else if (how.op < OP_PHI && are_points && !(ir_is_division(how.op) && b.low == 0)) {
        const ir_instruction *code = m->kernel->code;
        range = exactly(mw_ir_evaluate(how, (uint64_t)a.low & ir_mask(code[instruction->in[0]].how.bits),
                                       (uint64_t)b.low & ir_mask(code[instruction->in[1]].how.bits),
                                       (uint64_t)c.low & ir_mask(code[instruction->in[2]].how.bits)),
                        how.bits);
    } else if (how.op < OP_PHI) {
        range = evaluate(how, a, b, c);
    } else if (how.op == OP_PHI) {
        is_tainted = m->ranges[value].is_tainted;
    } else {
        is_tainted |= how.op != OP_SHUFFLE && how.op != OP_REDUCE &&
                      (how.op != OP_LOAD || instruction->target.regions & m->program->written_regions);
    }
    range.is_tainted = is_tainted && range.low < range.high;
    return range;
}

/* Whether an instruction can make one group's outline differ from another's. */
static bool parts_groups(const interpreter *m, const ir_instruction *instruction)
{
    const unsigned op = instruction->how.op, spaces = instruction->target.spaces;
    const bool is_placed = (op == OP_ATOMIC && spaces == 1U << MW_GLOBAL) || (spaces & (spaces - 1));
    return m->ranges[ir_guard(instruction)].is_tainted ||
           ((op == OP_END || is_placed) && m->ranges[instruction->in[0]].is_tainted);
}

/* Returns whether a back edge tainted a phi, so that the loop must be looked at again. */
static bool follow_edges(const interpreter *m, uint32_t index)
{
    const ir_block *block = &m->kernel->blocks[index];
    const value_range condition = m->ranges[m->kernel->code[block->end].in[0]];
    bool goes_back = false;
    for (unsigned k = 0; k < ir_edge_count(block); k++) {
        const ir_edge *edge = &block->edges[k];
        if (block->exit == IR_BRANCH && (k ? condition.low > 0 : condition.high == 0))
            continue;
        m->ranges[m->kernel->code_count + edge->block].is_reached = true;
        for (uint32_t j = edge->first_move; j < edge->first_move + edge->move_count; j++) {
            const ir_move *move = &m->kernel->moves[j];
            const bool is_news = m->ranges[move->value].is_tainted && !m->ranges[move->phi].is_tainted;
            m->ranges[move->phi].is_tainted |= is_news;
            goes_back |= is_news && edge->block <= index;
        }
    }
    return goes_back;
}

static void find_box(const interpreter *m, uint64_t first, uint64_t last, value_range *ids)
{
    for (int k = 0; k < 3; k++) {
        const uint64_t size = m->group_counts[k];
        ids[k] =
            first / size == last / size ? between(first % size, last % size, 64) : between(0, size - 1, 64);
        first /= size;
        last /= size;
    }
}

static bool are_alike(const interpreter *m, uint64_t first, uint64_t last)
{
    const ir_kernel *kernel = m->kernel;
    value_range ids[3], *blocks = m->ranges + kernel->code_count;
    find_box(m, first, last, ids);
    memset(blocks, 0, kernel->block_count * sizeof *blocks);
    for (size_t k = 0; k < kernel->move_count; k++)
        m->ranges[kernel->moves[k].phi].is_tainted = false;
    blocks[0].is_reached = true;
    for (bool again = true; again;) {
        again = false;
        for (uint32_t k = 0; k < kernel->block_count; k++) {
            for (ir_value v = kernel->blocks[k].first; blocks[k].is_reached && v <= kernel->blocks[k].end;
                 v++) {
                if (!kernel->code[v].is_fixed)
                    m->ranges[v] = range_of(m, v, ids);
                if (parts_groups(m, &kernel->code[v]))
                    return false;
            }
            again |= blocks[k].is_reached && follow_edges(m, k);
        }
    }
    return true;
}

bool mw_prepare_alike(interpreter *m, mw_error *error)
{
    m->ranges = mw_alloc_lines((m->kernel->code_count + m->kernel->block_count) * sizeof *m->ranges, error);
    for (size_t v = 0; m->ranges && v < m->kernel->code_count; v++)
        if (m->kernel->code[v].is_fixed)
            m->ranges[v] = exactly(m->fixed[v], m->kernel->code[v].how.bits);
    return m->ranges != NULL;
}

/* A run most often ends with its row of groups, so that is tried before the search. */
uint64_t mw_prove_alike(mw_workload *workload, uint64_t first)
{
    const interpreter *m = (const interpreter *)workload;
    const uint64_t left = workload->group_count - first,
                   row_left = m->group_counts[0] - first % m->group_counts[0];
    uint64_t alike = 1, unproven = left + 1;
    while (alike + 1 < unproven) {
        const uint64_t count = unproven <= left                 ? alike + (unproven - alike) / 2
                               : alike == 2 && alike < row_left ? row_left
                               : alike == row_left              ? alike + 1
                               : alike < left / 2               ? 2 * alike
                                                                : left;
        *(are_alike(m, first, first + count - 1) ? &alike : &unproven) = count;
    }
    return alike;
}
