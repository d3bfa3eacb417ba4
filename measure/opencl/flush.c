/* Cold caches. OpenCL has no call for this, so a kernel reads more than any cache holds. */
#include "measure/opencl/opencl.h"

static bool sweep(const mw_cl_device *device, cl_kernel kernel, const mw_buffer *buffer, mw_error *error)
{
    const size_t items = buffer->bytes / sizeof(cl_uint4);
    return mw_buffer_bind(buffer, kernel, 0, error) &&
           mw_cl_ok(mw_cl.EnqueueNDRangeKernel(device->queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL),
                    "flush the caches", error) &&
           mw_cl_ok(mw_cl.Finish(device->queue), "flush the caches", error);
}

bool mw_cl_scramble(mw_context *context, const mw_buffer *buffer, mw_error *error)
{
    const mw_cl_device *device = (mw_cl_device *)context;
    return sweep(device, device->scramble, buffer, error);
}

bool mw_cl_flush(mw_context *context, const mw_buffer *buffer, mw_error *error)
{
    const mw_cl_device *device = (mw_cl_device *)context;
    return sweep(device, device->flush, buffer, error);
}

bool mw_cl_touch(mw_context *context, const mw_buffer *buffer, uint64_t first, uint64_t end, bool is_write,
                 mw_error *error)
{
    const mw_cl_device *device = (mw_cl_device *)context;
    const char *action = "replay the history";
    const size_t offset = first, items = end - first;
    const cl_uint writes = is_write;
    return mw_buffer_bind(buffer, device->touch, 0, error) &&
           mw_cl_ok(mw_cl.SetKernelArg(device->touch, 1, sizeof writes, &writes), action, error) &&
           mw_cl_ok(mw_cl.EnqueueNDRangeKernel(device->queue, device->touch, 1, &offset, &items, NULL, 0,
                                               NULL, NULL),
                    action, error) &&
           mw_cl_ok(mw_cl.Finish(device->queue), action, error);
}
