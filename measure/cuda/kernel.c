/* Loads a launch's kernel, and checks that the device can run it at that size. */
#include "measure/cuda/cuda.h"

#include "base/alloc.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static int function_attribute(const mw_cu_kernel *kernel, int attribute)
{
    int value = 0;
    mw_cu.FuncGetAttribute(&value, attribute, kernel->function);
    return value;
}

/* The limits that mw_cuda_kernel_of cannot know. The driver would say only "invalid argument". */
static bool check_sizes(const mw_cu_kernel *kernel, mw_error *error)
{
    const mw_launch *launch = kernel->launch;
    const char *name = kernel->device->base.info.name;
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t block = launch->local[axis], grid = launch->global[axis] / block;
        const int most_block = mw_cu_attribute(kernel->device->id, CU_DEVICE_MAX_BLOCK_X + axis);
        const int most_grid = mw_cu_attribute(kernel->device->id, CU_DEVICE_MAX_GRID_X + axis);
        if (block > (uint64_t)most_block)
            return mw_fail(error, "the block has %" PRIu64 " threads along %c, but %s allows %d", block,
                           "xyz"[axis], name, most_block);
        if (grid > (uint64_t)most_grid)
            return mw_fail(error, "the grid has %" PRIu64 " blocks along %c, but %s allows %d", grid,
                           "xyz"[axis], name, most_grid);
    }
    const uint64_t threads = launch->local[0] * launch->local[1] * launch->local[2];
    if (threads > kernel->device->base.info.max_group_items)
        return mw_fail(error, "%s allows at most %" PRIu64 " threads in a block, not %" PRIu64, name,
                       kernel->device->base.info.max_group_items, threads);
    const int most = function_attribute(kernel, CU_FUNCTION_MAX_THREADS);
    return threads <= (uint64_t)most ||
           mw_fail(error,
                   "the block has %" PRIu64
                   " threads, but %s allows %d for this kernel, with its launch bounds and its %d registers",
                   threads, name, most, function_attribute(kernel, CU_FUNCTION_REGISTERS));
}

/* A kernel gets more than 48 KiB only by asking. */
static bool reserve_shared_memory(const mw_cu_kernel *kernel, mw_error *error)
{
    const mw_device_info *info = &kernel->device->base.info;
    const uint64_t dynamic = kernel->launch->shared_bytes;
    const uint64_t total = dynamic + (uint64_t)function_attribute(kernel, CU_FUNCTION_STATIC_SHARED_BYTES);
    if (total > info->local_bytes)
        return mw_fail(error, "a block needs %" PRIu64 " bytes of shared memory, but %s allows %" PRIu64,
                       total, info->name, info->local_bytes);
    return dynamic <= (uint64_t)function_attribute(kernel, CU_FUNCTION_MAX_DYNAMIC_SHARED_BYTES) ||
           mw_cu_ok(
               mw_cu.FuncSetAttribute(kernel->function, CU_FUNCTION_MAX_DYNAMIC_SHARED_BYTES, (int)dynamic),
               "reserve the shared memory", error);
}

/* A cooperative launch passes the grid's barrier in %envreg1 and %envreg2. NVIDIA's OpenCL passes sizes and
 * offsets in the others, which CUDA does not set. */
static bool read_environment_registers(mw_cu_kernel *kernel, mw_error *error)
{
    const ptx_module *module = kernel->source->module;
    const ptx_function *entry = kernel->source->entry;
    for (uint32_t k = 0; k < entry->statement_count; k++) {
        const ptx_statement *statement = &module->statements[entry->first_statement + k];
        for (uint32_t at = 0; at < statement->operand_count; at++) {
            const ptx_operand *operand = &module->operands[statement->first_operand + at];
            if (operand->kind != PTX_NAME || strncmp(operand->name, "%envreg", strlen("%envreg")) != 0)
                continue;
            kernel->is_cooperative =
                strcmp(operand->name, "%envreg1") == 0 || strcmp(operand->name, "%envreg2") == 0;
            if (!kernel->is_cooperative)
                return mw_fail_at(error, module->path, statement->line,
                                  "only OpenCL sets %s; measure the .cl file that this PTX came from",
                                  operand->name);
        }
    }
    return true;
}

/* Each launch loads its own module, so that the variables start afresh. The driver caches its code. */
static bool load(mw_cu_kernel *kernel, mw_error *error)
{
    kernel->module = mw_cu_compile(kernel->device, kernel->source->module->text, error);
    return kernel->module &&
           mw_cu_ok(mw_cu.ModuleGetFunction(&kernel->function, kernel->module, kernel->source->entry->name),
                    "find the kernel", error) &&
           read_environment_registers(kernel, error) && check_sizes(kernel, error) &&
           reserve_shared_memory(kernel, error) &&
           mw_cu_ok(mw_cu.EventCreate(&kernel->origin, 0), "start the timer", error) &&
           mw_cu_ok(mw_cu.EventRecord(kernel->origin, NULL), "start the timer", error);
}

void *mw_cu_load_kernel(mw_context *context, const mw_launch *launch, mw_buffer **buffers, mw_error *error)
{
    mw_cu_device *device = (mw_cu_device *)context;
    const mw_cuda_kernel *source = mw_cuda_kernel_of(launch, context->info.sm_arch, error);
    mw_cu_kernel *kernel = source ? mw_alloc(1, sizeof *kernel, error) : NULL;
    if (!kernel)
        return NULL;
    *kernel = (mw_cu_kernel){.device = device, .launch = launch, .source = source};
    if ((load(kernel, error) || mw_blame(error, launch->case_path, 0)) &&
        mw_cu_find_variables(kernel, buffers, error))
        return kernel;
    mw_cu_unload_kernel(kernel);
    return NULL;
}

void mw_cu_unload_kernel(void *loaded)
{
    mw_cu_kernel *kernel = loaded;
    mw_cu.CtxSetCurrent(kernel->device->context);
    if (kernel->origin)
        mw_cu.EventDestroy_v2(kernel->origin);
    if (kernel->module)
        mw_cu.ModuleUnload(kernel->module);
    for (size_t k = 0; kernel->parameters && k < kernel->source->entry->parameter_count; k++)
        free(kernel->parameters[k]);
    free((void *)kernel->parameters);
    free(kernel->variables);
    free(kernel);
}
