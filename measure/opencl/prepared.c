/* Getting a launch ready, and running it. */
#include "measure/opencl/opencl.h"

#include "base/alloc.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    mw_prepared base;
    mw_cl_device *device;
    const mw_launch *launch;
    cl_kernel kernel;
    mw_buffer **buffers; /* one for each argument; NULL where it is no buffer */
    mw_filler **fillers; /* likewise; NULL too for a borrowed buffer */
    mw_flusher flusher;
    bool has_run;
} cl_prepared;

/* Says where the error belongs, unless it already does. Always false. */
static bool blame(const mw_launch *launch, int line, mw_error *error)
{
    if (strncmp(error->message, launch->case_path, strlen(launch->case_path)) != 0)
        mw_error_locate(error, launch->case_path, line);
    return false;
}

/* Drivers allocate lazily, so left to them this would fail later and without a cause, or swap. */
static bool check_buffers_fit(const mw_cl_device *device, const mw_launch *launch, mw_error *error)
{
    const mw_device_info *info = &device->base.info;
    uint64_t total = launch->cold_cache ? mw_flush_bytes(device) : 0;
    for (const mw_arg *arg = launch->args; arg < launch->args + launch->arg_count; arg++) {
        if (arg->kind != MW_ARG_BUFFER)
            continue;
        if (arg->bytes > info->max_buffer_bytes)
            return mw_fail_at(error, launch->case_path, arg->line,
                              "'%s' needs %s, but the largest buffer that %s allows is %s", arg->name,
                              mw_bytes_text((double)arg->bytes).text, info->name,
                              mw_bytes_text((double)info->max_buffer_bytes).text);
        if (arg->placement == MW_IN_DEVICE || arg->placement == MW_IN_SVM_COARSE)
            total += arg->bytes;
        if (total > info->memory_bytes)
            return mw_fail_at(error, launch->case_path, arg->line,
                              "with '%s' the buffers need %s, but %s has %s", arg->name,
                              mw_bytes_text((double)total).text, info->name,
                              mw_bytes_text((double)info->memory_bytes).text);
    }
    return true;
}

/* By the device's limit, not the kernel's: NVIDIA's driver reports 256 for kernels that run with 1024. */
static bool check_group_fits(const cl_prepared *prepared, mw_error *error)
{
    enum { DRIVER_PADDING_BYTES = 16 }; /* NVIDIA's adds a few to a kernel that uses all there is */
    const mw_launch *launch = prepared->launch;
    const mw_device_info *info = &prepared->device->base.info;
    const double items = (double)launch->local[0] * (double)launch->local[1] * (double)launch->local[2];
    if (items > (double)info->max_group_items)
        return mw_fail_at(error, launch->case_path, 0, "'local' makes groups of %.0f, but %s allows %llu",
                          items, info->name, (unsigned long long)info->max_group_items);
    cl_ulong local_bytes = 0;
    mw_cl.GetKernelWorkGroupInfo(prepared->kernel, prepared->device->id, CL_KERNEL_LOCAL_MEM_SIZE,
                                 sizeof local_bytes, &local_bytes, NULL);
    if (local_bytes > info->local_bytes + DRIVER_PADDING_BYTES)
        return mw_fail_at(error, launch->case_path, 0, "a group needs %s of local memory, but %s has %s",
                          mw_bytes_text((double)local_bytes).text, info->name,
                          mw_bytes_text((double)info->local_bytes).text);
    return true;
}

static mw_buffer *buffer_named(const cl_prepared *prepared, const char *name)
{
    for (size_t k = 0; prepared && k < prepared->launch->arg_count; k++)
        if (strcmp(prepared->launch->args[k].name, name) == 0)
            return prepared->buffers[k];
    return NULL;
}

