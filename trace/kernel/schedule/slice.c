/* Finds what the device would run, and the part of it that can reach an address or a branch. */
#include "base/alloc.h"
#include "trace/kernel/schedule/plan.h"

#include <stdlib.h>

static bool mark(bool *flag)
{
    const bool is_news = !*flag;
    *flag = true;
    return is_news;
}

static bool is_control(unsigned op)
{
    return op == OP_END || op == OP_COMMIT || op == OP_AWAIT;
}

static uint64_t with_aliases(const plan *p, uint64_t regions)
{
    for (uint64_t rest = regions; rest; rest &= rest - 1)
        regions |= p->program->ties.aliases[__builtin_ctzll(rest)];
    return regions;
}

/* A private variable that is only ever reached at constant offsets stays in registers. A struct argument that
 * is never written is read in place, like any other argument. */
static void find_silent_accesses(plan *p)
{
    const ir_kernel *kernel = p->kernel;
    uint64_t indexed = 0, in_registers = 0;
    for (ir_value v = 0; v < kernel->code_count; v++) {
        const ir_instruction *access = &p->code[v];
        if (!ir_is_access(access->how.op))
            continue;
        if (access->how.op != OP_LOAD)
            p->program->written_regions |= with_aliases(p, access->target.regions);
        if (p->code[access->in[0]].how.op != OP_REGION || access->is_volatile)
            indexed |= access->target.regions;
    }
    for (size_t k = 0; k < kernel->region_count; k++) {
        const uint64_t bit = ir_region_bit(k);
        if (!(indexed & bit) ||
            (kernel->regions[k].parameter != IR_NONE && !(p->program->written_regions & bit)))
            in_registers |= k < 63 ? bit : bit & ~indexed;
    }
    for (ir_value v = 0; v < kernel->code_count; v++) {
        const ir_target *target = &p->code[v].target;
        p->notes[v].is_silent = p->code[v].is_free || (!p->listing && target->spaces == 1U << MW_PRIVATE &&
                                                       !(target->regions & ~in_registers));
    }
}

static bool spread_liveness(plan *p)
{
    bool changed = false;
    for (size_t k = 0; k < p->kernel->move_count; k++)
        if (p->notes[p->kernel->moves[k].phi].is_live)
            changed |= mark(&p->notes[p->kernel->moves[k].value].is_live);
    for (size_t v = p->kernel->code_count; v-- > 0;) {
        p->notes[v].is_live |= ir_is_access(p->code[v].how.op) || is_control(p->code[v].how.op);
        for (int k = 0; k < 3 && p->notes[v].is_live; k++)
            changed |= mark(&p->notes[p->code[v].in[k]].is_live);
    }
    return changed;
}

static void count_uses(plan *p)
{
    for (size_t k = 0; k < p->kernel->move_count; k++)
        p->notes[p->kernel->moves[k].value].uses += p->notes[p->kernel->moves[k].phi].is_live;
    for (size_t v = 0; v < p->kernel->code_count; v++)
        for (int k = 0; k < 3; k++)
            p->notes[p->code[v].in[k]].uses += p->notes[v].is_live;
}

static bool spread_variation(plan *p)
{
    bool changed = false;
    for (ir_value v = 0; v < p->kernel->code_count; v++) {
        const ir_instruction *instruction = &p->code[v];
        const unsigned op = instruction->how.op;
        p->notes[v].varies |= op == OP_LOCAL_ID || op == OP_ATOMIC || op == OP_SCAN ||
                              instruction->target.spaces & 1U << MW_PRIVATE;
        for (int k = 0; k < 3; k++)
            p->notes[v].varies |= p->notes[instruction->in[k]].varies;
    }
    /* Lanes may reach a phi by different ways, unless it is a loop's own. */
    for (size_t k = 0; k < p->kernel->move_count; k++) {
        const ir_move *move = &p->kernel->moves[k];
        const uint32_t block = p->code[move->phi].block;
        if (p->notes[move->value].varies || p->kernel->blocks[block].loop != block)
            changed |= mark(&p->notes[move->phi].varies);
    }
    return changed;
}

/* A needed load makes its regions matter, and with them every store that may reach one. */
static bool spread_need_through_memory(plan *p, ir_value value)
{
    const ir_instruction *access = &p->code[value];
    uint64_t *kept = &p->program->kept_regions;
    bool changed = !p->ignores_branches && mark(&p->notes[ir_guard(access)].is_needed);
    if (p->ignores_branches ? access->target.spaces != 1U << MW_PRIVATE : is_placed(p, value))
        changed |= mark(&p->notes[access->in[0]].is_needed);
    if (access->how.op != OP_LOAD && access->target.regions & *kept)
        changed |= mark(&p->notes[value].is_needed);
    if (p->notes[value].is_needed && access->how.op != OP_STORE && access->target.regions & ~*kept) {
        *kept |= with_aliases(p, access->target.regions);
        changed = true;
    }
    return changed;
}

