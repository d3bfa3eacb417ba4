/* Puts a case's arguments where the kernel's slots say: in its parameters, or in the module's variables. */
#include "measure/cuda/cuda.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

static const ptx_variable *variable_of(const mw_cu_kernel *kernel, size_t arg)
{
    return &kernel->source->module->variables[kernel->source->slots[arg].variable];
}

static bool find_variable(mw_cu_kernel *kernel, size_t index, mw_error *error)
{
    const mw_arg *arg = &kernel->launch->args[index];
    const mw_cuda_slot *slot = &kernel->source->slots[index];
    const ptx_variable *variable = variable_of(kernel, index);
    uint64_t address = 0;
    size_t room = 0;
    if (!mw_cu_ok(mw_cu.ModuleGetGlobal_v2(&address, &room, kernel->module, variable->name),
                  "find the variable", error))
        return false;
    const uint64_t bytes = arg->kind == MW_ARG_BUFFER ? arg->bytes : slot->bytes;
    kernel->variables[index] = (mw_buffer){.address = address + slot->offset,
                                           .bytes = bytes,
                                           .is_constant = variable->space == PTX_CONST,
                                           .users = 1};
    return slot->offset + bytes <= room ||
           mw_fail(error, "'%s' is given %llu bytes, but the variable holds %zu", arg->name,
                   (unsigned long long)bytes, room);
}

bool mw_cu_find_variables(mw_cu_kernel *kernel, mw_buffer **buffers, mw_error *error)
{
    const mw_launch *launch = kernel->launch;
    kernel->variables = mw_alloc(launch->arg_count, sizeof *kernel->variables, error);
    for (size_t k = 0; kernel->variables && k < launch->arg_count; k++) {
        if (variable_of(kernel, k)->space == PTX_PARAM)
            continue;
        if (!find_variable(kernel, k, error))
            return mw_blame(error, launch->case_path, launch->args[k].line);
        if (launch->args[k].kind == MW_ARG_BUFFER)
            buffers[k] = &kernel->variables[k];
    }
    return kernel->variables != NULL;
}

static bool set_variable(const mw_cu_kernel *kernel, size_t index, mw_error *error)
{
    const mw_buffer *variable = &kernel->variables[index];
    void *value = mw_alloc(variable->bytes, 1, error);
    const bool ok = value &&
                    mw_cuda_store_value(kernel->launch, &kernel->launch->args[index],
                                        &kernel->source->slots[index], value, error) &&
                    mw_cu_write(&kernel->device->base, variable, 0, variable->bytes, value, error);
    free(value);
    return ok;
}

/* One parameter can hold several slots, if it is a struct with pointers in it. */
static void *pack_parameter(const mw_cu_kernel *kernel, const ptx_variable *parameter,
                            mw_buffer *const *buffers, mw_error *error)
{
    const mw_launch *launch = kernel->launch;
    char *bytes = mw_alloc(parameter->bytes, 1, error);
    for (size_t k = 0; bytes && k < launch->arg_count; k++) {
        const mw_cuda_slot *slot = &kernel->source->slots[k];
        if (variable_of(kernel, k) != parameter)
            continue;
        if (buffers[k]) {
            const uint64_t address = buffers[k]->address + launch->args[k].offset;
            memcpy(bytes + slot->offset, &address, sizeof address);
        } else if (!mw_cuda_store_value(launch, &launch->args[k], slot, bytes + slot->offset, error)) {
            free(bytes);
            return NULL;
        }
    }
    return bytes;
}

bool mw_cu_bind(void *loaded, mw_buffer *const *buffers, mw_error *error)
{
    mw_cu_kernel *kernel = loaded;
    const mw_cuda_kernel *source = kernel->source;
    kernel->parameters = (void **)mw_alloc(source->entry->parameter_count, sizeof(void *), error);
    bool ok = kernel->parameters != NULL;
    for (size_t k = 0; ok && k < source->entry->parameter_count; k++) {
        kernel->parameters[k] =
            pack_parameter(kernel, ptx_parameter(source->module, source->entry, k), buffers, error);
        ok = kernel->parameters[k] != NULL;
    }
    for (size_t k = 0; ok && k < kernel->launch->arg_count; k++)
        if (!buffers[k] && variable_of(kernel, k)->space != PTX_PARAM)
            ok = set_variable(kernel, k, error);
    return ok;
}