/* Takes over what the last launch left, and frees the rest before allocating more. */
static bool obtain_buffers(cl_prepared *prepared, const cl_prepared *lender, mw_error *error)
{
    mw_cl_device *device = prepared->device;
    const mw_launch *launch = prepared->launch;
    for (size_t k = 0; k < launch->arg_count; k++) {
        const mw_arg *arg = &launch->args[k];
        if (arg->kind != MW_ARG_BUFFER)
            continue;
        mw_buffer *lent = buffer_named(lender, arg->name);
        if (lent && lent->bytes != arg->bytes)
            return mw_fail_at(error, launch->case_path, arg->line, "the shared '%s' differs in size",
                              arg->name);
        if (lent)
            lent->users++;
        prepared->buffers[k] = lent ? lent : mw_buffer_claim(device, arg->bytes, arg->placement);
    }
    if (launch->cold_cache)
        prepared->flusher.buffer = mw_buffer_claim(device, mw_flush_bytes(device), MW_IN_DEVICE);
    mw_buffers_release_unused(device);

    for (size_t k = 0; k < launch->arg_count; k++) {
        const mw_arg *arg = &launch->args[k];
        if (arg->kind != MW_ARG_BUFFER || prepared->buffers[k])
            continue;
        prepared->buffers[k] = mw_buffer_create(device, arg->bytes, arg->placement, error);
        if (!prepared->buffers[k])
            return blame(launch, arg->line, error);
    }
    return true;
}

static bool fill_buffers(cl_prepared *prepared, const cl_prepared *lender, mw_error *error)
{
    const mw_launch *launch = prepared->launch;
    for (size_t k = 0; k < launch->arg_count; k++) {
        const mw_arg *arg = &launch->args[k];
        if (arg->kind != MW_ARG_BUFFER || buffer_named(lender, arg->name))
            continue;
        prepared->fillers[k] = mw_filler_new(prepared->device, arg, prepared->buffers[k], error);
        if (!prepared->fillers[k] || !mw_filler_run(prepared->fillers[k], error))
            return blame(launch, arg->line, error);
    }
    return true;
}

mw_prepared *mw_cl_prepare(mw_device *base, const mw_launch *launch, const mw_prepared *lender_base,
                           mw_error *error)
{
    mw_cl_device *device = (mw_cl_device *)base;
    const cl_prepared *lender = (const cl_prepared *)lender_base;
    cl_prepared *prepared = mw_alloc(1, sizeof *prepared, error);
    if (!prepared)
        return NULL;
    prepared->base.device = base;
    prepared->device = device;
    prepared->launch = launch;
    prepared->buffers = (mw_buffer **)mw_alloc(launch->arg_count, sizeof(mw_buffer *), error);
    prepared->fillers = (mw_filler **)mw_alloc(launch->arg_count, sizeof(mw_filler *), error);
    const bool fits = prepared->buffers && prepared->fillers && check_buffers_fit(device, launch, error);
    prepared->kernel = fits ? mw_kernel_of_launch(device, launch, error) : NULL;
    if (prepared->kernel && obtain_buffers(prepared, lender, error) &&
        mw_arguments_set(device, launch, prepared->kernel, prepared->buffers, error) &&
        check_group_fits(prepared, error) && fill_buffers(prepared, lender, error))
        return &prepared->base;
    mw_cl_release(&prepared->base);
    return NULL;
}

void mw_cl_release(mw_prepared *base)
{
    cl_prepared *prepared = (cl_prepared *)base;
    for (size_t k = 0; prepared->buffers && prepared->fillers && k < prepared->launch->arg_count; k++) {
        mw_filler_free(prepared->fillers[k]);
        if (prepared->buffers[k])
            prepared->buffers[k]->users--;
    }
    mw_flusher_release(&prepared->flusher);
    if (prepared->kernel)
        mw_cl.ReleaseKernel(prepared->kernel);
    free((void *)prepared->buffers);
    free((void *)prepared->fillers);
    free(prepared);
}

