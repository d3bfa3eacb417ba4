/* Gives a region to each buffer, and to each variable that the kernel uses; and reads its parameters. */
#include "base/alloc.h"
#include "base/text.h"
#include "trace/kernel/ptx/lowering.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_ALIGNMENT_BYTES = 256, SHARED_ALIGNMENT_BYTES = 16, MAX_REGIONS = 16384 };

static uint32_t add_region(lowering *l, ir_region made, const char *name, size_t length)
{
    ir_kernel *kernel = l->b->kernel;
    if (kernel->region_count == MAX_REGIONS)
        mw_ir_fail(l->b, "the kernel uses over %d buffers and variables", MAX_REGIONS);
    made.name = l->b->failed ? NULL : mw_format(l->b->error, "%.*s", (int)length, name);
    if (!succeeded(l, made.name &&
                          mw_grow(kernel->regions, l->region_capacity, kernel->region_count, l->b->error))) {
        free(made.name);
        return IR_NONE;
    }
    kernel->regions[kernel->region_count] = made;
    return (uint32_t)kernel->region_count++;
}

/* Each frame has its own stack, and shares every other variable. */
static uint64_t key_of(const lowering *l, uint32_t variable)
{
    return (l->module->variables[variable].space == PTX_LOCAL ? (uint64_t)l->frame << 32 : 0) | variable;
}

uint32_t mw_region_of(const lowering *l, uint32_t variable)
{
    const ptx_variable *v = &l->module->variables[variable];
    const bool is_dynamic = v->space == PTX_SHARED && v->bytes == 0;
    return (uint32_t)(mw_id_map_get(&l->regions, is_dynamic ? PTX_NONE : key_of(l, variable)) - 1);
}

/* C++ ends a mangled name with the source's own and its length, and OpenCL compilers put the kernel's before
 * it. */
static const char *source_name(const char *name, size_t *length)
{
    if (mw_starts_with(name, "__local_depot"))
        name = "stack frame";
    if (strcmp(name, "global_smem") == 0) /* Triton's */
        name = "shared memory";
    const char *dollar = strrchr(name, '$');
    if (dollar && dollar > name && dollar[1] == '_' && dollar[2])
        name = dollar + 2;
    *length = strlen(name);
    for (const char *at = name; mw_starts_with(name, "_Z") && *at; at++) {
        char *start;
        const size_t claimed = isdigit((unsigned char)*at) ? strtoul(at, &start, 10) : 0;
        if (claimed == 0 || claimed > strlen(start))
            continue;
        const char *rest = start + claimed;
        if (!*rest || strcmp(rest, "E") == 0 || (*rest == '_' && !rest[strspn(rest, "_0123456789")])) {
            *length = claimed;
            return start;
        }
    }
    return name;
}

static bool is_buffer_in(const lowering *l, size_t index, uint32_t variable)
{
    return l->slots[index].variable == variable && l->b->kernel->parameters[index].kind != MW_ARG_VALUE;
}

static void give_initial_value(lowering *l, ir_region *r, const ptx_variable *v)
{
    r->initial = mw_alloc(v->bytes, 1, l->b->error);
    if (succeeded(l, r->initial) && v->initial)
        memcpy(r->initial, v->initial, v->bytes);
}

/* A parameter's region is a copy of it, for a kernel that indexes it or takes its address. */
static void add_variable(lowering *l, uint32_t variable)
{
    static const mw_space spaces[] = {[PTX_GLOBAL] = MW_GLOBAL,
                                      [PTX_CONST] = MW_CONSTANT,
                                      [PTX_SHARED] = MW_LOCAL,
                                      [PTX_LOCAL] = MW_PRIVATE,
                                      [PTX_PARAM] = MW_PRIVATE};
    const ptx_variable *v = &l->module->variables[variable];
    if (v->space == PTX_HANDLE || mw_region_of(l, variable) != IR_NONE)
        return;
    ir_region made = {.space = spaces[v->space],
                      .parameter = IR_NONE,
                      .bytes = v->bytes,
                      .element_bytes = (type_bits(v->type) + 7) / 8,
                      .alignment_bytes = v->alignment_bytes,
                      .is_dynamic = v->space == PTX_SHARED && v->bytes == 0};
    if (v->space == PTX_SHARED && made.alignment_bytes < SHARED_ALIGNMENT_BYTES)
        made.alignment_bytes = SHARED_ALIGNMENT_BYTES;
    made.alignment_bytes += made.alignment_bytes == 0;
    for (size_t k = 0; v->space != PTX_PARAM && k < l->b->kernel->parameter_count; k++)
        made.parameter = is_buffer_in(l, k, variable) ? (uint32_t)k : made.parameter;
    size_t length;
    const char *name = source_name(v->name, &length);
    const uint32_t index = add_region(l, made, name, length);
    if (!succeeded(l, !l->b->failed &&
                          mw_id_map_put(&l->regions, made.is_dynamic ? PTX_NONE : key_of(l, variable),
                                        index + 1U, l->b->error)))
        return;
    if (made.parameter != IR_NONE)
        l->b->kernel->parameters[made.parameter].region = index;
    else if (v->space != PTX_SHARED && v->space != PTX_LOCAL)
        give_initial_value(l, &l->b->kernel->regions[index], v);
}

/* `context` is where to note the dynamic shared memory, which must be placed after the rest. */
static void add_variables_of_statement(lowering *l, void *context)
{
    for (unsigned k = 0; k < l->statement->operand_count; k++) {
        const ptx_operand *operand = mw_operand(l, k),
                          *base = operand->kind == PTX_ADDRESS ? mw_item(l, operand, 0) : operand;
        const ptx_variable *v = base->kind == PTX_VARIABLE ? &l->module->variables[base->index] : NULL;
        if (v && v->space == PTX_SHARED && v->bytes == 0)
            *(uint32_t *)context = base->index;
        else if (v && (v->space != PTX_PARAM || (base == operand && mw_call_words(l, operand) == IR_NONE)))
            add_variable(l, base->index);
    }
}

