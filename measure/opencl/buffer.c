/* Allocations in each kind of memory, kept from one launch for the next. */
#include "measure/opencl/opencl.h"

#include "base/alloc.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* From the extension cl_nv_create_buffer. */
enum { NV_LOCATION_HOST = 1 };
typedef cl_mem(CL_API_CALL *nv_create_buffer)(cl_context, cl_mem_flags, cl_bitfield, size_t, void *,
                                              cl_int *);

/* Freeing less does not slow the launches that follow. */
static const uint64_t disturbing_bytes = 16 << 20;

mw_buffer *mw_buffer_claim(mw_cl_device *device, uint64_t bytes, mw_placement placement)
{
    for (mw_buffer *buffer = device->buffers; buffer; buffer = buffer->next) {
        if (buffer->users == 0 && buffer->bytes == bytes && buffer->placement == placement) {
            buffer->users = 1;
            return buffer;
        }
    }
    return NULL;
}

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
    buffer->svm = mw_cl.SVMAlloc(device->context,
                                 CL_MEM_READ_WRITE | (fine ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0), bytes, 0);
    return buffer->svm || mw_fail(error, "cannot allocate %s of SVM", mw_bytes_text((double)bytes).text);
}

static bool allocate(const mw_cl_device *device, mw_buffer *buffer, mw_error *error)
{
    const size_t bytes = buffer->bytes ? buffer->bytes : 1; /* OpenCL has no empty buffers */
    cl_int status;
    if (buffer->placement == MW_IN_DEVICE)
        buffer->memory = mw_cl.CreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    else if (buffer->placement == MW_IN_HOST)
        buffer->memory = create_on_host(device, bytes, &status);
    else
        return allocate_svm(device, buffer, bytes, error);
    return mw_cl_ok(status, "allocate the buffer", error);
}

mw_buffer *mw_buffer_create(mw_cl_device *device, uint64_t bytes, mw_placement placement, mw_error *error)
{
    mw_buffer *buffer = mw_alloc(1, sizeof *buffer, error);
    if (!buffer)
        return NULL;
    *buffer = (mw_buffer){.next = device->buffers, .bytes = bytes, .placement = placement, .users = 1};
    if (!allocate(device, buffer, error)) {
        free(buffer);
        return NULL;
    }
    device->buffers = buffer;
    return buffer;
}

void mw_buffers_release_unused(mw_cl_device *device)
{
    for (mw_buffer **link = &device->buffers; *link;) {
        mw_buffer *buffer = *link;
        if (buffer->users > 0) {
            link = &buffer->next;
            continue;
        }
        if (buffer->svm)
            mw_cl.SVMFree(device->context, buffer->svm);
        else
            mw_cl.ReleaseMemObject(buffer->memory);
        if (buffer->bytes >= disturbing_bytes)
            device->base.last_release_time = mw_clock_seconds();
        *link = buffer->next;
        free(buffer);
    }
}

bool mw_buffer_bind(const mw_buffer *buffer, cl_kernel kernel, cl_uint index, mw_error *error)
{
    const cl_int status =
        buffer->svm ? mw_cl.SetKernelArgSVMPointer(kernel, index, buffer->svm)
                    : mw_cl.SetKernelArg(kernel, index, sizeof(cl_mem), (const void *)&buffer->memory);
    return mw_cl_ok(status, "pass the buffer", error);
}

bool mw_buffer_write(mw_cl_device *device, const mw_buffer *buffer, uint64_t offset, size_t bytes,
                     const void *data, mw_error *error)
{
    const cl_int status = buffer->svm
                              ? mw_cl.EnqueueSVMMemcpy(device->queue, CL_TRUE, (char *)buffer->svm + offset,
                                                       data, bytes, 0, NULL, NULL)
                              : mw_cl.EnqueueWriteBuffer(device->queue, buffer->memory, CL_TRUE, offset,
                                                         bytes, data, 0, NULL, NULL);
    return mw_cl_ok(status, "copy the buffer to the device", error);
}

bool mw_buffer_read(cl_command_queue queue, const mw_buffer *buffer, uint64_t offset, size_t bytes, void *out,
                    mw_error *error)
{
    if (offset > buffer->bytes || bytes > buffer->bytes - offset)
        return mw_fail(error, "cannot read past the end of a buffer");
    if (bytes == 0)
        return true;
    const cl_int status =
        buffer->svm
            ? mw_cl.EnqueueSVMMemcpy(queue, CL_TRUE, out, (char *)buffer->svm + offset, bytes, 0, NULL, NULL)
            : mw_cl.EnqueueReadBuffer(queue, buffer->memory, CL_TRUE, offset, bytes, out, 0, NULL, NULL);
    return mw_cl_ok(status, "copy the buffer from the device", error);
}
