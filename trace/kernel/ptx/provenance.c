/* Finds where each register may point, whatever the path. PTX has no pointer types, so this follows the
 * addresses of buffers and variables through moves and sums. It only has to be cautious: each pointer carries
 * its region's number, and one that strays outside its target is reported. */
#include "trace/kernel/ptx/lowering.h"

typedef struct {
    uint64_t regions;
    bool is_loaded;
} origin;

typedef struct {
    bool follows_loads; /* the second phase, once the regions are settled */
    bool changed;
} progress;

static void collect(lowering *l, uint32_t index, bool is_written, void *context)
{
    origin *found = context;
    found->regions |= is_written ? 0 : l->registers[index].regions;
    found->is_loaded |= !is_written && l->registers[index].is_loaded;
}

static origin origin_of(lowering *l, const ptx_operand *operand)
{
    origin found = {0};
    const uint32_t region = operand->kind == PTX_VARIABLE ? mw_region_of(l, operand->index) : IR_NONE;
    if (region != IR_NONE)
        found.regions = ir_region_bit(region);
    mw_visit_operand(l, operand, false, collect, &found);
    return found;
}

bool mw_find_parameter(lowering *l, const ptx_operand *address, uint32_t *variable, uint64_t *offset)
{
    const ptx_operand *base = address->kind == PTX_ADDRESS ? mw_item(l, address, 0) : address;
    *variable = IR_NONE;
    *offset = address->value;
    if (base->kind == PTX_VARIABLE && l->module->variables[base->index].space == PTX_PARAM &&
        mw_call_words(l, address) == IR_NONE)
        *variable = base->index;
    if (base->kind == PTX_REGISTER) {
        *variable = l->registers[register_of(l, base)].parameter;
        *offset += l->registers[register_of(l, base)].offset;
    }
    return *variable != IR_NONE;
}

static void count_definition(lowering *l, uint32_t index, bool is_written, void *context)
{
    (void)context;
    if (is_written && l->registers[index].definitions < 2)
        l->registers[index].definitions++;
}

static void count_definitions(lowering *l, void *context)
{
    mw_visit_registers(l, count_definition, context);
}

/* Compilers read a struct argument through a register that holds its address. */
static void follow_parameter(lowering *l, void *context)
{
    (void)context;
    const ptx_statement *s = l->statement;
    const bool adds = mw_has_opcode(s, "add") && mw_operand(l, 2)->kind == PTX_INTEGER;
    if ((!adds && !mw_has_opcode(s, "mov") && !mw_has_opcode(s, "cvta")) ||
        mw_operand(l, 0)->kind != PTX_REGISTER)
        return;
    const uint32_t result = register_of(l, mw_operand(l, 0));
    uint32_t variable;
    uint64_t offset;
    if (l->registers[result].definitions == 1 && mw_find_parameter(l, mw_operand(l, 1), &variable, &offset)) {
        l->registers[result].parameter = variable;
        l->registers[result].offset = offset + (adds ? mw_operand(l, 2)->value : 0);
    }
}

typedef struct {
    origin from;
    progress *state;
} update;

static void give(lowering *l, uint32_t index, bool is_written, void *context)
{
    const update *u = context;
    register_state *r = &l->registers[index];
    const bool is_loaded = u->from.is_loaded && u->state->follows_loads;
    (void)is_written;
    u->state->changed |= (u->from.regions & ~r->regions) || is_loaded > r->is_loaded;
    r->regions |= u->from.regions;
    r->is_loaded |= is_loaded;
}

static void follow_access(lowering *l, bool is_store, progress *state)
{
    const ptx_operand *address = mw_operand(l, !is_store), *data = mw_operand(l, is_store);
    const uint32_t words = mw_call_words(l, address);
    const unsigned bytes = type_bits(l->types[0]) / 8;
    uint32_t variable;
    uint64_t offset;
    const bool is_parameter = mw_find_parameter(l, address, &variable, &offset);
    for (unsigned k = 0; k < mw_vector_length(l) && !l->b->failed; k++) {
        const ptx_operand *item = mw_item(l, data, k);
        update u = {{.is_loaded = words == IR_NONE && !is_parameter && !is_real(l->types[0]) && bytes >= 4},
                    state};
        if (is_store) {
            u.from = origin_of(l, item);
            if (words != IR_NONE)
                give(l, words + k * bytes / 8, true, &u);
            continue;
        }
        if (words != IR_NONE)
            collect(l, words + k * bytes / 8, false, &u.from);
        if (is_parameter)
            u.from.regions = mw_parameter_regions(l, variable, offset + k * bytes, bytes);
        mw_visit_operand(l, item, true, give, &u);
    }
}

