/* The tracer computes a buffer's elements whenever a warp loads them, so that must cost little more than a
 * load. What stops a compiler from making vector code of the operations is their checks, for overflow and the
 * like. Most can be made once for all, since the index has a known range: in `hash(n + i) % (i + 1)`, the sum
 * cannot overflow, the hash is not negative and the divisor is positive. So each node gets an interval, and
 * an operation that is proven safe runs unchecked on vectors. Any other runs a lane at a time, as it would in
 * the tree. Equal subexpressions are computed once, and both arms of a choice are computed. */
#include "case/vector_plan.h"

#include "base/alloc.h"
#include "base/vectorised.h"
#include "case/operations.h"

#include <stdlib.h>

enum { MOST_ROWS = 48, VECTOR_LANES = 8, NO_ROW = MOST_ROWS };

__extension__ typedef __int128 wide;

typedef struct {
    wide low, high;
} interval;

/* A value for each lane. The first row is the index. */
typedef struct {
    mw_opcode opcode;
    uint8_t in[3];
    bool is_safe;
} row;

struct mw_vector_plan {
    _Alignas(MW_HOST_LINE_BYTES) int64_t constants[MOST_ROWS][VECTOR_LANES];
    row rows[MOST_ROWS];
    uint8_t order[MOST_ROWS]; /* the rows that are operations */
    unsigned row_count, operation_count, root;
    uint64_t index_count;
};

typedef struct {
    const mw_node *nodes;
    mw_vector_plan *plan;
    interval ranges[MOST_ROWS];
} planner;

static wide smaller(wide a, wide b)
{
    return a < b ? a : b;
}

static wide larger(wide a, wide b)
{
    return a > b ? a : b;
}

/* Wider than 64 bits if the operation may fail, or if it has no vector form for such operands. */
static interval range_of(mw_opcode opcode, interval a, interval b, interval c)
{
    const interval any = {INT64_MIN, INT64_MAX}, unsafe = {INT64_MIN, (wide)INT64_MAX + 1};
    const bool are_natural = a.low >= 0 && b.low >= 0, shifts = are_natural && b.high < 64;
    switch (opcode) {
    case MW_OP_SELECT:
        return (interval){smaller(b.low, c.low), larger(b.high, c.high)};
    case MW_OP_add:
        return (interval){a.low + b.low, a.high + b.high};
    case MW_OP_subtract:
        return (interval){a.low - b.high, a.high - b.low};
    case MW_OP_multiply:
        return are_natural ? (interval){a.low * b.low, a.high * b.high} : unsafe;
    case MW_OP_divide:
        return are_natural && b.low > 0 ? (interval){a.low / b.high, a.high / b.low} : unsafe;
    case MW_OP_remainder:
        return are_natural && b.low > 0 ? (interval){0, b.high - 1} : unsafe;
    case MW_OP_shift_left:
        return shifts ? (interval){a.low << b.low, a.high << b.high} : unsafe;
    case MW_OP_shift_right:
        return shifts ? (interval){a.low >> b.high, a.high >> b.low} : unsafe;
    case MW_OP_bit_and:
        return are_natural ? (interval){0, smaller(a.high, b.high)} : any;
    case MW_OP_bit_or:
    case MW_OP_bit_xor:
        return are_natural ? (interval){0, smaller(a.high + b.high, INT64_MAX)} : any;
    case MW_OP_less:
    case MW_OP_less_equal:
    case MW_OP_equal:
    case MW_OP_not_equal:
        return (interval){0, 1};
    case MW_OP_min:
        return (interval){smaller(a.low, b.low), smaller(a.high, b.high)};
    case MW_OP_max:
        return (interval){larger(a.low, b.low), larger(a.high, b.high)};
    case MW_OP_hash:
        return (interval){0, INT64_MAX};
    case MW_OP_random_bits:
        return any;
    case MW_OP_random:
        return b.low > 0 && b.high <= (wide)1 << 32 ? (interval){0, b.high - 1} : unsafe;
    default:
        return unsafe;
    }
}

static unsigned add_row(planner *p, row wanted, interval range)
{
    mw_vector_plan *plan = p->plan;
    for (unsigned k = 0; k < plan->row_count; k++)
        if (plan->rows[k].opcode == wanted.opcode &&
            memcmp(plan->rows[k].in, wanted.in, sizeof wanted.in) == 0 && p->ranges[k].low == range.low)
            return k;
    if (plan->row_count == MOST_ROWS)
        return NO_ROW;
    const unsigned added = plan->row_count++;
    plan->rows[added] = wanted;
    p->ranges[added] = range;
    for (size_t k = 0; k < VECTOR_LANES; k++)
        plan->constants[added][k] = (int64_t)range.low;
    if (wanted.opcode > MW_OP_INDEX)
        plan->order[plan->operation_count++] = (uint8_t)added;
    return added;
}