static void add_relocation(lowering *l, uint32_t region, uint64_t offset, ir_value value)
{
    ir_kernel *kernel = l->b->kernel;
    if (succeeded(l, !l->b->failed && mw_grow(kernel->relocations, l->relocation_capacity,
                                              kernel->relocation_count, l->b->error)))
        kernel->relocations[kernel->relocation_count++] = (ir_relocation){region, offset, value};
}

static void fill_variable(lowering *l, uint32_t variable, uint32_t region)
{
    const ptx_variable *v = &l->module->variables[variable];
    bool is_given = false;
    for (size_t k = 0; k < l->b->kernel->parameter_count; k++)
        is_given |= l->slots[k].variable == variable;
    for (uint64_t offset = 0; is_given && offset < v->bytes && !l->b->failed; offset += 8)
        add_relocation(l, region, offset, mw_read_parameter(l, variable, offset, 64));
    for (size_t k = 0; !is_given && k < v->pointer_count; k++) {
        add_variable(l, v->pointers[k].variable);
        const uint32_t target = mw_region_of(l, v->pointers[k].variable);
        if (target != IR_NONE)
            add_relocation(
                l, region, v->pointers[k].offset,
                ir_with(l->b, OP_ADD, mw_ir_leaf(l->b, OP_REGION, 64, target, 0), v->pointers[k].addend));
    }
}

static void add_buffers(lowering *l)
{
    for (uint32_t k = 0; k < l->b->kernel->parameter_count; k++) {
        ir_parameter *parameter = &l->b->kernel->parameters[k];
        const bool is_local = parameter->kind == MW_ARG_LOCAL;
        const ir_region buffer = {.space = is_local ? MW_LOCAL : MW_GLOBAL,
                                  .parameter = k,
                                  .alignment_bytes =
                                      is_local ? SHARED_ALIGNMENT_BYTES : BUFFER_ALIGNMENT_BYTES,
                                  .may_be_aliased = !is_local && !l->slots[k].is_restrict,
                                  .is_declared_constant = l->slots[k].is_constant};
        if (parameter->kind != MW_ARG_VALUE && l->module->variables[l->slots[k].variable].space == PTX_PARAM)
            parameter->region = add_region(l, buffer, parameter->name, strlen(parameter->name));
    }
}

void mw_make_regions(lowering *l)
{
    static const char all_shared[] = "shared memory";
    const ir_kernel *kernel = l->b->kernel;
    uint32_t dynamic = PTX_NONE;
    add_buffers(l);
    mw_for_each_statement(l, add_variables_of_statement, &dynamic);
    /* A variable can point only to those declared before it. */
    l->frame = 0;
    for (uint32_t k = (uint32_t)l->module->variable_count; k-- > 0 && !l->b->failed;)
        if (mw_region_of(l, k) != IR_NONE && kernel->regions[mw_region_of(l, k)].initial)
            fill_variable(l, k, mw_region_of(l, k));
    if (dynamic != PTX_NONE)
        add_variable(l, dynamic);
    const ir_region whole = {.space = MW_LOCAL,
                             .parameter = IR_NONE,
                             .alignment_bytes = SHARED_ALIGNMENT_BYTES,
                             .spans_space = true};
    l->all_shared = add_region(l, whole, all_shared, strlen(all_shared));
}

static uint64_t slot_bytes(const lowering *l, size_t index)
{
    const ir_parameter *parameter = &l->b->kernel->parameters[index];
    return parameter->kind == MW_ARG_VALUE ? parameter->bytes : sizeof(uint64_t);
}

static bool overlaps(const lowering *l, size_t index, uint32_t variable, uint64_t offset, uint64_t bytes)
{
    const slot *s = &l->slots[index];
    return s->variable == variable && s->offset < offset + bytes && offset < s->offset + slot_bytes(l, index);
}

ir_value mw_read_parameter(lowering *l, uint32_t variable, uint64_t offset, unsigned bits)
{
    ir_builder *b = l->b;
    ir_value value = ir_constant(b, bits, 0);
    for (uint32_t k = 0; k < b->kernel->parameter_count && !b->failed; k++) {
        if (!overlaps(l, k, variable, offset, bits / 8))
            continue;
        const uint64_t start = l->slots[k].offset, first = start > offset ? start : offset;
        const uint64_t end =
            start + slot_bytes(l, k) < offset + bits / 8 ? start + slot_bytes(l, k) : offset + bits / 8;
        const unsigned part_bits = 8 * (unsigned)(end - first), skipped = (unsigned)(first - start);
        const ir_parameter *parameter = &b->kernel->parameters[k];
        const ir_value part =
            parameter->kind == MW_ARG_VALUE
                ? mw_ir_leaf(b, OP_ARGUMENT, part_bits, k, skipped)
                : bit_field(b, mw_ir_leaf(b, OP_REGION, 64, parameter->region, 0), 8 * skipped, part_bits);
        value = ir_binary(b, OP_OR, ir_with(b, OP_SHL, ir_resize(b, part, bits, false), 8 * (first - offset)),
                          value);
    }
    return value;
}

uint64_t mw_parameter_regions(const lowering *l, uint32_t variable, uint64_t offset, uint64_t bytes)
{
    uint64_t regions = 0;
    for (size_t k = 0; k < l->b->kernel->parameter_count; k++)
        if (is_buffer_in(l, k, variable) && overlaps(l, k, variable, offset, bytes))
            regions |= ir_region_bit(l->b->kernel->parameters[k].region);
    return regions;
}
