/* Gives the kernel its arguments: checks them, places every region, and works out the launch's constants. */
#include "base/alloc.h"
#include "base/dialect.h"
#include "base/text.h"
#include "trace/kernel/interpreter/interpreter.h"
#include "trace/kernel/ir/evaluate.h"

#include <stdlib.h>
#include <string.h>

#define END_OF_GLOBAL_MEMORY (UINT64_C(1) << (POINTER_TAG_SHIFT - 1))

enum { MIN_ALIGNMENT_BYTES = 16, MAX_LOCAL_BYTES = 16 << 20, MAX_PRIVATE_BYTES = 512 << 10 };

static bool check_kind(const interpreter *m, const ir_parameter *parameter, const mw_arg *arg,
                       mw_error *error)
{
    static const char *const wanted[] = {[MW_ARG_BUFFER] = "a buffer, such as float[n]",
                                         [MW_ARG_LOCAL] = "local memory, such as local float[256]",
                                         [MW_ARG_VALUE] = "a value, not an array"};
    return arg->kind == parameter->kind || (arg->is_null && parameter->kind == MW_ARG_BUFFER) ||
           mw_fail_at(error, m->launch->case_path, arg->line, "the kernel's parameter %s (%s) needs %s",
                      parameter->name, parameter->type_name, wanted[parameter->kind]);
}

static bool store_field(const interpreter *m, const mw_arg *arg, size_t index, const ir_field *field,
                        uint8_t *bytes, mw_error *error)
{
    /* Each unsigned type follows its signed one. */
    const bool is_unsigned = field->has_unknown_sign && arg->values[index].real > 0;
    return mw_arg_store_value(m->launch, arg, index, field->scalar + is_unsigned, bytes + field->offset,
                              error);
}

/* A vector takes one number for all its components, too. */
static bool bind_value(interpreter *m, size_t index, const mw_arg *arg, mw_error *error)
{
    const ir_parameter *parameter = &m->kernel->parameters[index];
    if (!(m->arguments[index] = mw_alloc(parameter->bytes, 1, error)))
        return false;
    if (arg->raw)
        return mw_arg_store_raw(m->launch, arg, parameter->bytes, m->arguments[index], error);
    const bool skips_padding = arg->value_count != parameter->field_count;
    const bool is_repeated = arg->value_count == 1 && parameter->region == IR_NONE;
    size_t wanted = 0;
    for (size_t k = 0; k < parameter->field_count; k++)
        wanted += !(skips_padding && parameter->fields[k].may_be_padding);
    if (arg->value_count != wanted && !is_repeated)
        return mw_fail_at(error, m->launch->case_path, arg->line,
                          "the kernel's parameter %s (%s) needs %zu value%s, not %zu", parameter->name,
                          parameter->type_name, parameter->field_count,
                          parameter->field_count == 1 ? "" : "s", arg->value_count);
    bool ok = true;
    for (size_t k = 0, used = 0; ok && k < parameter->field_count; k++)
        if (!(skips_padding && parameter->fields[k].may_be_padding))
            ok = store_field(m, arg, is_repeated ? 0 : used++, &parameter->fields[k], m->arguments[index],
                             error);
    return ok;
}

static region describe_region(const interpreter *m, size_t index, const mw_arg *arg)
{
    const ir_region *declared = &m->kernel->regions[index];
    region r = {.space = declared->space,
                .bytes = declared->bytes,
                .element_bytes = declared->element_bytes ? declared->element_bytes : 1,
                .buffer = -1,
                .data = declared->initial,
                .is_kept = m->program->kept_regions & ir_region_bit(index)};
    if (declared->is_dynamic)
        r.bytes = m->launch->shared_bytes;
    for (size_t k = 0; declared->spans_space && k < index; k++)
        r.is_kept |= m->regions[k].space == MW_LOCAL && m->regions[k].is_kept;
    if (!arg)
        return r;
    if (arg->kind == MW_ARG_VALUE) {
        r.is_null = m->kernel->parameters[declared->parameter].kind == MW_ARG_BUFFER;
        if (!(m->program->written_regions & ir_region_bit(index)))
            r.data = m->arguments[declared->parameter];
        return r;
    }
    r.bytes = arg->bytes;
    r.element_bytes = mw_type_bytes(arg->type);
    r.scalar_bytes = mw_scalar_bytes(arg->type.scalar);
    if (arg->kind == MW_ARG_BUFFER) {
        r.owner = mw_owner_of(arg);
        r.start = arg->offset;
        r.data = r.owner->carried ? r.owner->carried : mw_contents_data(arg->contents);
        r.carried = m->program->ties.wanted & ir_region_bit(index) ? r.owner->carried : NULL;
        r.contents = r.data ? NULL : arg->contents;
    }
    return r;
}

static uint64_t tagged(size_t index, uint64_t address)
{
    return ((uint64_t)(index + 1) << POINTER_TAG_SHIFT) + address;
}