static unsigned add_constant(planner *p, int64_t value)
{
    return add_row(p, (row){.opcode = MW_OP_CONSTANT}, (interval){value, value});
}

/* A safe division by a power of two becomes a shift or a mask. */
static bool avoid_division(planner *p, row *r)
{
    const int64_t divisor = (int64_t)p->ranges[r->in[1]].low;
    if ((r->opcode != MW_OP_divide && r->opcode != MW_OP_remainder) || divisor != p->ranges[r->in[1]].high ||
        divisor & (divisor - 1))
        return true;
    r->in[1] = (uint8_t)add_constant(p, r->opcode == MW_OP_divide ? mw_highest_bit(divisor) : divisor - 1);
    r->opcode = r->opcode == MW_OP_divide ? MW_OP_shift_right : MW_OP_bit_and;
    return r->in[1] != NO_ROW;
}

/* The tree skips an arm that no lane takes, so it is the better home for one that is dear or may fail. */
static unsigned plan_node(planner *p, mw_node_id id, bool is_in_arm)
{
    const mw_node *node = &p->nodes[id];
    if (node->opcode == MW_OP_NONE || node->opcode == MW_OP_INDEX)
        return 0;
    if (node->opcode == MW_OP_CONSTANT)
        return add_constant(p, mw_constant_bits(node));
    const mw_node *first = &p->nodes[node->operands[0]];
    if (node->opcode == MW_OP_SELECT && first->opcode == MW_OP_CONSTANT)
        return plan_node(p, node->operands[mw_constant_bits(first) ? 1 : 2], is_in_arm);
    row r = {.opcode = node->opcode};
    for (size_t k = 0; k < MW_COUNT(r.in); k++) {
        r.in[k] = (uint8_t)plan_node(p, node->operands[k], is_in_arm || (k > 0 && r.opcode == MW_OP_SELECT));
        if (r.in[k] == NO_ROW)
            return NO_ROW;
    }
    const interval range = range_of(r.opcode, p->ranges[r.in[0]], p->ranges[r.in[1]], p->ranges[r.in[2]]);
    r.is_safe = range.low >= INT64_MIN && range.high <= INT64_MAX;
    if (r.is_safe)
        return avoid_division(p, &r) ? add_row(p, r, range) : NO_ROW;
    return is_in_arm ? NO_ROW : add_row(p, r, (interval){INT64_MIN, INT64_MAX});
}

bool mw_vector_plan_make(const mw_program *program, uint64_t index_count, mw_vector_plan **plan,
                         mw_error *error)
{
    *plan = NULL;
    if (mw_program_needs_host(program) || index_count - 1 > INT64_MAX)
        return true;
    planner p = {.nodes = program->nodes, .plan = mw_alloc_lines(sizeof **plan, error)};
    if (!p.plan)
        return false;
    p.plan->index_count = index_count;
    add_row(&p, (row){.opcode = MW_OP_INDEX}, (interval){0, index_count - 1});
    p.plan->root = plan_node(&p, program->root, false);
    if (p.plan->root == NO_ROW)
        free(p.plan);
    else
        *plan = p.plan;
    return true;
}

/* Vector units divide only reals. The inverse errs low, so the first estimate falls short by at most 2^14 + 1
 * divisors, and the second by at most one. */
MW_INLINE int64_t quotient_of(int64_t a, int64_t b)
{
    const double inverse = (1 - 0x1p-50) / (double)b;
    const int64_t first = (int64_t)((double)a * inverse), rest = a - first * b;
    const int64_t second = (int64_t)((double)rest * inverse);
    return first + second + (rest - second * b >= b);
}

/* mw_op_random, for a limit up to 2^32. */
MW_INLINE int64_t scale_bits(uint64_t bits, uint64_t limit)
{
    return (int64_t)(((bits >> 32) * limit + ((bits & UINT32_MAX) * limit >> 32)) >> 32);
}

/* The lanes of a row. A constant has one vector, which serves for all. */
typedef struct {
    const int64_t *lanes;
    size_t step_mask;
} source;

/* Sets `out` from the lanes a[k], b[k] and c[k] of the operands, and returns. */
#define RETURN_LANES(expression)                                                                  \
    for (size_t first = 0; first < count; first += VECTOR_LANES) {                                \
        const int64_t *a = x.lanes + (first & x.step_mask), *b = y.lanes + (first & y.step_mask), \
                      *c = z.lanes + (first & z.step_mask);                                       \
        (void)a, (void)b, (void)c;                                                                \
        MW_ONE_VECTOR                                                                             \
        for (size_t k = 0; k < VECTOR_LANES; k++)                                                 \
            out[first + k] = (expression);                                                        \
    }                                                                                             \
    return