static bool reset_state(cl_prepared *prepared, mw_error *error)
{
    const mw_launch *launch = prepared->launch;
    for (size_t k = 0; prepared->has_run && k < launch->arg_count; k++)
        if (launch->args[k].restore && prepared->fillers[k] && !mw_filler_run(prepared->fillers[k], error))
            return false;
    return !launch->cold_cache || mw_flusher_run(prepared->device, &prepared->flusher, error);
}

static bool read_event(mw_cl_device *device, cl_event event, mw_launch_times *times, mw_error *error)
{
    cl_ulong start_ns = 0, end_ns = 0;
    cl_int status =
        mw_cl.GetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start_ns, &start_ns, NULL);
    if (status == CL_SUCCESS)
        status = mw_cl.GetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end_ns, &end_ns, NULL);
    if (device->timer_origin_ns == 0)
        device->timer_origin_ns = start_ns;
    times->device_start = 1e-9 * (double)(int64_t)(start_ns - device->timer_origin_ns);
    times->device_end = 1e-9 * (double)(int64_t)(end_ns - device->timer_origin_ns);
    /* Without a timer both are 0, which the check against the host clock notices. */
    return status == CL_PROFILING_INFO_NOT_AVAILABLE || mw_cl_ok(status, "read the device's timer", error);
}

static bool enqueue(cl_prepared *prepared, cl_command_queue queue, cl_event *event, mw_error *error)
{
    const mw_launch *launch = prepared->launch;
    const size_t global[3] = {launch->global[0], launch->global[1], launch->global[2]};
    const size_t local[3] = {launch->local[0], launch->local[1], launch->local[2]};
    prepared->has_run = true;
    return mw_cl_ok(mw_cl.EnqueueNDRangeKernel(queue, prepared->kernel, launch->dimensions, NULL, global,
                                               local, 0, NULL, event),
                    "launch the kernel", error);
}

static bool launch_and_wait(cl_prepared *prepared, mw_launch_times *times, mw_error *error)
{
    mw_cl_device *device = prepared->device;
    cl_event event;
    times->host_start = mw_clock_seconds();
    if (!enqueue(prepared, device->queue, &event, error))
        return false;
    const cl_int status = mw_cl.WaitForEvents(1, &event);
    times->host_end = mw_clock_seconds();
    device->base.last_launch_time = times->host_end;
    const bool ok = mw_cl_ok(status, "run the kernel", error) && read_event(device, event, times, error);
    mw_cl.ReleaseEvent(event);
    return ok;
}

bool mw_cl_run(mw_prepared *base, mw_launch_times *times, mw_error *error)
{
    cl_prepared *prepared = (cl_prepared *)base;
    return (reset_state(prepared, error) && launch_and_wait(prepared, times, error)) ||
           blame(prepared->launch, 0, error);
}

bool mw_cl_run_plain(mw_prepared *base, const char *result_name, void *out, mw_error *error)
{
    cl_prepared *prepared = (cl_prepared *)base;
    cl_command_queue queue = prepared->device->plain_queue;
    const mw_buffer *result = result_name ? buffer_named(prepared, result_name) : NULL;
    if (result_name && !result)
        return mw_fail_at(error, prepared->launch->case_path, 0, "there is no buffer '%s'", result_name);
    return enqueue(prepared, queue, NULL, error) &&
           (result && result->bytes ? mw_buffer_read(queue, result, 0, result->bytes, out, error)
                                    : mw_cl_ok(mw_cl.Finish(queue), "run the kernel", error));
}

bool mw_cl_read(const mw_prepared *base, const char *name, uint64_t offset, size_t bytes, void *out,
                mw_error *error)
{
    const cl_prepared *prepared = (const cl_prepared *)base;
    const mw_buffer *buffer = buffer_named(prepared, name);
    if (!buffer)
        return mw_fail_at(error, prepared->launch->case_path, 0, "there is no buffer '%s'", name);
    return mw_buffer_read(prepared->device->queue, buffer, offset, bytes, out, error);
}