/* Aliases are one buffer to the model. Within a space they share a tag too, or a kernel could not compare or
 * subtract them, as it does the two ends of a range. */
static bool join_alias(const interpreter *m, size_t index)
{
    region *r = &m->regions[index];
    for (const region *earlier = m->regions; r->owner && earlier < r; earlier++) {
        if (earlier->owner != r->owner)
            continue;
        r->base = earlier->base;
        r->buffer = earlier->buffer;
        r->pointer = earlier->space == r->space ? earlier->pointer : tagged(index, r->base);
        if (earlier->space == r->space)
            break;
    }
    return r->pointer != 0;
}

/* `ends` holds the first free address of global, local and private memory, by their mw_space. */
static bool place_region(interpreter *m, size_t index, const mw_arg *arg, uint64_t *ends, mw_error *error)
{
    static const uint64_t limits[] = {
        [MW_GLOBAL] = END_OF_GLOBAL_MEMORY, [MW_LOCAL] = MAX_LOCAL_BYTES, [MW_PRIVATE] = MAX_PRIVATE_BYTES};
    const ir_region *declared = &m->kernel->regions[index];
    region *r = &m->regions[index];
    m->workload.steers_itself |=
        r->space == MW_GLOBAL && r->is_kept && m->program->written_regions & ir_region_bit(index);
    if (join_alias(m, index))
        return true;
    const mw_space space = r->space == MW_CONSTANT ? MW_GLOBAL : r->space;
    const uint64_t alignment =
        declared->alignment_bytes > MIN_ALIGNMENT_BYTES ? declared->alignment_bytes : MIN_ALIGNMENT_BYTES;
    r->base = round_up(ends[space], space == MW_GLOBAL ? MW_BUFFER_ALIGNMENT : alignment);
    if (r->owner && r->owner->address)
        r->base = r->owner->address;
    if (declared->spans_space) {
        r->base = 0;
        r->bytes = ends[space];
    }
    if (r->base > limits[space] || r->bytes > limits[space] - r->base)
        return mw_fail_at(error, arg ? m->launch->case_path : m->kernel->files[0],
                          arg ? arg->line : m->kernel->line,
                          "%s does not fit: the tracer has %s of %s memory", declared->name,
                          mw_bytes_text((double)limits[space]).text,
                          mw_space_word(m->kernel->is_cuda, mw_space_names[space]));
    if (!r->owner || !r->owner->address)
        ends[space] = r->base + r->bytes;
    r->pointer = tagged(index, r->base);
    if (space == MW_GLOBAL) {
        r->buffer = (int)m->workload.buffer_count++;
        m->buffers[r->buffer] =
            (mw_buffer){declared->name, r->base, r->bytes, arg ? arg->placement : MW_IN_DEVICE};
    } else if (r->is_kept && space == MW_LOCAL) {
        r->storage_offset = r->base;
        m->local_bytes = ends[space];
    } else if (r->is_kept && !r->data) {
        r->storage_offset = m->item_bytes;
        m->item_bytes += r->bytes;
    }
    return true;
}

static bool bind_all(interpreter *m, const char **names, const mw_arg **args, mw_error *error)
{
    const ir_kernel *kernel = m->kernel;
    for (size_t k = 0; k < kernel->parameter_count; k++)
        names[k] = kernel->parameters[k].name;
    if (!mw_launch_bind(m->launch, names, kernel->parameter_count, args, error))
        return false;
    for (size_t k = 0; k < kernel->parameter_count; k++)
        if (!check_kind(m, &kernel->parameters[k], args[k], error) ||
            (kernel->parameters[k].kind == MW_ARG_VALUE && !bind_value(m, k, args[k], error)))
            return false;
    uint64_t ends[MW_PRIVATE + 1] = {[MW_GLOBAL] = MW_FIRST_ADDRESS};
    if (m->launch->sequence && m->launch->sequence->free_address)
        ends[MW_GLOBAL] = m->launch->sequence->free_address;
    for (size_t k = 0; k < kernel->region_count; k++) {
        const mw_arg *arg =
            kernel->regions[k].parameter == IR_NONE ? NULL : args[kernel->regions[k].parameter];
        m->regions[k] = describe_region(m, k, arg);
        if (!place_region(m, k, arg, ends, error))
            return false;
    }
    m->workload.local_bytes = ends[MW_LOCAL];
    m->workload.private_bytes =
        ends[MW_PRIVATE] > m->program->frame_bytes ? ends[MW_PRIVATE] : m->program->frame_bytes;
    m->workload.buffers = m->buffers;
    return true;
}

bool mw_bind_arguments(interpreter *m, mw_error *error)
{
    const size_t count = m->kernel->parameter_count;
    const char **names = mw_alloc(count, sizeof *names, error);
    const mw_arg **args = mw_alloc(count, sizeof(mw_arg *), error);
    m->arguments = mw_alloc(count, sizeof *m->arguments, error);
    m->regions = mw_alloc(m->kernel->region_count, sizeof *m->regions, error);
    m->buffers = mw_alloc(m->kernel->region_count, sizeof *m->buffers, error);
    const bool ok =
        names && args && m->arguments && m->regions && m->buffers && bind_all(m, names, args, error);
    free(names);
    free(args);
    return ok;
}

