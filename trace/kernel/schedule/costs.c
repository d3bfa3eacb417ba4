/* How many machine instructions each of ours stands for. The counts follow NVIDIA's SASS; other GPUs differ
 * by less than a memory-bound kernel can notice. */
#include "trace/kernel/schedule/plan.h"

/* Each cost is {all, integer, double, special}, and `wide` is for 64 bits. */
static const struct {
    work_count narrow, wide;
} costs[OP_COUNT] = {
    /* clang-format off */
    /*                    up to 32 bits       64 bits */
    [OP_ARGUMENT]      = {{{ 1,  0, 0, 0}}, {{  1,  0,  0, 0}}},
    [OP_REGION]        = {{{ 1,  0, 0, 0}}, {{  1,  0,  0, 0}}},
    [OP_LAUNCH]        = {{{ 1,  0, 0, 0}}, {{  1,  0,  0, 0}}},
    [OP_ADD]           = {{{ 1,  1, 0, 0}}, {{  2,  2,  0, 0}}},
    [OP_SUB]           = {{{ 1,  1, 0, 0}}, {{  2,  2,  0, 0}}},
    [OP_MUL]           = {{{ 1,  0, 0, 0}}, {{  3,  0,  0, 0}}},
    [OP_INDEX]         = {{{ 1,  2, 0, 0}}, {{  2,  2,  0, 0}}},
    [OP_SHL]           = {{{ 1,  1, 0, 0}}, {{  2,  2,  0, 0}}},
    [OP_LSHR]          = {{{ 1,  1, 0, 0}}, {{  2,  2,  0, 0}}},
    [OP_ASHR]          = {{{ 1,  1, 0, 0}}, {{  2,  2,  0, 0}}},
    [OP_AND]           = {{{ 1,  1, 0, 0}}, {{  2,  2,  0, 0}}},
    [OP_OR]            = {{{ 1,  1, 0, 0}}, {{  2,  2,  0, 0}}},
    [OP_XOR]           = {{{ 1,  1, 0, 0}}, {{  2,  2,  0, 0}}},
    [OP_UMIN]          = {{{ 1,  1, 0, 0}}, {{  4,  4,  0, 0}}},
    [OP_UMAX]          = {{{ 1,  1, 0, 0}}, {{  4,  4,  0, 0}}},
    [OP_SMIN]          = {{{ 1,  1, 0, 0}}, {{  4,  4,  0, 0}}},
    [OP_SMAX]          = {{{ 1,  1, 0, 0}}, {{  4,  4,  0, 0}}},
    [OP_EQ]            = {{{ 1,  1, 0, 0}}, {{  2,  2,  0, 0}}},
    [OP_NE]            = {{{ 1,  1, 0, 0}}, {{  2,  2,  0, 0}}},
    [OP_ULT]           = {{{ 1,  1, 0, 0}}, {{  2,  2,  0, 0}}},
    [OP_ULE]           = {{{ 1,  1, 0, 0}}, {{  2,  2,  0, 0}}},
    [OP_SLT]           = {{{ 1,  1, 0, 0}}, {{  2,  2,  0, 0}}},
    [OP_SLE]           = {{{ 1,  1, 0, 0}}, {{  2,  2,  0, 0}}},
    [OP_SELECT]        = {{{ 1,  1, 0, 0}}, {{  2,  2,  0, 0}}},
    [OP_UMULHI]        = {{{ 1,  0, 0, 0}}, {{  6,  2,  0, 0}}},
    [OP_SMULHI]        = {{{ 1,  0, 0, 0}}, {{ 12,  8,  0, 0}}},
    [OP_POPCOUNT]      = {{{ 1,  0, 0, 1}}, {{  3,  1,  0, 2}}},
    [OP_CLZ]           = {{{ 2,  1, 0, 1}}, {{  5,  4,  0, 1}}},
    [OP_CTZ]           = {{{ 2,  0, 0, 2}}, {{  6,  4,  0, 2}}},
    [OP_REVERSE]       = {{{ 1,  1, 0, 0}}, {{  2,  2,  0, 0}}},
    [OP_UDIV]          = {{{17,  8, 0, 3}}, {{ 70, 35,  0, 3}}},
    [OP_UREM]          = {{{16,  7, 0, 3}}, {{ 70, 35,  0, 3}}},
    [OP_SDIV]          = {{{24, 14, 0, 3}}, {{ 85, 50,  0, 3}}},
    [OP_SREM]          = {{{22, 12, 0, 3}}, {{ 85, 50,  0, 3}}},
    [OP_FADD]          = {{{ 1,  0, 0, 0}}, {{  1,  0,  1, 0}}},
    [OP_FSUB]          = {{{ 1,  0, 0, 0}}, {{  1,  0,  1, 0}}},
    [OP_FMUL]          = {{{ 1,  0, 0, 0}}, {{  1,  0,  1, 0}}},
    [OP_FMA]           = {{{ 1,  0, 0, 0}}, {{  1,  0,  1, 0}}},
    [OP_FDIV]          = {{{ 6,  1, 0, 1}}, {{ 16,  3,  8, 1}}},
    [OP_FMIN]          = {{{ 1,  1, 0, 0}}, {{  4,  3,  1, 0}}},
    [OP_FMAX]          = {{{ 1,  1, 0, 0}}, {{  4,  3,  1, 0}}},
    [OP_FCMP]          = {{{ 1,  1, 0, 0}}, {{  1,  0,  1, 0}}},
    [OP_FTOF]          = {{{ 1,  0, 0, 0}}, {{  1,  0,  0, 1}}},
    [OP_FTOI]          = {{{ 1,  0, 0, 1}}, {{  1,  0,  0, 1}}},
    [OP_ITOF]          = {{{ 1,  0, 0, 1}}, {{  1,  0,  0, 1}}},
    [OP_FPICK]         = {{{ 2,  2, 0, 0}}, {{  3,  2,  1, 0}}},
    [OP_FROUND]        = {{{ 1,  0, 0, 1}}, {{  1,  0,  0, 1}}},
    [OP_NATIVE]        = {{{ 2,  0, 0, 1}}, {{ 12,  3,  5, 1}}},
    [OP_ROOT]          = {{{ 5,  1, 0, 1}}, {{ 16,  3,  8, 1}}},
    [OP_EXPONENTIAL]   = {{{ 9,  1, 0, 1}}, {{ 30,  5, 15, 0}}},
    [OP_TRIGONOMETRIC] = {{{24,  8, 0, 2}}, {{ 50, 12, 22, 2}}},
    [OP_POWER]         = {{{65, 20, 0, 4}}, {{160, 35, 85, 2}}},
    [OP_LOCAL_ID]      = {{{ 1,  0, 0, 0}}, {{  1,  0,  0, 0}}},
    [OP_GROUP_ID]      = {{{ 3,  1, 0, 0}}, {{  3,  1,  0, 0}}},
    [OP_SHUFFLE]       = {{{ 1,  0, 0, 0}}, {{  2,  0,  0, 0}}},
    [OP_REDUCE]        = {{{10,  0, 0, 0}}, {{ 20,  0,  0, 0}}},
    [OP_SCAN]          = {{{11,  0, 0, 0}}, {{ 22,  0,  0, 0}}},
    [OP_MATCH]         = {{{ 1,  0, 0, 1}}, {{  1,  0,  0, 1}}},
    /* clang-format on */
};

