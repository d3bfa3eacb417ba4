/* Allocations in each kind of memory. */
#include "measure/opencl/opencl.h"

#include "base/text.h"

#include <string.h>

/* From the extension cl_nv_create_buffer. */
enum { NV_LOCATION_HOST = 1 };
typedef cl_mem(CL_API_CALL *nv_create_buffer)(cl_context, cl_mem_flags, cl_bitfield, size_t, void *,
                                              cl_int *);

/* NVIDIA's driver moves a CL_MEM_ALLOC_HOST_PTR buffer to the device when a kernel uses it; only its own call
 * keeps a buffer on the host. */
static cl_mem create_on_host(const mw_cl_device *device, size_t bytes, cl_int *status)
{
    void *address = mw_cl.GetExtensionFunctionAddressForPlatform(device->platform, "clCreateBufferNV");
    if (!address)
        return mw_cl.CreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, NULL,
                                  status);
    nv_create_buffer create;
    memcpy((void *)&create, (const void *)&address, sizeof create);
    return create(device->context, CL_MEM_READ_WRITE, NV_LOCATION_HOST, bytes, NULL, status);
}

static bool allocate_svm(const mw_cl_device *device, mw_buffer *buffer, size_t bytes, mw_error *error)
{
    const bool fine = buffer->placement == MW_IN_SVM_FINE;
    if (!(fine ? device->base.info.has_fine_svm : device->base.info.has_coarse_svm))
        return mw_fail(error, "%s has no %s-grained SVM", device->base.info.name, fine ? "fine" : "coarse");
    buffer->handle = mw_cl.SVMAlloc(device->context,
                                    CL_MEM_READ_WRITE | (fine ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0), bytes, 0);
    return buffer->handle || mw_fail(error, "cannot allocate %s of SVM", mw_bytes_text((double)bytes).text);
}

bool mw_cl_allocate(mw_context *context, mw_buffer *buffer, mw_error *error)
{
    const mw_cl_device *device = (mw_cl_device *)context;
    const size_t bytes = buffer->bytes ? buffer->bytes : 1; /* OpenCL has no empty buffers */
    cl_int status;
    if (buffer->placement == MW_IN_DEVICE)
        buffer->handle = mw_cl.CreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    else if (buffer->placement == MW_IN_HOST)
        buffer->handle = create_on_host(device, bytes, &status);
    else
        return allocate_svm(device, buffer, bytes, error);
    return mw_cl_ok(status, "allocate the buffer", error);
}

static bool is_svm(const mw_buffer *buffer)
{
    return buffer->placement == MW_IN_SVM_COARSE || buffer->placement == MW_IN_SVM_FINE;
}

void mw_cl_release(mw_context *context, mw_buffer *buffer)
{
    if (is_svm(buffer))
        mw_cl.SVMFree(((mw_cl_device *)context)->context, buffer->handle);
    else
        mw_cl.ReleaseMemObject(buffer->handle);
}

bool mw_buffer_bind(const mw_buffer *buffer, cl_kernel kernel, cl_uint index, mw_error *error)
{
    const cl_int status =
        is_svm(buffer) ? mw_cl.SetKernelArgSVMPointer(kernel, index, buffer->handle)
                       : mw_cl.SetKernelArg(kernel, index, sizeof(cl_mem), (const void *)&buffer->handle);
    return mw_cl_ok(status, "pass the buffer", error);
}

bool mw_buffer_bind_at(const mw_cl_device *device, const mw_buffer *buffer, uint64_t offset, cl_kernel kernel,
                       cl_uint index, cl_mem *part, mw_error *error)
{
    mw_buffer inner = *buffer;
    cl_int status = CL_SUCCESS;
    if (is_svm(buffer))
        inner.handle = (char *)buffer->handle + offset;
    else if (offset > 0)
        inner.handle = *part =
            mw_cl.CreateSubBuffer(buffer->handle, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                  &(cl_buffer_region){offset, buffer->bytes - offset}, &status);
    if (status != CL_MISALIGNED_SUB_BUFFER_OFFSET)
        return mw_cl_ok(status, "point into the buffer", error) &&
               mw_buffer_bind(&inner, kernel, index, error);
    cl_uint bits = 0;
    mw_cl.GetDeviceInfo(device->id, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL);
    return mw_fail(error,
                   "%s can point into a buffer only at multiples of %u bytes, and not at %llu, unless "
                   "the buffer is 'in svm-coarse'",
                   device->base.info.name, bits / 8, (unsigned long long)offset);
}

bool mw_cl_write(mw_context *context, const mw_buffer *buffer, uint64_t offset, size_t bytes,
                 const void *data, mw_error *error)
{
    const mw_cl_device *device = (mw_cl_device *)context;
    const cl_int status =
        is_svm(buffer) ? mw_cl.EnqueueSVMMemcpy(device->queue, CL_TRUE, (char *)buffer->handle + offset, data,
                                                bytes, 0, NULL, NULL)
                       : mw_cl.EnqueueWriteBuffer(device->queue, buffer->handle, CL_TRUE, offset, bytes, data,
                                                  0, NULL, NULL);
    return mw_cl_ok(status, "copy the buffer to the device", error);
}

bool mw_buffer_read(cl_command_queue queue, const mw_buffer *buffer, uint64_t offset, size_t bytes, void *out,
                    mw_error *error)
{
    const cl_int status =
        is_svm(buffer)
            ? mw_cl.EnqueueSVMMemcpy(queue, CL_TRUE, out, (char *)buffer->handle + offset, bytes, 0, NULL,
                                     NULL)
            : mw_cl.EnqueueReadBuffer(queue, buffer->handle, CL_TRUE, offset, bytes, out, 0, NULL, NULL);
    return mw_cl_ok(status, "copy the buffer from the device", error);
}

bool mw_cl_read(mw_context *context, const mw_buffer *buffer, uint64_t offset, size_t bytes, void *out,
                mw_error *error)
{
    return mw_buffer_read(((mw_cl_device *)context)->queue, buffer, offset, bytes, out, error);
}
