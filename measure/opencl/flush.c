/* Cold caches. OpenCL has no call for this, so a kernel reads more than any cache holds. */
#include "measure/opencl/opencl.h"

#include "base/embedded.h"

/* Drivers understate their caches (an H100's 50 MiB as 4 MiB), so the reported size can only raise this. */
static const uint64_t least_flush_bytes = 512 << 20;

uint64_t mw_flush_bytes(const mw_cl_device *device)
{
    const mw_device_info *info = &device->base.info;
    uint64_t bytes = least_flush_bytes;
    while (bytes < 4 * info->cache_bytes)
        bytes *= 2;
    while (bytes > info->max_buffer_bytes || bytes > info->memory_bytes / 8)
        bytes /= 2;
    return bytes;
}

static bool sweep(mw_cl_device *device, cl_kernel kernel, const mw_buffer *buffer, mw_error *error)
{
    const size_t items = buffer->bytes / sizeof(cl_uint4);
    return mw_buffer_bind(buffer, kernel, 0, error) &&
           mw_cl_ok(mw_cl.EnqueueNDRangeKernel(device->queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL),
                    "flush the caches", error) &&
           mw_cl_ok(mw_cl.Finish(device->queue), "flush the caches", error);
}

static bool set_up(mw_cl_device *device, mw_flusher *flusher, mw_error *error)
{
    if (!flusher->buffer)
        flusher->buffer = mw_buffer_create(device, mw_flush_bytes(device), MW_IN_DEVICE, error);
    cl_program program =
        flusher->buffer ? mw_program_build(device, mw_embedded_text("measure/opencl/flush.cl"), "", error)
                        : NULL;
    cl_kernel scramble = program ? mw_kernel_named(program, "mw_scramble", error) : NULL;
    if (!scramble)
        return false;
    if (sweep(device, scramble, flusher->buffer, error))
        flusher->kernel = mw_kernel_named(program, "mw_flush", error);
    mw_cl.ReleaseKernel(scramble);
    return flusher->kernel != NULL;
}

bool mw_flusher_run(mw_cl_device *device, mw_flusher *flusher, mw_error *error)
{
    return (flusher->kernel || set_up(device, flusher, error)) &&
           sweep(device, flusher->kernel, flusher->buffer, error);
}

void mw_flusher_release(mw_flusher *flusher)
{
    if (flusher->kernel)
        mw_cl.ReleaseKernel(flusher->kernel);
    if (flusher->buffer)
        flusher->buffer->users--;
}