/* Beside an operand that is known to be a pointer, a loaded one is the offset. */
static origin combine_operands(lowering *l)
{
    const ptx_statement *s = l->statement;
    const bool multiplies = s->opcode[0] == 'm' && l->kind->traits & DISPLACES;
    const bool has_one = mw_has_opcode(s, "sub") || mw_has_opcode(s, "shfl");
    origin pointers = {0};
    bool others_are_loaded = false;
    for (unsigned k = multiplies ? 3 : 1; k < (has_one ? 2 : s->operand_count); k++) {
        const origin each = origin_of(l, mw_operand(l, k));
        pointers.regions |= each.regions;
        *(each.regions ? &pointers.is_loaded : &others_are_loaded) |= each.is_loaded;
    }
    pointers.is_loaded |= others_are_loaded && (l->kind->traits & POINTS || !pointers.regions);
    return pointers;
}

static void follow_statement(lowering *l, void *context)
{
    const ptx_statement *s = l->statement;
    update u = {{.is_loaded = true}, context};
    if (mw_has_opcode(s, "st") || mw_has_opcode(s, "ld") || mw_has_opcode(s, "ldu")) {
        follow_access(l, mw_has_opcode(s, "st"), context);
        return;
    }
    if (!l->kind || is_real(l->types[0]) ||
        !(l->kind->traits & (POINTS | DISPLACES) || mw_has_opcode(s, "atom")))
        return;
    if (!mw_has_opcode(s, "atom"))
        u.from = combine_operands(l);
    if (mw_has_opcode(s, "cvta") && !mw_has(l, "to") && u.state->follows_loads) {
        u.from.is_loaded |= !u.from.regions;
        l->generic_regions |= mw_find_target(l, mw_operand(l, 1), mw_state_space(l)).regions;
    }
    mw_visit_operand(l, mw_operand(l, 0), true, give, &u);
}

static uint64_t regions_in(const lowering *l, unsigned spaces)
{
    uint64_t regions = 0;
    for (size_t k = 0; k < l->b->kernel->region_count; k++)
        regions |= spaces >> l->b->kernel->regions[k].space & 1 ? ir_region_bit(k) : 0;
    return regions;
}

void mw_find_provenance(lowering *l)
{
    mw_for_each_statement(l, count_definitions, NULL);
    mw_for_each_statement(l, follow_parameter, NULL);
    l->generic_regions = regions_in(l, 1U << MW_GLOBAL | 1U << MW_CONSTANT);
    for (int phase = 0; phase < 2; phase++)
        for (progress state = {phase, true}; state.changed && !l->b->failed;) {
            state.changed = false;
            mw_for_each_statement(l, follow_statement, &state);
        }
}

ir_target mw_find_target(lowering *l, const ptx_operand *pointer, ptx_space space)
{
    /* NVIDIA's OpenCL keeps what a `constant` pointer points to in global memory. */
    static const unsigned spaces_of[] = {[PTX_GENERIC] = ~0U,
                                         [PTX_GLOBAL] = 1U << MW_GLOBAL,
                                         [PTX_CONST] = 1U << MW_CONSTANT | 1U << MW_GLOBAL,
                                         [PTX_SHARED] = 1U << MW_LOCAL,
                                         [PTX_LOCAL] = 1U << MW_PRIVATE,
                                         [PTX_PARAM] = 1U << MW_PRIVATE};
    const ir_kernel *kernel = l->b->kernel;
    const origin from = origin_of(l, pointer);
    const uint64_t allowed = regions_in(l, spaces_of[space]), shared = regions_in(l, 1U << MW_LOCAL);
    ir_target target = {from.regions & allowed, IR_NONE, 0};
    if (from.is_loaded || !target.regions)
        target.regions |= space == PTX_GENERIC ? l->generic_regions : allowed;
    if (__builtin_popcountll(target.regions) == 1 && target.regions != ir_region_bit(IR_NONE))
        target.region = (uint32_t)__builtin_ctzll(target.regions);
    else if (target.regions & shared)
        target.regions |= shared;
    if (space == PTX_SHARED && target.region == IR_NONE)
        target.region = l->all_shared;
    for (size_t k = 0; k < kernel->region_count; k++)
        target.spaces |=
            target.regions & ir_region_bit(k) ? 1U << kernel->regions[k].space & spaces_of[space] : 0;
    target.spaces += target.spaces ? 0 : 1U << MW_GLOBAL;
    return target;
}