/* Division by a constant is a multiplication and a few shifts. */
static const work_count by_constant[] = {{{3, 1, 0, 0}}, {{9, 4, 0, 0}}};
static const work_count one_instruction = {{1, 0, 0, 0}}, nothing = {{0}};

static bool fits_32_bits(const plan *p, ir_value value)
{
    const ir_instruction *instruction = &p->code[value];
    switch (instruction->how.op) {
    case OP_CONSTANT: return instruction->constant + (UINT64_C(1) << 31) < UINT64_C(3) << 31;
    case OP_ZEXT:
    case OP_SEXT:
    case OP_LAUNCH:
    case OP_GROUP_ID: return true;
    case OP_LSHR: return p->code[instruction->in[1]].constant >= 32;
    case OP_INDEX: return instruction->how.detail == 1;
    default: return instruction->how.bits <= 32;
    }
}

static bool is_wide(const plan *p, const ir_instruction *instruction)
{
    const ir_operation how = instruction->how;

    /* One instruction multiplies 32 bits by 32 into 64. A 64-bit division checks for the short case. */
    if (how.op == OP_MUL || how.op == OP_INDEX || ir_is_division(how.op))
        return !fits_32_bits(p, instruction->in[0]) || !fits_32_bits(p, instruction->in[1]);
    return how.bits > 32 || how.from_bits > 32;
}

