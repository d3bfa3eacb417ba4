/* A forward data-flow analysis. Besides the set of things that a value depends on, it keeps the value's
 * leading term, as dimensional analysis would: (i / width) * 4 + 1 is a multiple of an id over `width`. A sum
 * keeps the term that has an id in it, or else the one with more factors. Control dependence is ignored. */
#include "trace/kernel/ir/origins.h"

#include "base/alloc.h"

#include <stdlib.h>

/* Each pass carries values once more round the loops, and through local memory. */
enum { PASSES = 5, MOST_DEGREE = 16, LARGEST_WRAP = 1 << 16 };

typedef struct {
    const ir_kernel *kernel;
    mw_roles *roles;
    ir_origin *values, *stored; /* the second has one for each region */
} analysis;

static mw_inputs input_of(mw_roles *roles, size_t parameter, size_t field)
{
    size_t k = 0;
    while (k < roles->count && (roles->inputs[k].arg != parameter || roles->inputs[k].field != field))
        k++;
    if (k == MW_MOST_INPUTS)
        return 0;
    if (k == roles->count)
        roles->inputs[roles->count++] = (mw_input){.arg = parameter, .field = field};
    return UINT64_C(1) << k;
}

static bool may_touch(const ir_instruction *access, size_t region)
{
    return access->target.region == IR_NONE ? access->target.regions & ir_region_bit(region)
                                            : access->target.region == region;
}

mw_inputs mw_ir_buffers_of(const ir_kernel *kernel, const ir_instruction *access, mw_roles *roles)
{
    mw_inputs buffers = 0;
    for (size_t k = 0; k < kernel->region_count; k++) {
        const uint32_t parameter = kernel->regions[k].parameter;
        if (may_touch(access, k) && parameter != IR_NONE &&
            kernel->parameters[parameter].kind == MW_ARG_BUFFER)
            buffers |= input_of(roles, parameter, 0);
    }
    return buffers;
}

static ir_origin number_at(const analysis *a, uint32_t index, uint64_t offset, unsigned bits)
{
    const ir_parameter *parameter = &a->kernel->parameters[index];
    for (size_t k = 0; bits >= 32 && k < parameter->field_count; k++) {
        const ir_field *field = &parameter->fields[k];
        if (field->offset != offset || mw_scalar_is_real(field->scalar) || mw_scalar_bytes(field->scalar) < 4)
            continue;
        const mw_inputs input = input_of(a->roles, index, k);
        return (ir_origin){.numbers = input, .times = input, .degree = input != 0};
    }
    return (ir_origin){0};
}

/* With the leading term of `lead`. */
static ir_origin mix(ir_origin lead, ir_origin other)
{
    lead.varies |= other.varies;
    lead.numbers |= other.numbers;
    lead.loads |= other.loads;
    lead.atomics |= other.atomics;
    lead.steps |= other.steps;
    lead.unscaled |= other.unscaled;
    return lead;
}

static int weight_of(ir_origin x)
{
    const int factors = x.is_negated && !x.varies ? 0 : __builtin_popcountll(x.times | x.over);
    return (x.varies & FROM_GROUP ? 2 * MW_MOST_INPUTS : 0) + factors;
}

static ir_origin sum(ir_origin x, ir_origin y)
{
    ir_origin both = weight_of(y) > weight_of(x) ? mix(y, x) : mix(x, y);
    both.is_negated &= !x.times && !y.times;
    return both;
}

static ir_origin inverse(ir_origin x)
{
    const mw_inputs times = x.times;
    x.times = x.over;
    x.over = times;
    x.degree = -x.degree;
    return x;
}

static ir_origin product(ir_origin x, ir_origin y)
{
    ir_origin both = mix(x, y);
    both.times |= y.times;
    both.over |= y.over;
    both.degree = abs(x.degree + y.degree) < MOST_DEGREE ? x.degree + y.degree : 0;
    both.is_negated ^= y.is_negated;
    both.unscaled = 0;
    return both;
}

static ir_origin multiplied(const analysis *a, const ir_instruction *at)
{
    ir_origin both = product(a->values[at->in[0]], a->values[at->in[1]]);
    for (unsigned k = 0; k < 2; k++) {
        const ir_origin factor = a->values[at->in[k]], other = a->values[at->in[1 - k]];
        const ir_instruction *plain = ir_uncast(a->kernel, at->in[k]);
        if (!factor.varies && other.varies & FROM_COUNTER)
            both.steps |= factor.times;
        if (plain->how.op == OP_ARGUMENT && other.varies)
            both.unscaled |= factor.times;
        if (plain->how.op == OP_CONSTANT && plain->constant == 1)
            both.unscaled |= other.unscaled;
        both.is_negated ^= plain->how.op == OP_CONSTANT && ir_signed(plain->constant, plain->how.bits) < 0;
    }
    return both;
}

static ir_origin wrapped(ir_origin x)
{
    if (x.varies & FROM_GROUP)
        x.varies = (x.varies & ~(unsigned)FROM_GROUP) | FROM_WRAPPED;
    x.times = x.over = 0;
    x.degree = 0;
    x.is_negated = false;
    return x;
}

static ir_origin coarser(ir_origin x)
{
    x.varies &= ~(unsigned)FROM_LANE;
    return x;
}

static ir_origin difference(ir_origin x, ir_origin y)
{
    if (x.varies && y.times & y.over & ~x.over) /* x - x / n * n, as compilers write a remainder */
        return wrapped(mix(x, y));
    y.is_negated = !y.is_negated && !x.times;
    return y.varies & ~x.varies & FROM_GROUP ? mix(y, x) : mix(x, y);
}

