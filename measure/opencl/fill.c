/* Buffer contents. Computed ones are computed on the device: the host would take minutes over 16 GiB. */
#include "measure/opencl/opencl.h"

#include "base/alloc.h"
#include "base/embedded.h"

#include <stdlib.h>
#include <string.h>

/* The parameters of mw_fill in measure/opencl/fill.cl. */
enum { ARG_WORDS, ARG_FIRST, ARG_END, ARG_CONSTANTS, ARG_FAULT };

/* Only two sizes of launch, since some drivers compile a kernel again for each. */
static const size_t few_items = 1 << 10, many_items = 1 << 18;

/* Short launches, for a GPU that also drives a display and has a watchdog. */
static const uint64_t scalars_a_launch = 1 << 28;

struct mw_filler {
    mw_cl_device *device;
    const mw_arg *arg;
    const mw_buffer *buffer;
    cl_kernel kernel; /* NULL where the host supplies the contents */
    cl_mem constants, fault;
};

static cl_kernel build_kernel(mw_cl_device *device, const char *element, mw_scalar scalar, mw_error *error)
{
    static const char *const words[] = {[1] = "uchar", [2] = "ushort", [4] = "uint", [8] = "ulong"};
    char *source = mw_format(error, "%s\ntypedef %s mw_word;\n%s", element, words[mw_scalar_bytes(scalar)],
                             mw_embedded_text("measure/opencl/fill.cl"));
    cl_program program = source ? mw_program_build(device, source, "", error) : NULL;
    free(source);
    return program ? mw_kernel_named(program, "mw_fill", error) : NULL;
}

static bool pass_copy(mw_filler *filler, cl_uint index, const void *data, size_t bytes, cl_mem *memory,
                      mw_error *error)
{
    cl_int status;
    *memory = mw_cl.CreateBuffer(filler->device->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes,
                                 (void *)data, &status);
    if (status == CL_SUCCESS)
        status = mw_cl.SetKernelArg(filler->kernel, index, sizeof(cl_mem), (const void *)memory);
    return mw_cl_ok(status, "fill the buffer", error);
}

static bool set_up_kernel(mw_filler *filler, mw_error *error)
{
    static const int64_t zero = 0;
    size_t count;
    const int64_t *constants = mw_contents_constants(filler->arg->contents, &count);
    char *element = mw_contents_opencl(filler->arg->contents, error);
    if (!element)
        return false;
    const bool left_to_host = !filler->device->base.info.has_doubles && strstr(element, "cl_khr_fp64");
    if (!left_to_host)
        filler->kernel = build_kernel(filler->device, element, filler->arg->type.scalar, error);
    free(element);
    if (left_to_host)
        return true;
    return filler->kernel && mw_buffer_bind(filler->buffer, filler->kernel, ARG_WORDS, error) &&
           pass_copy(filler, ARG_CONSTANTS, count ? constants : &zero, (count ? count : 1) * sizeof zero,
                     &filler->constants, error) &&
           pass_copy(filler, ARG_FAULT, &zero, sizeof(cl_int), &filler->fault, error);
}

mw_filler *mw_filler_new(mw_cl_device *device, const mw_arg *arg, const mw_buffer *buffer, mw_error *error)
{
    mw_filler *filler = mw_alloc(1, sizeof *filler, error);
    if (!filler)
        return NULL;
    *filler = (mw_filler){.device = device, .arg = arg, .buffer = buffer};
    if (mw_contents_data(arg->contents) || set_up_kernel(filler, error))
        return filler;
    mw_filler_free(filler);
    return NULL;
}

void mw_filler_free(mw_filler *filler)
{
    if (!filler)
        return;
    if (filler->kernel)
        mw_cl.ReleaseKernel(filler->kernel);
    if (filler->constants)
        mw_cl.ReleaseMemObject(filler->constants);
    if (filler->fault)
        mw_cl.ReleaseMemObject(filler->fault);
    free(filler);
}

static bool fill_range(mw_filler *filler, cl_ulong first, cl_ulong end, cl_int *faulted, mw_error *error)
{
    static const cl_int no_fault = 0;
    const size_t items = end - first < many_items ? few_items : many_items;
    cl_command_queue queue = filler->device->queue;
    cl_int status = mw_cl.SetKernelArg(filler->kernel, ARG_FIRST, sizeof first, &first);
    if (status == CL_SUCCESS)
        status = mw_cl.SetKernelArg(filler->kernel, ARG_END, sizeof end, &end);
    if (status == CL_SUCCESS)
        status = mw_cl.EnqueueNDRangeKernel(queue, filler->kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
    if (status == CL_SUCCESS)
        status = mw_cl.EnqueueReadBuffer(queue, filler->fault, CL_TRUE, 0, sizeof *faulted, faulted, 0, NULL,
                                         NULL);
    if (status == CL_SUCCESS && *faulted)
        status = mw_cl.EnqueueWriteBuffer(queue, filler->fault, CL_TRUE, 0, sizeof no_fault, &no_fault, 0,
                                          NULL, NULL);
    return mw_cl_ok(status, "fill the buffer", error);
}

/* The device only says that some scalar failed. Bisects for the first, and lets the host say why. */
static bool explain_fault(mw_filler *filler, uint64_t first, uint64_t end, mw_error *error)
{
    while (end - first > 1) {
        const uint64_t middle = first + (end - first) / 2;
        cl_int faulted = 0;
        if (!fill_range(filler, first, middle, &faulted, error))
            return false;
        if (faulted)
            end = middle;
        else
            first = middle;
    }
    uint64_t bits;
    return mw_contents_gather(filler->arg->contents, &first, 1, &bits, error) &&
           mw_fail(error, "the device cannot compute element %llu", (unsigned long long)first);
}

static bool fill_from_host(const mw_filler *filler, mw_error *error)
{
    const size_t most = 16 << 20;
    const uint64_t total = filler->arg->bytes;
    void *chunk = mw_alloc(total < most ? total : most, 1, error);
    bool ok = chunk != NULL;
    for (uint64_t offset = 0; ok && offset < total; offset += most) {
        const size_t bytes = total - offset < most ? total - offset : most;
        ok = mw_contents_read(filler->arg->contents, offset, bytes, chunk, error) &&
             mw_buffer_write(filler->device, filler->buffer, offset, bytes, chunk, error);
    }
    free(chunk);
    return ok;
}

bool mw_filler_run(mw_filler *filler, mw_error *error)
{
    if (!filler->kernel)
        return fill_from_host(filler, error);
    const uint64_t scalars = filler->arg->bytes / mw_scalar_bytes(filler->arg->type.scalar);
    for (uint64_t first = 0; first < scalars; first += scalars_a_launch) {
        const uint64_t end = scalars - first < scalars_a_launch ? scalars : first + scalars_a_launch;
        cl_int faulted = 0;
        if (!fill_range(filler, first, end, &faulted, error))
            return false;
        if (faulted)
            return explain_fault(filler, first, end, error);
    }
    return true;
}