static uint64_t answer_query(const interpreter *m, ir_query query, uint64_t dimension)
{
    switch (query) {
    case IR_LOCAL_SIZE: return m->launch->local[dimension];
    case IR_GLOBAL_SIZE: return m->launch->global[dimension];
    case IR_GLOBAL_OFFSET: return m->launch->offset[dimension];
    case IR_GROUP_COUNT: return m->group_counts[dimension];
    case IR_DIMENSIONS: return m->launch->dimensions;
    case IR_DYNAMIC_BYTES: return m->launch->shared_bytes;
    case IR_GROUP_WARPS: return m->workload.group_warps;
    default:
        return m->workload.warp_lanes < m->workload.group_items ? m->workload.warp_lanes
                                                                : m->workload.group_items;
    }
}

static uint64_t fixed_value(const interpreter *m, const ir_instruction *instruction, const uint64_t *known)
{
    const ir_operation how = instruction->how;
    uint64_t value = 0;
    switch (how.op) {
    case OP_CONSTANT: return instruction->constant;
    case OP_REGION:
        return m->regions[how.detail].is_null ? 0
                                              : m->regions[how.detail].pointer + m->regions[how.detail].start;
    case OP_LAUNCH: return answer_query(m, how.detail, instruction->constant);
    case OP_ARGUMENT:
        memcpy(&value, m->arguments[how.detail] + instruction->constant, (how.bits + 7U) / 8);
        return value & ir_mask(how.bits);
    default:
        return mw_ir_evaluate(how, known[instruction->in[0]], known[instruction->in[1]],
                              known[instruction->in[2]]);
    }
}

/* Work-items are numbered with x varying fastest, and each warp takes the next run of them. */
static void fill_ids(interpreter *m, unsigned index)
{
    const uint64_t *size = m->launch->local;
    const unsigned first = index * m->workload.warp_lanes, lanes = lanes_of_warp(m, index);
    for (unsigned k = 0; k < lanes; k++) {
        const uint64_t item = first + k;
        const uint64_t ids[IR_ID_COUNT] = {
            item % size[0], item / size[0] % size[1], item / size[0] / size[1], k, index, lanes};
        for (unsigned which = 0; which < IR_ID_COUNT; which++)
            id_of(m, index, which)->lane[k] = ids[which];
    }
    for (unsigned which = 0; which < IR_ID_COUNT; which++) {
        warp_value *id = id_of(m, index, which);
        set_affine(id, id->lane[0], lanes > 1 ? id->lane[1] - id->lane[0] : 0);
        for (unsigned k = 0; k < lanes; k++)
            id->is_affine &= lane_of(id, k) == id->lane[k] && !m->is_reference;
    }
}

static bool relocate(interpreter *m, const ir_relocation *relocation, uint64_t pointer, mw_error *error)
{
    region *r = &m->regions[relocation->region];
    if (!r->relocated) {
        r->relocated = mw_alloc(r->bytes, 1, error);
        if (!r->relocated)
            return false;
        r->data = memcpy(r->relocated, r->data, r->bytes);
    }
    const uint64_t room = r->bytes - relocation->offset;
    memcpy(r->relocated + relocation->offset, &pointer, room < sizeof pointer ? room : sizeof pointer);
    return true;
}

bool mw_bind_constants(interpreter *m, mw_error *error)
{
    const program *p = m->program;
    uint64_t *known = m->fixed = mw_alloc(m->kernel->code_count, sizeof *known, error);
    m->shared = mw_alloc_lines(p->shared_bytes, error);
    m->ids = mw_alloc_lines((size_t)m->workload.group_warps * IR_ID_COUNT * p->value_bytes, error);
    bool ok = known && m->shared && m->ids;
    for (size_t v = 0; ok && v < m->kernel->code_count; v++)
        if (m->kernel->code[v].is_fixed)
            known[v] = fixed_value(m, &m->kernel->code[v], known);
    for (size_t k = 0; ok && k < m->kernel->relocation_count; k++)
        ok = relocate(m, &m->kernel->relocations[k], known[m->kernel->relocations[k].pointer], error);
    for (size_t k = 0; ok && k < p->constant_count; k++) {
        warp_value *constant = (warp_value *)(m->shared + p->constants[k].place);
        set_affine(constant, known[p->constants[k].value], 0);
        constant->has_lanes = true;
        for (unsigned lane = 0; lane < m->workload.warp_lanes; lane++)
            constant->lane[lane] = constant->base;
    }
    for (unsigned k = 0; ok && k < m->workload.group_warps; k++)
        fill_ids(m, k);
    return ok;
}