static ir_origin loaded(const analysis *a, const ir_instruction *access)
{
    const ir_kernel *kernel = a->kernel;
    const ir_instruction *address = &kernel->code[access->in[0]];
    const uint32_t owner =
        address->how.op == OP_REGION ? kernel->regions[address->how.detail].parameter : IR_NONE;
    if (owner != IR_NONE && kernel->parameters[owner].kind == MW_ARG_VALUE)
        return number_at(a, owner, access->constant, access->how.bits);
    ir_origin value = {.varies = FROM_DATA, .loads = mw_ir_buffers_of(kernel, access, a->roles)};
    value.atomics = access->how.op == OP_ATOMIC ? value.loads : 0;
    for (size_t k = 0; k < kernel->region_count; k++) {
        if (may_touch(access, k) && kernel->regions[k].space >= MW_LOCAL) {
            value.loads |= a->stored[k].loads;
            value.atomics |= a->stored[k].atomics;
        }
    }
    return value;
}

static ir_origin origin_of(const analysis *a, const ir_instruction *at)
{
    ir_origin x = a->values[at->in[0]];
    const ir_origin y = a->values[at->in[1]], z = a->values[at->in[2]];
    const ir_instruction *second = &a->kernel->code[at->in[1]];
    const uint64_t constant = second->how.op == OP_CONSTANT ? second->constant : 0;
    if (ir_is_real_arithmetic(at->how.op) || ir_is_comparison(at->how.op))
        return (ir_origin){.varies = ((x.varies | y.varies | z.varies) & ~(unsigned)FROM_COUNTER) |
                                     (at->how.op == OP_FTOI && x.varies ? FROM_REAL : 0U)};
    switch (at->how.op) {
    case OP_ARGUMENT: return number_at(a, at->how.detail, at->constant, at->how.bits);
    case OP_GROUP_ID: return (ir_origin){.varies = FROM_GROUP};
    case OP_LOCAL_ID:
        return (ir_origin){.varies = FROM_LOCAL |
                                     (at->how.detail == 0 || at->how.detail == IR_LANE ? FROM_LANE : 0U)};
    case OP_LOAD:
    case OP_ATOMIC: return loaded(a, at);
    case OP_MUL: return multiplied(a, at);
    case OP_INDEX: return sum(multiplied(a, at), z);
    case OP_SHL: x.unscaled = 0; return mix(x, y);
    case OP_LSHR:
    case OP_ASHR: return constant == 32 ? x : coarser(mix(x, y));
    case OP_UDIV:
    case OP_SDIV: return coarser(product(x, inverse(y)));
    case OP_UREM:
    case OP_SREM: return wrapped(mix(x, y));
    case OP_AND:
        return (constant && constant < LARGEST_WRAP && x.varies) || (x.times && y.varies && !x.varies) ||
                       (y.times && x.varies && !y.varies)
                   ? wrapped(mix(x, y))
                   : sum(x, y);
    case OP_SUB: return difference(x, y);
    case OP_XOR: x.is_negated ^= constant == ir_mask(at->how.bits); return constant ? x : sum(x, y);
    case OP_SELECT: x.varies |= z.varies & FROM_DATA; return sum(x, y);
    case OP_SHUFFLE: return x;
    default: return sum(x, y);
    }
}

static void follow_edge(const analysis *a, uint32_t from, const ir_edge *edge)
{
    for (uint32_t k = 0; k < edge->move_count; k++) {
        const ir_move move = a->kernel->moves[edge->first_move + k];
        const ir_instruction *next = ir_uncast(a->kernel, move.value);
        ir_origin *phi = &a->values[move.phi];
        if (edge->block > from) {
            *phi = sum(*phi, a->values[move.value]);
            continue;
        }
        *phi = mix(*phi, a->values[move.value]);
        phi->varies |= ir_is_access(next->how.op) ? 0U : FROM_COUNTER;
        const bool is_step = next->how.op == OP_ADD || next->how.op == OP_SUB || next->how.op == OP_INDEX;
        for (unsigned side = 0; is_step && side < 3; side++)
            phi->steps |= a->values[next->in[side]].varies || next->in[side] == move.phi
                              ? 0
                              : a->values[next->in[side]].times;
    }
}

static void run_block(const analysis *a, uint32_t index)
{
    const ir_block *block = &a->kernel->blocks[index];
    for (ir_value v = index ? block->first : 0; v < block->end; v++) {
        const ir_instruction *at = &a->kernel->code[v];
        if (at->how.op != OP_PHI)
            a->values[v] = origin_of(a, at);
        for (size_t k = 0; at->how.op == OP_STORE && k < a->kernel->region_count; k++)
            if (may_touch(at, k))
                a->stored[k] = mix(a->stored[k], a->values[at->in[1]]);
    }
    for (unsigned k = 0; k < ir_edge_count(block); k++)
        follow_edge(a, index, &block->edges[k]);
}

ir_origin *mw_ir_origins(const ir_kernel *kernel, mw_roles *roles, mw_error *error)
{
    ir_origin *values = mw_alloc(kernel->code_count + kernel->region_count, sizeof *values, error);
    if (!values)
        return NULL;
    const analysis a = {kernel, roles, values, values + kernel->code_count};
    for (unsigned pass = 0; pass < PASSES; pass++)
        for (uint32_t k = 0; k < kernel->block_count; k++)
            run_block(&a, k);
    return values;
}
