#include "trace/kernel/tracer.h"

#include "base/alloc.h"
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
    ir_kernel *kernel;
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
        mw_ir_free(entry->kernel);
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

static const ir_kernel *kernel_of(mw_tracer *tracer, const mw_launch *launch, mw_error *error)
{
    const mw_front_end *front_end = mw_front_end_for(launch->kernel_path, error);
    if (!front_end)
        return NULL;
    char *key = mw_format(error, "%s\n%s\n%s\n%s\n%s", launch->entry ? launch->entry : "", launch->options,
                          launch->kernel_path, launch->include_directory ? launch->include_directory : "",
                          launch->source);
    if (!key)
        return NULL;
    pthread_mutex_lock(&tracer->lock);
    cached_kernel *entry = find_or_add(tracer, key, error);
    pthread_mutex_unlock(&tracer->lock);
    if (!entry)
        return NULL;
    pthread_mutex_lock(&entry->lock);
    if (!entry->kernel)
        entry->kernel = front_end->compile(launch, error);
    const ir_kernel *kernel = entry->kernel;
    pthread_mutex_unlock(&entry->lock);
    return kernel;
}

mw_workload *mw_tracer_open_as(mw_tracer *tracer, const mw_launch *launch, const mw_codegen *codegen,
                               mw_trace_mode mode, mw_error *error)
{
    if (codegen->warp_lanes < 1 || codegen->warp_lanes > MW_MAX_LANES || codegen->max_access_bytes < 1)
        return mw_fail_null(error, "the tracer needs warps of 1 to %d lanes, and accesses of at least a byte",
                            MW_MAX_LANES);
    const ir_kernel *kernel = kernel_of(tracer, launch, error);
    program *p = kernel ? mw_plan_program(kernel, codegen, mode != MW_TRACE_SLICED, error) : NULL;
    return p ? mw_interpreter_open(p, launch, codegen->warp_lanes, mode == MW_TRACE_REFERENCE, error) : NULL;
}

mw_workload *mw_tracer_open(mw_tracer *tracer, const mw_launch *launch, const mw_codegen *codegen,
                            mw_error *error)
{
    return mw_tracer_open_as(tracer, launch, codegen, MW_TRACE_SLICED, error);
}

bool mw_tracer_mark_restores(mw_tracer *tracer, mw_launch *launch, mw_error *error)
{
    const mw_codegen any_device = {32, 16, true, 1, 0, 0};
    const ir_kernel *kernel = kernel_of(tracer, launch, error);
    program *p = kernel ? mw_plan_program(kernel, &any_device, false, error) : NULL;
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
