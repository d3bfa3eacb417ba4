/* Allocations and copies. The host and the device share one space of addresses, so one call copies either
 * way. */
#include "measure/cuda/cuda.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

bool mw_cu_allocate(mw_context *context, mw_buffer *buffer, mw_error *error)
{
    if (buffer->placement != MW_IN_DEVICE && buffer->placement != MW_IN_HOST)
        return mw_fail(error, "SVM is OpenCL's; a CUDA kernel's buffer can be in device or in host");
    char action[64];
    snprintf(action, sizeof action, "allocate %.40s", mw_bytes_text((double)buffer->bytes).text);
    return mw_cu_enter((mw_cu_device *)context, error) &&
           mw_cu_ok(buffer->placement == MW_IN_HOST
                        ? mw_cu.MemHostAlloc(&buffer->handle, buffer->bytes, CU_HOST_MAPPED)
                        : mw_cu.MemAlloc_v2(&buffer->address, buffer->bytes),
                    action, error);
}

void mw_cu_release(mw_context *context, mw_buffer *buffer)
{
    mw_cu.CtxSetCurrent(((mw_cu_device *)context)->context);
    if (buffer->placement == MW_IN_HOST)
        mw_cu.MemFreeHost(buffer->handle);
    else
        mw_cu.MemFree_v2(buffer->address);
}

/* A copy to the device may return before its last bytes are there. */
static bool copy(mw_context *context, uint64_t to, uint64_t from, size_t bytes, mw_error *error)
{
    return mw_cu_enter((mw_cu_device *)context, error) &&
           mw_cu_ok(mw_cu.Memcpy(to, from, bytes), "copy the buffer", error) &&
           mw_cu_ok(mw_cu.CtxSynchronize(), "copy the buffer", error);
}

bool mw_cu_write(mw_context *context, const mw_buffer *buffer, uint64_t offset, size_t bytes,
                 const void *data, mw_error *error)
{
    return copy(context, buffer->address + offset, (uintptr_t)data, bytes, error);
}

bool mw_cu_read(mw_context *context, const mw_buffer *buffer, uint64_t offset, size_t bytes, void *out,
                mw_error *error)
{
    if (buffer->placement != MW_IN_HOST)
        return copy(context, (uintptr_t)out, buffer->address + offset, bytes, error);
    memcpy(out, (const char *)buffer->handle + offset, bytes); /* every step has waited for the device */
    return true;
}

bool mw_cu_scramble(mw_context *context, const mw_buffer *buffer, mw_error *error)
{
    const mw_cu_device *device = (mw_cu_device *)context;
    return mw_cu_run_own(device, device->scramble, buffer->bytes / 4, (void *[]){(void *)&buffer->address},
                         "flush the caches", error);
}

bool mw_cu_flush(mw_context *context, const mw_buffer *buffer, mw_error *error)
{
    const mw_cu_device *device = (mw_cu_device *)context;
    return mw_cu_run_own(device, device->flush, buffer->bytes / 16, (void *[]){(void *)&buffer->address},
                         "flush the caches", error);
}

bool mw_cu_touch(mw_context *context, const mw_buffer *buffer, uint64_t first, uint64_t end, bool is_write,
                 mw_error *error)
{
    const mw_cu_device *device = (mw_cu_device *)context;
    uint64_t address = buffer->address + first * MW_TOUCHED_SECTOR_BYTES, count = end - first;
    uint32_t writes = is_write;
    return mw_cu_run_own(device, device->touch, count, (void *[]){&address, &count, &writes},
                         "replay the history", error);
}
