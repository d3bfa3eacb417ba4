/* Reports the copies, fills and maps that the driver accepts. */
#include "measure/capture/opencl/layer.h"

/* These hand the status on. */
static cl_int report(cl_int status, cl_mem buffer, size_t offset, size_t bytes, mw_copy_kind kind)
{
    mw_place start;
    if (status == CL_SUCCESS && mw_layer_find_buffer(buffer, true, &start)) {
        start.offset += offset;
        mw_agent_copied(start, bytes, kind);
    }
    return status;
}

/* A rectangle counts as all from its first byte to its last. */
static cl_int report_rectangle(cl_int status, cl_mem buffer, const size_t *origin, const size_t *region,
                               size_t row, size_t slice, mw_copy_kind kind)
{
    if (status != CL_SUCCESS)
        return status;
    row = row ? row : region[0];
    slice = slice ? slice : row * region[1];
    return report(status, buffer, origin[2] * slice + origin[1] * row + origin[0],
                  (region[2] - 1) * slice + (region[1] - 1) * row + region[0], kind);
}

static cl_int report_svm(cl_int status, const void *address, size_t bytes, mw_copy_kind kind)
{
    mw_place start;
    if (status == CL_SUCCESS && mw_layer_find_svm(address, &start))
        mw_agent_copied(start, bytes, kind);
    return status;
}

static mw_copy_kind kind_of_map(cl_map_flags flags)
{
    return flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION) ? MW_COPY_UPLOADS : MW_COPY_DOWNLOADS;
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t bytes,
                          void *host, MW_EVENT_PARAMETERS)
{
    return report(mw_next.clEnqueueReadBuffer(queue, buffer, blocks, offset, bytes, host, MW_EVENTS), buffer,
                  offset, bytes, MW_COPY_DOWNLOADS);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t bytes,
                           const void *host, MW_EVENT_PARAMETERS)
{
    return report(mw_next.clEnqueueWriteBuffer(queue, buffer, blocks, offset, bytes, host, MW_EVENTS), buffer,
                  offset, bytes, MW_COPY_UPLOADS);
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                          size_t to_offset, size_t bytes, MW_EVENT_PARAMETERS)
{
    const cl_int status =
        mw_next.clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, bytes, MW_EVENTS);
    report(status, from, from_offset, bytes, MW_COPY_READS);
    return report(status, to, to_offset, bytes, MW_COPY_WRITES);
}

static cl_int fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_bytes,
                          size_t offset, size_t bytes, MW_EVENT_PARAMETERS)
{
    return report(
        mw_next.clEnqueueFillBuffer(queue, buffer, pattern, pattern_bytes, offset, bytes, MW_EVENTS), buffer,
        offset, bytes, MW_COPY_WRITES);
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                        size_t offset, size_t bytes, MW_EVENT_PARAMETERS, cl_int *status)
{
    void *host = mw_next.clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, bytes, MW_EVENTS, status);
    if (host)
        report(CL_SUCCESS, buffer, offset, bytes, kind_of_map(flags));
    return host;
}

static cl_int read_rectangle(cl_command_queue queue, cl_mem buffer, cl_bool blocks, const size_t *origin,
                             const size_t *host_origin, const size_t *region, size_t row, size_t slice,
                             size_t host_row, size_t host_slice, void *host, MW_EVENT_PARAMETERS)
{
    const cl_int status = mw_next.clEnqueueReadBufferRect(queue, buffer, blocks, origin, host_origin, region,
                                                          row, slice, host_row, host_slice, host, MW_EVENTS);
    return report_rectangle(status, buffer, origin, region, row, slice, MW_COPY_DOWNLOADS);
}

static cl_int write_rectangle(cl_command_queue queue, cl_mem buffer, cl_bool blocks, const size_t *origin,
                              const size_t *host_origin, const size_t *region, size_t row, size_t slice,
                              size_t host_row, size_t host_slice, const void *host, MW_EVENT_PARAMETERS)
{
    const cl_int status = mw_next.clEnqueueWriteBufferRect(queue, buffer, blocks, origin, host_origin, region,
                                                           row, slice, host_row, host_slice, host, MW_EVENTS);
    return report_rectangle(status, buffer, origin, region, row, slice, MW_COPY_UPLOADS);
}

static cl_int copy_rectangle(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                             const size_t *to_origin, const size_t *region, size_t from_row,
                             size_t from_slice, size_t to_row, size_t to_slice, MW_EVENT_PARAMETERS)
{
    const cl_int status = mw_next.clEnqueueCopyBufferRect(queue, from, to, from_origin, to_origin, region,
                                                          from_row, from_slice, to_row, to_slice, MW_EVENTS);
    report_rectangle(status, from, from_origin, region, from_row, from_slice, MW_COPY_READS);
    return report_rectangle(status, to, to_origin, region, to_row, to_slice, MW_COPY_WRITES);
}

static cl_int copy_svm(cl_command_queue queue, cl_bool blocks, void *to, const void *from, size_t bytes,
                       MW_EVENT_PARAMETERS)
{
    const cl_int status = mw_next.clEnqueueSVMMemcpy(queue, blocks, to, from, bytes, MW_EVENTS);
    mw_place place;
    report_svm(status, from, bytes, mw_layer_find_svm(to, &place) ? MW_COPY_READS : MW_COPY_DOWNLOADS);
    return report_svm(status, to, bytes, mw_layer_find_svm(from, &place) ? MW_COPY_WRITES : MW_COPY_UPLOADS);
}

static cl_int fill_svm(cl_command_queue queue, void *to, const void *pattern, size_t pattern_bytes,
                       size_t bytes, MW_EVENT_PARAMETERS)
{
    return report_svm(mw_next.clEnqueueSVMMemFill(queue, to, pattern, pattern_bytes, bytes, MW_EVENTS), to,
                      bytes, MW_COPY_WRITES);
}

static cl_int map_svm(cl_command_queue queue, cl_bool blocks, cl_map_flags flags, void *address, size_t bytes,
                      MW_EVENT_PARAMETERS)
{
    return report_svm(mw_next.clEnqueueSVMMap(queue, blocks, flags, address, bytes, MW_EVENTS), address,
                      bytes, kind_of_map(flags));
}

void mw_layer_hook_copies(cl_icd_dispatch *hooks)
{
    hooks->clEnqueueReadBuffer = read_buffer;
    hooks->clEnqueueWriteBuffer = write_buffer;
    hooks->clEnqueueCopyBuffer = copy_buffer;
    hooks->clEnqueueFillBuffer = fill_buffer;
    hooks->clEnqueueMapBuffer = map_buffer;
    hooks->clEnqueueReadBufferRect = read_rectangle;
    hooks->clEnqueueWriteBufferRect = write_rectangle;
    hooks->clEnqueueCopyBufferRect = copy_rectangle;
    hooks->clEnqueueSVMMemcpy = copy_svm;
    hooks->clEnqueueSVMMemFill = fill_svm;
    hooks->clEnqueueSVMMap = map_svm;
}
