/* Takes a kernel's parameters from CUDA's slots or from OpenCL's signature, and runs the steps of the
 * lowering. */
#include "base/alloc.h"
#include "trace/kernel/ptx/lowering.h"

#include <stdlib.h>
#include <string.h>

static bool begin(lowering *l, const char *name, const char *path, size_t parameter_count)
{
    ir_builder *b = l->b;
    b->kernel = mw_alloc(1, sizeof *b->kernel, b->error);
    if (!b->kernel)
        return succeeded(l, false);
    *b->kernel = (ir_kernel){.name = mw_format(b->error, "%s", name),
                             .line = l->shows_ptx ? l->entry->line : 0,
                             .parameters = mw_alloc(parameter_count, sizeof(ir_parameter), b->error),
                             .is_optimised = true};
    b->place.line = b->kernel->line;
    l->slots = mw_alloc(parameter_count, sizeof *l->slots, b->error);
    if (succeeded(l, b->kernel->name && b->kernel->parameters && l->slots))
        mw_ir_begin_kernel(b, path);
    mw_ir_begin_block(b);
    return !b->failed;
}

/* Returns its fields, for the caller to fill in. */
static ir_field *add_parameter(lowering *l, ir_parameter like, slot place)
{
    ir_kernel *kernel = l->b->kernel;
    l->slots[kernel->parameter_count] = place;
    ir_parameter *added = &kernel->parameters[kernel->parameter_count++];
    *added = like;
    added->name = mw_format(l->b->error, "%s", like.name);
    added->type_name = mw_format(l->b->error, "%s", like.type_name);
    added->fields = mw_alloc(like.field_count, sizeof *added->fields, l->b->error);
    added->region = IR_NONE;
    return succeeded(l, added->name && added->type_name && added->fields) ? added->fields : NULL;
}

static ir_kernel *finish(lowering *l)
{
    void (*const steps[])(lowering *) = {mw_find_files, mw_cut_pieces, mw_make_regions, mw_find_provenance,
                                         mw_lower_pieces};
    if (!l->b->failed && l->entry->needs_cluster)
        mw_ir_fail(l->b, "thread block clusters are not supported (%.200s must be launched in them)",
                   l->b->kernel->name);
    for (size_t k = 0; k < MW_COUNT(steps) && !l->b->failed; k++)
        steps[k](l);
    free(l->files);
    free(l->slots);
    free(l->frames);
    free(l->pieces);
    free(l->registers);
    mw_flow_release(&l->flow);
    mw_id_map_free(&l->words);
    mw_id_map_free(&l->regions);
    if (!l->b->failed)
        return l->b->kernel;
    mw_ir_free(l->b->kernel);
    return NULL;
}

ir_kernel *mw_ir_of_cuda(const mw_cuda_kernel *kernel, const char *path, mw_error *error)
{
    ir_builder builder = {.error = error};
    lowering l = {
        .b = &builder, .module = kernel->module, .entry = kernel->entry, .shows_ptx = !kernel->is_compiled};
    if (begin(&l, kernel->name, path, kernel->slot_count))
        builder.kernel->is_cuda = true;
    for (size_t k = 0; k < kernel->slot_count && !builder.failed; k++) {
        const mw_cuda_slot *s = &kernel->slots[k];
        const ir_parameter like = {.name = s->name,
                                   .type_name = s->type_name,
                                   .kind = s->kind,
                                   .bytes = s->bytes,
                                   .field_count = s->field_count};
        ir_field *fields = add_parameter(&l, like, (slot){s->variable, s->offset, s->is_restrict, false});
        for (size_t j = 0; fields && j < s->field_count; j++)
            fields[j] =
                (ir_field){s->fields[j].scalar, s->fields[j].offset, s->fields[j].has_unknown_sign, false};
    }
    return finish(&l);
}

ir_kernel *mw_ir_of_opencl_ptx(const ptx_module *module, const ptx_function *entry, const ir_kernel *original,
                               mw_error *error)
{
    if (entry->parameter_count != original->parameter_count)
        return mw_fail_null(error, "its PTX has %u parameters, and not %zu", entry->parameter_count,
                            original->parameter_count);
    ir_builder builder = {.error = error};
    lowering l = {.b = &builder, .module = module, .entry = entry};
    if (begin(&l, original->name, original->files[0], original->parameter_count)) {
        builder.place.line = builder.kernel->line = original->line;
        builder.kernel->has_offset = original->has_offset;
        memcpy(builder.kernel->required_local, original->required_local, sizeof original->required_local);
    }
    for (uint32_t k = 0; k < original->parameter_count && !builder.failed; k++) {
        const ir_parameter *like = &original->parameters[k];
        const ir_region *buffer = like->region == IR_NONE ? NULL : &original->regions[like->region];
        const slot place = {.variable = module->operands[entry->first_parameter + k].index,
                            .is_restrict = buffer && !buffer->may_be_aliased,
                            .is_constant = buffer && buffer->space == MW_CONSTANT};
        ir_field *fields = add_parameter(&l, *like, place);
        if (fields && like->field_count)
            memcpy(fields, like->fields, like->field_count * sizeof *fields);
    }
    return finish(&l);
}