static bool spread_need(plan *p)
{
    bool changed = false;
    for (size_t k = 0; k < p->kernel->move_count; k++)
        if (p->notes[p->kernel->moves[k].phi].is_needed)
            changed |= mark(&p->notes[p->kernel->moves[k].value].is_needed);
    for (ir_value v = (ir_value)p->kernel->code_count; v-- > 0;) {
        p->notes[v].is_needed |= is_control(p->code[v].how.op) && !p->ignores_branches;
        if (ir_is_access(p->code[v].how.op))
            changed |= spread_need_through_memory(p, v);
        for (int k = 0; k < 3 && p->notes[v].is_needed; k++)
            changed |= mark(&p->notes[p->code[v].in[k]].is_needed);
    }
    return changed;
}

static bool spread_steering(plan *p)
{
    bool changed = false;
    for (size_t k = 0; k < p->kernel->move_count; k++)
        if (p->notes[p->kernel->moves[k].value].is_from_data)
            changed |= mark(&p->notes[p->kernel->moves[k].phi].is_from_data);
    for (ir_value v = 0; v < p->kernel->code_count; v++) {
        p->notes[v].is_from_data |= ir_is_access(p->code[v].how.op);
        for (int k = 0; k < 3; k++)
            p->notes[v].is_from_data |= p->notes[p->code[v].in[k]].is_from_data;
    }
    return changed;
}

/* Data can lengthen a loop by deciding its exit, or by deciding a branch that leads to it. */
static bool is_regular(const plan *p)
{
    const ir_block *blocks = p->kernel->blocks;
    bool data_has_decided = false;
    for (uint32_t k = 0; k < p->kernel->block_count; k++) {
        if (blocks[k].loop == k && data_has_decided)
            return false;
        if (blocks[k].exit != IR_BRANCH || !p->notes[blocks[k].end].is_from_data)
            continue;
        data_has_decided = true;
        for (unsigned edge = 0; edge < 2 && blocks[k].loop != IR_NONE; edge++)
            if (blocks[k].edges[edge].block > blocks[blocks[k].loop].latch)
                return false;
    }
    return true;
}

bool mw_plan_slice(plan *p, mw_error *error)
{
    (void)error;
    const mw_trace_mode mode = p->program->mode;
    find_silent_accesses(p);
    while (spread_liveness(p))
        continue;
    count_uses(p);
    while (spread_variation(p))
        continue;
    p->program->kept_regions =
        mode == MW_TRACE_FULL || mode == MW_TRACE_REFERENCE ? UINT64_MAX : p->program->ties.wanted;
    while (spread_need(p))
        continue;
    while (spread_steering(p))
        continue;
    p->program->is_regular = is_regular(p);
    return true;
}

static void note_uses(const plan *p, region_uses *uses, bool *steers)
{
    const ir_kernel *kernel = p->kernel;
    uses->kept = p->program->kept_regions;
    uses->written = p->program->written_regions;
    for (ir_value v = 0; v < kernel->code_count; v++) {
        if (p->code[v].how.op == OP_ARGUMENT && p->notes[v].is_needed)
            steers[p->code[v].how.detail] = true;
        if (ir_is_access(p->code[v].how.op) && p->notes[p->code[v].in[0]].is_from_data)
            uses->gathered |= p->code[v].target.regions;
    }
    /* A struct that is read from memory may hold any of the arguments. */
    bool reads_struct = false;
    for (size_t k = 0; k < kernel->relocation_count; k++)
        reads_struct |= (uses->kept & ir_region_bit(kernel->relocations[k].region)) != 0;
    for (size_t k = 0; k < kernel->parameter_count; k++) {
        const uint32_t region = kernel->parameters[k].region;
        if (kernel->parameters[k].kind == MW_ARG_VALUE)
            steers[k] |= reads_struct || (region != IR_NONE && uses->kept & ir_region_bit(region));
    }
}

bool mw_plan_uses(const ir_kernel *kernel, const region_ties *ties, region_uses *uses, bool *steers,
                  mw_error *error)
{
    *uses = (region_uses){0};
    for (int ignores_branches = 0; ignores_branches < 2; ignores_branches++) {
        program sliced = {.kernel = kernel, .ties = *ties, .mode = MW_TRACE_SLICED};
        plan p = {.kernel = kernel,
                  .code = kernel->code,
                  .notes = mw_alloc(kernel->code_count, sizeof(note), error),
                  .program = &sliced,
                  .ignores_branches = ignores_branches};
        if (!p.notes)
            return false;
        mw_plan_slice(&p, error);
        if (ignores_branches)
            uses->indexing = sliced.kept_regions;
        else
            note_uses(&p, uses, steers);
        free(p.notes);
    }
    return true;
}
