#include "trace/kernel/tracer.h"

#include "base/alloc.h"
#include "cuda/kernel.h"
#include "trace/kernel/front_end.h"
#include "trace/kernel/interpreter/interpreter.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Its own lock lets different kernels compile at once, while those that want this one wait for it. */
typedef struct cached_kernel {
    struct cached_kernel *next;
    char *key;
    pthread_mutex_t lock;
    mw_compiled compiled;
} cached_kernel;

struct mw_tracer {
    pthread_mutex_t lock;
    cached_kernel *kernels;
};

mw_tracer *mw_tracer_new(mw_error *error)
{
    mw_tracer *tracer = mw_alloc(1, sizeof *tracer, error);
    if (tracer)
        pthread_mutex_init(&tracer->lock, NULL);
    return tracer;
}

void mw_tracer_free(mw_tracer *tracer)
{
    if (!tracer)
        return;
    while (tracer->kernels) {
        cached_kernel *entry = tracer->kernels;
        tracer->kernels = entry->next;
        pthread_mutex_destroy(&entry->lock);
        mw_ir_free(entry->compiled.kernel);
        mw_listing_free(entry->compiled.listing);
        free(entry->key);
        free(entry);
    }
    pthread_mutex_destroy(&tracer->lock);
    free(tracer);
}

/* Takes the key. */
static cached_kernel *find_or_add(mw_tracer *tracer, char *key, mw_error *error)
{
    cached_kernel *entry = tracer->kernels;
    while (entry && strcmp(entry->key, key) != 0)
        entry = entry->next;
    cached_kernel *added = entry ? NULL : mw_alloc(1, sizeof *added, error);
    if (!added) {
        free(key);
        return entry;
    }
    added->next = tracer->kernels;
    added->key = key;
    pthread_mutex_init(&added->lock, NULL);
    tracer->kernels = added;
    return added;
}

/* A CUDA kernel's parameters take their names and kinds from the case. */
static char *key_of(const mw_launch *launch, const mw_codegen *codegen, mw_error *error)
{
    if (mw_is_cuda_file(launch->kernel_path)) {
        const mw_cuda_kernel *kernel = mw_cuda_kernel_of(launch, codegen->sm_arch, error);
        return kernel ? mw_format(error, "%u %p", codegen->sm_arch, (const void *)kernel) : NULL;
    }
    return mw_format(error, "%u %u\n%s\n%s\n%s\n%s\n%s\n%s", codegen->sm_arch, codegen->gfx_arch,
                     launch->entry ? launch->entry : "", launch->options, launch->kernel_path,
                     launch->include_directory ? launch->include_directory : "", launch->source,
                     launch->driver_ptx ? launch->driver_ptx : "");
}

static const mw_compiled *compile(mw_tracer *tracer, const mw_launch *launch, const mw_codegen *codegen,
                                  mw_error *error)
{
    const mw_front_end *front_end = mw_front_end_for(launch->kernel_path, error);
    char *key = front_end ? key_of(launch, codegen, error) : NULL;
    if (!key)
        return NULL;
    pthread_mutex_lock(&tracer->lock);
    cached_kernel *entry = find_or_add(tracer, key, error);
    pthread_mutex_unlock(&tracer->lock);
    if (!entry)
        return NULL;
    pthread_mutex_lock(&entry->lock);
    const bool ok = entry->compiled.kernel || front_end->compile(launch, codegen, &entry->compiled, error);
    pthread_mutex_unlock(&entry->lock);
    return ok ? &entry->compiled : NULL;
}

mw_workload *mw_tracer_open_as(mw_tracer *tracer, const mw_launch *launch, const mw_codegen *codegen,
                               mw_trace_mode mode, mw_error *error)
{
    if (codegen->warp_lanes < 1 || codegen->warp_lanes > MW_MAX_LANES || codegen->max_access_bytes < 1)
        return mw_fail_null(error, "the tracer needs warps of 1 to %d lanes, and accesses of at least a byte",
                            MW_MAX_LANES);
    const mw_compiled *compiled = compile(tracer, launch, codegen, error);
    if (!compiled)
        return NULL;
    const ir_kernel *kernel = compiled->kernel;
    if (kernel->needs_warp_of_32 && codegen->warp_lanes != 32) {
        (void)mw_fail_at(error, kernel->files[0], kernel->line,
                         "%s passes values among the 32 lanes of a warp, and this device's warps have %u",
                         kernel->name, codegen->warp_lanes);
        return NULL;
    }
    program *p = mw_plan_program(kernel, compiled->listing, codegen, mode, error);
    mw_workload *workload = p ? mw_interpreter_open(p, launch, error) : NULL;
    if (workload && !workload->has_vendor_code && !workload->why_estimated)
        workload->why_estimated = compiled->why_estimated.message;
    return workload;
}

mw_workload *mw_tracer_open(mw_tracer *tracer, const mw_launch *launch, const mw_codegen *codegen,
                            mw_error *error)
{
    return mw_tracer_open_as(tracer, launch, codegen, MW_TRACE_SLICED, error);
}

bool mw_tracer_mark_restores(mw_tracer *tracer, mw_launch *launch, mw_error *error)
{
    const mw_codegen any_device = {32, 16, true, 1, 0, 0, MW_USUAL_REGISTERS};
    const mw_compiled *compiled = compile(tracer, launch, &any_device, error);
    const ir_kernel *kernel = compiled ? compiled->kernel : NULL;
    program *p = kernel ? mw_plan_program(kernel, NULL, &any_device, MW_TRACE_SLICED, error) : NULL;
    if (!p)
        return false;
    for (size_t k = 0; k < kernel->region_count; k++) {
        const ir_region *buffer = &kernel->regions[k];
        if (buffer->parameter == IR_NONE || !(p->kept_regions & p->written_regions & ir_region_bit(k)))
            continue;
        for (mw_arg *arg = launch->args; arg < launch->args + launch->arg_count; arg++)
            if (arg->kind == MW_ARG_BUFFER && strcmp(arg->name, buffer->name) == 0)
                arg->restore = true;
    }
    mw_plan_free_program(p);
    return true;
}
