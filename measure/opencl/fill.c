/* The kernel that computes a buffer's contents. */
#include "measure/opencl/opencl.h"

#include "base/alloc.h"
#include "base/embedded.h"

#include <stdlib.h>
#include <string.h>

/* The parameters of mw_fill in measure/opencl/fill.cl. */
enum { ARG_WORDS, ARG_FIRST, ARG_END, ARG_CONSTANTS, ARG_FAULT };

/* Only two sizes of launch, since some drivers compile a kernel again for each. */
static const size_t few_items = 1 << 10, many_items = 1 << 18;

typedef struct {
    mw_cl_device *device;
    cl_kernel kernel;
    cl_mem constants, fault;
} cl_formula;

static cl_kernel build_kernel(mw_cl_device *device, const char *element, mw_scalar scalar, mw_error *error)
{
    static const char *const words[] = {[1] = "uchar", [2] = "ushort", [4] = "uint", [8] = "ulong"};
    char *source = mw_format(error, "%s\ntypedef %s mw_word;\n%s", element, words[mw_scalar_bytes(scalar)],
                             mw_embedded_text("measure/opencl/fill.cl"));
    cl_program program = source ? mw_program_build(device, source, "", error) : NULL;
    free(source);
    return program ? mw_kernel_named(program, "mw_fill", error) : NULL;
}

static bool pass_copy(cl_formula *formula, cl_uint index, const void *data, size_t bytes, cl_mem *memory,
                      mw_error *error)
{
    cl_int status;
    *memory = mw_cl.CreateBuffer(formula->device->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes,
                                 (void *)data, &status);
    if (status == CL_SUCCESS)
        status = mw_cl.SetKernelArg(formula->kernel, index, sizeof(cl_mem), (const void *)memory);
    return mw_cl_ok(status, "fill the buffer", error);
}

static bool set_up_kernel(cl_formula *formula, const char *element, const mw_arg *arg,
                          const mw_buffer *buffer, mw_error *error)
{
    static const int64_t zero = 0;
    size_t count;
    const int64_t *constants = mw_contents_constants(arg->contents, &count);
    formula->kernel = build_kernel(formula->device, element, arg->type.scalar, error);
    return formula->kernel && mw_buffer_bind(buffer, formula->kernel, ARG_WORDS, error) &&
           pass_copy(formula, ARG_CONSTANTS, count ? constants : &zero, (count ? count : 1) * sizeof zero,
                     &formula->constants, error) &&
           pass_copy(formula, ARG_FAULT, &zero, sizeof(cl_int), &formula->fault, error);
}

bool mw_cl_new_formula(mw_context *context, const mw_arg *arg, const mw_buffer *buffer, void **made,
                       mw_error *error)
{
    char *element = mw_contents_opencl(arg->contents, error);
    bool ok = element != NULL;
    if (ok && (context->info.has_doubles || !strstr(element, "cl_khr_fp64"))) {
        cl_formula *formula = *made = mw_alloc(1, sizeof *formula, error);
        if (formula)
            formula->device = (mw_cl_device *)context;
        ok = formula && set_up_kernel(formula, element, arg, buffer, error);
    }
    free(element);
    return ok;
}

void mw_cl_free_formula(void *made)
{
    cl_formula *formula = made;
    if (formula->kernel)
        mw_cl.ReleaseKernel(formula->kernel);
    if (formula->constants)
        mw_cl.ReleaseMemObject(formula->constants);
    if (formula->fault)
        mw_cl.ReleaseMemObject(formula->fault);
    free(formula);
}

bool mw_cl_run_formula(void *made, uint64_t first, uint64_t end, bool *faulted, mw_error *error)
{
    static const cl_int no_fault = 0;
    const cl_formula *formula = made;
    cl_int fault = 0;
    const size_t items = end - first < many_items ? few_items : many_items;
    cl_command_queue queue = formula->device->queue;
    cl_int status = mw_cl.SetKernelArg(formula->kernel, ARG_FIRST, sizeof first, &first);
    if (status == CL_SUCCESS)
        status = mw_cl.SetKernelArg(formula->kernel, ARG_END, sizeof end, &end);
    if (status == CL_SUCCESS)
        status = mw_cl.EnqueueNDRangeKernel(queue, formula->kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
    if (status == CL_SUCCESS)
        status =
            mw_cl.EnqueueReadBuffer(queue, formula->fault, CL_TRUE, 0, sizeof fault, &fault, 0, NULL, NULL);
    *faulted = fault != 0;
    if (status == CL_SUCCESS && fault)
        status = mw_cl.EnqueueWriteBuffer(queue, formula->fault, CL_TRUE, 0, sizeof no_fault, &no_fault, 0,
                                          NULL, NULL);
    return mw_cl_ok(status, "fill the buffer", error);
}