/* Where addresses have 32 bits, an index that wraps around is no obstacle to `address + constant`. */
static bool is_short_offset(const plan *p, const ir_instruction *instruction)
{
    const ir_value index = holder_of(p, instruction->in[0]);
    return instruction->how.op == OP_INDEX && instruction->how.detail == 1 && p->notes[index].uses == 1 &&
           p->code[index].how.op == OP_ADD && p->code[p->code[index].in[1]].how.op == OP_CONSTANT;
}

static work_count cost_of(const plan *p, ir_value value)
{
    const ir_instruction *instruction = &p->code[value], *second = &p->code[instruction->in[1]];
    const bool wide = is_wide(p, instruction);
    ir_op op = instruction->how.op;
    if (instruction->is_free)
        return nothing;
    if (op == OP_MATRIX)
        return (work_count){{[MW_PIPE_ISSUE] = 1, [MW_PIPE_MATRIX] = instruction->how.detail}};
    if (op == OP_END) {
        const ir_block *block = &p->kernel->blocks[instruction->block];
        const bool falls_through = block->exit == IR_JUMP && block->edges[0].block > instruction->block;
        return falls_through || p->program->blocks[instruction->block].runs_on ? nothing : one_instruction;
    }
    if (op == OP_INDEX && instruction->how.detail == 1)
        return one_instruction; /* with a 64-bit result it takes two passes */
    if (ir_is_division(op) && second->how.op == OP_CONSTANT)
        return by_constant[wide];
    if (op == OP_LSHR && second->how.op == OP_CONSTANT && second->constant == 32)
        return nothing; /* the other register of the pair */
    if (p->kernel->has_fast_math && !wide && (op == OP_FDIV || (op >= OP_ROOT && op <= OP_POWER)))
        op = OP_NATIVE;
    return wide ? costs[op].wide : costs[op].narrow;
}

static bool is_logic(unsigned op)
{
    return op == OP_AND || op == OP_OR || op == OP_XOR;
}

/* Pairs that make one instruction: multiply and add, shift and add, and three-way sums and logic. */
static bool fuses(const ir_instruction *producer, const ir_instruction *consumer)
{
    const unsigned first = producer->how.op, second = consumer->how.op;
    if (second == OP_FADD || second == OP_FSUB)
        return first == OP_FMUL;
    if (second == OP_ADD || second == OP_SUB)
        return first == OP_MUL || first == OP_SHL || first == OP_ADD || first == OP_SUB;
    if (is_logic(second) && consumer->how.bits == 1)
        return ir_is_comparison(first);
    return is_logic(first) && is_logic(second);
}

static void fuse(plan *p, ir_value value)
{
    for (int k = 0; k < 2; k++) {
        const ir_value producer = p->code[value].in[k];
        const note *before = &p->notes[producer];
        if (before->uses == 1 && before->cost.pipes[MW_PIPE_ISSUE] > 0 &&
            p->code[producer].block == p->code[value].block &&
            before->is_overhead == p->notes[value].is_overhead &&
            fuses(&p->code[producer], &p->code[value])) {
            p->notes[value].cost = nothing;
            return;
        }
    }
}

bool mw_plan_costs(plan *p, mw_error *error)
{
    (void)error;
    for (ir_value v = 0; v < p->kernel->code_count; v++) {
        if (!p->notes[v].is_live)
            continue;
        p->notes[v].cost = cost_of(p, v);
        fuse(p, v);
        if (is_short_offset(p, &p->code[v]))
            p->notes[v].cost = p->notes[holder_of(p, p->code[v].in[0])].cost = nothing;
    }
    return true;
}
