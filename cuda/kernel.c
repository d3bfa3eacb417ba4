#include "cuda/kernel.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "base/once.h"
#include "cuda/names.h"
#include "cuda/slots.h"
#include "cuda/unit.h"

#include <stdlib.h>

typedef struct {
    const mw_launch *launch;
    const mw_cuda_unit *unit;
} request;

bool mw_is_cuda_file(const char *path)
{
    return mw_ends_with(path, ".cu") || mw_ends_with(path, ".ptx");
}

void mw_cuda_kernel_free(mw_cuda_kernel *kernel)
{
    if (!kernel)
        return;
    for (size_t k = 0; k < kernel->slot_count; k++) {
        free(kernel->slots[k].name);
        free(kernel->slots[k].type_name);
        free(kernel->slots[k].fields);
    }
    free(kernel->slots);
    free(kernel->name);
    free(kernel);
}

static bool fill_kernel(mw_cuda_kernel *kernel, const mw_launch *launch, const mw_cuda_unit *unit,
                        mw_error *error)
{
    kernel->module = unit->module;
    kernel->is_compiled = unit->debug != NULL;
    if (!(kernel->entry = mw_cuda_unit_kernel(unit, launch->entry, error)))
        return launch->args_line || launch->entry_line
                   ? mw_blame(error, launch->case_path, launch->entry_line)
                   : false;
    if (!(kernel->name = mw_cuda_kernel_name(unit->module, kernel->entry, error)) ||
        !(kernel->slots = mw_alloc(launch->arg_count, sizeof *kernel->slots, error)))
        return false;
    kernel->slot_count = launch->arg_count;
    for (size_t k = 0; k < launch->arg_count; k++) {
        kernel->slots[k].kind = launch->args[k].kind;
        if (!(kernel->slots[k].name = mw_format(error, "%s", launch->args[k].name)))
            return false;
    }
    return kernel->is_compiled ? mw_cuda_slots_by_name(kernel, unit, launch, error)
                               : mw_cuda_slots_in_order(kernel, launch, error);
}

mw_cuda_kernel *mw_cuda_kernel_new(const mw_cuda_unit *unit, const mw_launch *launch, mw_error *error)
{
    mw_cuda_kernel *kernel = mw_alloc(1, sizeof *kernel, error);
    if (!kernel || fill_kernel(kernel, launch, unit, error))
        return kernel;
    mw_cuda_kernel_free(kernel);
    return NULL;
}

static void *make_kernel(const void *context, mw_error *error)
{
    const request *wanted = context;
    return mw_cuda_kernel_new(wanted->unit, wanted->launch, error);
}

/* All that the slots, or a message about them, depend on. */
static uint64_t key_of(const request *wanted)
{
    const mw_launch *launch = wanted->launch;
    uint64_t key = (uintptr_t)wanted->unit;
    mw_hash_text(&key, launch->entry);
    mw_hash_text(&key, launch->case_path);
    for (size_t k = 0; k < launch->arg_count; k++) {
        const mw_arg *arg = &launch->args[k];
        mw_hash_text(&key, arg->name);
        mw_hash_number(&key, arg->kind * 2u + arg->is_null);
        for (size_t v = 0; v < arg->value_count; v++)
            mw_hash_number(&key, arg->values[v].is_integer);
    }
    return key;
}

/* Against what the kernel declares. A device's own limits are in its profile. */
static bool check_block(const mw_cuda_kernel *kernel, const mw_launch *launch, mw_error *error)
{
    const uint64_t *required = kernel->entry->required_threads, *most = kernel->entry->max_threads,
                   *block = launch->local;
    uint64_t threads = 1, limit = 1, needed[3];
    bool differs = false;
    for (unsigned d = 0; d < 3; d++) {
        threads *= block[d];
        limit *= most[d] ? most[d] : 1;
        needed[d] = required[d] ? required[d] : 1;
        differs |= block[d] != needed[d];
    }
    if (required[0] && differs)
        return mw_fail_at(error, launch->case_path, launch->group_line,
                          "%s was compiled for a block of %" PRIu64 " x %" PRIu64 " x %" PRIu64
                          " threads (.reqntid), not %" PRIu64 " x %" PRIu64 " x %" PRIu64,
                          kernel->name, needed[0], needed[1], needed[2], block[0], block[1], block[2]);
    return !most[0] || threads <= limit ||
           mw_fail_at(error, launch->case_path, launch->group_line,
                      "%s was compiled for at most %" PRIu64 " threads in a block (%s), not %" PRIu64,
                      kernel->name, limit, kernel->is_compiled ? "__launch_bounds__" : ".maxntid", threads);
}

bool mw_cuda_store_value(const mw_launch *launch, const mw_arg *arg, const mw_cuda_slot *slot, void *out,
                         mw_error *error)
{
    for (size_t k = 0; k < slot->field_count; k++) {
        const mw_cuda_field *field = &slot->fields[k];
        uint64_t unwanted;
        if (field->is_pointer && arg->values[k].real != 0)
            return mw_fail_at(
                error, launch->case_path, arg->line,
                "%s: the kernel takes a pointer here, so give a buffer, such as float[n], or null",
                arg->name);
        /* Each unsigned type follows its signed one. */
        const mw_scalar scalar =
            (mw_scalar)(field->scalar + (field->has_unknown_sign && arg->values[k].real > 0));
        if (!mw_arg_store_value(launch, arg, k, scalar, out ? (char *)out + field->offset : (char *)&unwanted,
                                error))
            return false;
    }
    return true;
}

static bool check_arguments(const mw_cuda_kernel *kernel, const mw_launch *launch, mw_error *error)
{
    for (size_t k = 0; k < launch->arg_count; k++) {
        const mw_arg *arg = &launch->args[k];
        const mw_cuda_slot *slot = &kernel->slots[k];
        if (arg->kind == MW_ARG_BUFFER && kernel->module->variables[slot->variable].space != PTX_PARAM &&
            arg->bytes > slot->bytes)
            return mw_fail_at(error, launch->case_path, arg->line,
                              "%s: the variable holds %u bytes, not %" PRIu64, arg->name, slot->bytes,
                              arg->bytes);
        if (arg->owner && kernel->module->variables[slot->variable].space != PTX_PARAM)
            return mw_fail_at(error, launch->case_path, arg->line,
                              "%s: a variable is memory of its own, and cannot be another buffer", arg->name);
        if (!mw_cuda_store_value(launch, arg, slot, NULL, error))
            return false;
    }
    return true;
}

const mw_cuda_kernel *mw_cuda_kernel_of(const mw_launch *launch, unsigned sm_arch, mw_error *error)
{
    static mw_once_table kernels;
    const mw_cuda_source source = {.text = launch->source,
                                   .path = launch->kernel_path,
                                   .include_directory = launch->include_directory,
                                   .options = launch->options,
                                   .entry = launch->entry,
                                   .sm_arch = sm_arch};
    const request wanted = {launch, mw_cuda_unit_of(&source, error)};
    const mw_cuda_kernel *kernel =
        wanted.unit ? mw_once(&kernels, key_of(&wanted), make_kernel, &wanted, error) : NULL;
    return kernel && check_block(kernel, launch, error) && check_arguments(kernel, launch, error) ? kernel
                                                                                                  : NULL;
}
