/* Launches a kernel, and times it. */
#include "measure/cuda/cuda.h"

#include "base/alloc.h"

/* Several times what the host needs to queue a launch and its two events. */
static const uint64_t delay_ns = 100000;

static bool enqueue(const mw_cu_kernel *kernel, mw_error *error)
{
    const mw_launch *launch = kernel->launch;
    unsigned grid[3], block[3];
    for (int axis = 0; axis < 3; axis++) {
        grid[axis] = (unsigned)(launch->global[axis] / launch->local[axis]);
        block[axis] = (unsigned)launch->local[axis];
    }
    const unsigned shared = (unsigned)launch->shared_bytes;
    const int status =
        kernel->is_cooperative
            ? mw_cu.LaunchCooperativeKernel(kernel->function, grid[0], grid[1], grid[2], block[0], block[1],
                                            block[2], shared, NULL, kernel->parameters)
            : mw_cu.LaunchKernel(kernel->function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                                 shared, NULL, kernel->parameters, NULL);
    return mw_cu_ok(status, "launch the kernel", error);
}

/* Waits, even if queueing failed: a fault can show in any call that follows its launch. */
static bool finish(const mw_cu_kernel *kernel, bool is_queued, mw_error *error)
{
    const mw_launch *launch = kernel->launch;
    const int status = mw_cu.CtxSynchronize();
    if (status == CU_OK)
        return is_queued;
    kernel->device->fault =
        mw_format(error, "%s%s%s", launch->case_name, *launch->label ? " " : "", launch->label);
    mw_cu_ok(status, "run the kernel", error);
    if (status == CU_ILLEGAL_ADDRESS)
        mw_error_set(error, false, "%s; check the sizes of its buffers and of 'shared'", error->message);
    return false;
}

static bool record(cu_handle event, mw_error *error)
{
    return mw_cu_ok(mw_cu.EventRecord(event, NULL), "read the device's timer", error);
}

static bool seconds_between(cu_handle first, cu_handle second, double *seconds, mw_error *error)
{
    float milliseconds = 0;
    const int status = mw_cu.EventElapsedTime(&milliseconds, first, second);
    *seconds = 1e-3 * milliseconds;
    return mw_cu_ok(status, "read the device's timer", error);
}

bool mw_cu_run(void *loaded, mw_launch_times *times, mw_error *error)
{
    const mw_cu_kernel *kernel = loaded;
    const mw_cu_device *device = kernel->device;
    if (!mw_cu_enter(device, error))
        return false;
    times->host_start = mw_clock_seconds();
    const int status =
        mw_cu.LaunchKernel(device->delay, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){(void *)&delay_ns}, NULL);
    const bool is_queued = mw_cu_ok(status, "launch the kernel", error) && record(device->start, error) &&
                           enqueue(kernel, error) && record(device->end, error);
    if (!finish(kernel, is_queued, error))
        return false;
    times->host_end = mw_clock_seconds();

    /* CUDA gives spans as floats, so the end is not taken from the distant origin. */
    double seconds = 0;
    const bool ok = seconds_between(kernel->origin, device->start, &times->device_start, error) &&
                    seconds_between(device->start, device->end, &seconds, error);
    times->device_end = times->device_start + seconds;
    return ok;
}

bool mw_cu_run_plain(void *loaded, const mw_buffer *result, void *out, mw_error *error)
{
    const mw_cu_kernel *kernel = loaded;
    return mw_cu_enter(kernel->device, error) && finish(kernel, enqueue(kernel, error), error) &&
           (!result || mw_cu_read(&kernel->device->base, result, 0, result->bytes, out, error));
}

bool mw_cu_run_profiled(void *loaded, mw_error *error)
{
    return mw_cu_enter(((const mw_cu_kernel *)loaded)->device, error) &&
           mw_cu_ok(mw_cu.ProfilerStart(), "start the profiler", error) &&
           mw_cu_run_plain(loaded, NULL, NULL, error) &&
           mw_cu_ok(mw_cu.ProfilerStop(), "stop the profiler", error);
}