MW_INLINE void run_safely(mw_opcode opcode, source x, source y, source z, size_t count, int64_t *out)
{
    /* One amount for all lanes makes better vector code. */
    const int64_t amount = y.step_mask ? 0 : y.lanes[0];
    if (opcode == MW_OP_shift_right && !y.step_mask) {
        RETURN_LANES((int64_t)((uint64_t)a[k] >> amount));
    }
    switch (opcode) {
    case MW_OP_SELECT:
        RETURN_LANES(c[k] ^ ((b[k] ^ c[k]) & -(int64_t)(a[k] != 0)));
    case MW_OP_add:
        RETURN_LANES(a[k] + b[k]);
    case MW_OP_subtract:
        RETURN_LANES(a[k] - b[k]);
    case MW_OP_multiply:
        RETURN_LANES(a[k] * b[k]);
    case MW_OP_divide:
        RETURN_LANES(quotient_of(a[k], b[k]));
    case MW_OP_remainder:
        RETURN_LANES(a[k] - quotient_of(a[k], b[k]) * b[k]);
    case MW_OP_shift_left:
        RETURN_LANES(a[k] << b[k]);
    case MW_OP_shift_right:
        RETURN_LANES((int64_t)((uint64_t)a[k] >> b[k]));
    case MW_OP_bit_and:
        RETURN_LANES(a[k] & b[k]);
    case MW_OP_bit_or:
        RETURN_LANES(a[k] | b[k]);
    case MW_OP_bit_xor:
        RETURN_LANES(a[k] ^ b[k]);
    case MW_OP_less:
        RETURN_LANES(a[k] < b[k]);
    case MW_OP_less_equal:
        RETURN_LANES(a[k] <= b[k]);
    case MW_OP_equal:
        RETURN_LANES(a[k] == b[k]);
    case MW_OP_not_equal:
        RETURN_LANES(a[k] != b[k]);
    case MW_OP_min:
        RETURN_LANES(mw_op_min(a[k], b[k], NULL));
    case MW_OP_max:
        RETURN_LANES(mw_op_max(a[k], b[k], NULL));
    case MW_OP_hash:
        RETURN_LANES(mw_op_hash(a[k], 0, NULL));
    case MW_OP_random_bits:
        RETURN_LANES(mw_op_random_bits(a[k], b[k], NULL));
    default:
        RETURN_LANES(scale_bits((uint64_t)a[k], (uint64_t)b[k]));
    }
}

static bool run_checked(mw_opcode opcode, source a, source b, size_t count, int64_t *out)
{
    for (size_t k = 0; k < count; k++)
        out[k] = a.lanes[a.step_mask & k];
    if (!mw_run_operation(opcode, out, b.lanes, !b.step_mask, count, out))
        return false;
    for (size_t k = count; k % VECTOR_LANES; k++)
        out[k] = out[0];
    return true;
}

MW_INLINE source source_of(const mw_vector_plan *plan, int64_t (*values)[MW_BATCH_LANES], unsigned index)
{
    return plan->rows[index].opcode == MW_OP_CONSTANT ? (source){plan->constants[index], 0}
                                                      : (source){values[index], SIZE_MAX};
}

/* Spare lanes of the last vector take the index 0, so that they too stay within the intervals. */
MW_VECTORISED bool mw_vector_plan_run(const mw_vector_plan *plan, const uint64_t *indices, size_t count,
                                      uint64_t mask, uint64_t *bits)
{
    _Alignas(MW_HOST_LINE_BYTES) int64_t values[MOST_ROWS][MW_BATCH_LANES];
    const uint64_t last = plan->index_count - 1;
    uint64_t beyond = 0;
    if (count % VECTOR_LANES)
        memset(&values[0][count - count % VECTOR_LANES], 0, VECTOR_LANES * sizeof **values);
    for (size_t k = 0; k < count; k++) {
        values[0][k] = (int64_t)indices[k];
        beyond |= indices[k] | (last - indices[k]);
    }
    if (beyond >> 63)
        return false;
    for (unsigned k = 0; k < plan->operation_count; k++) {
        const row *r = &plan->rows[plan->order[k]];
        const source a = source_of(plan, values, r->in[0]), b = source_of(plan, values, r->in[1]);
        if (r->is_safe)
            run_safely(r->opcode, a, b, source_of(plan, values, r->in[2]), count, values[plan->order[k]]);
        else if (!run_checked(r->opcode, a, b, count, values[plan->order[k]]))
            return false;
    }
    const source root = source_of(plan, values, plan->root);
    if (root.step_mask)
        for (size_t k = 0; k < count; k++)
            bits[k] = (uint64_t)root.lanes[k] & mask;
    else
        for (size_t k = 0; k < count; k++)
            bits[k] = (uint64_t)root.lanes[0] & mask;
    return true;
}
