/* Keeps each kernel's signature and arguments. A reference count cannot tell when a kernel goes, so its
 * record stays until the driver uses its handle again. */
#include "measure/capture/opencl/layer.h"

#include <stdlib.h>
#include <string.h>

static mw_id_map kernels;

const mw_layer_kernel *mw_layer_kernel_of(cl_kernel kernel)
{
    return mw_agent_find(&kernels, kernel);
}

static void free_kernel(mw_layer_kernel *kernel)
{
    if (!kernel)
        return;
    for (cl_uint k = 0; k < kernel->arg_count; k++)
        free(kernel->args[k].value);
    free(kernel->name);
    free(kernel);
}

static const char *unsupported_kind(cl_kernel kernel, cl_uint index, const char *type)
{
    cl_kernel_arg_type_qualifier qualifiers = 0;
    cl_kernel_arg_access_qualifier access = CL_KERNEL_ARG_ACCESS_NONE;
    mw_next.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers,
                               NULL);
    mw_next.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
    if (qualifiers & CL_KERNEL_ARG_TYPE_PIPE)
        return "a pipe";
    if (access != CL_KERNEL_ARG_ACCESS_NONE && !strchr(type, '*'))
        return "an image";
    return !strcmp(type, "sampler_t") ? "a sampler" : !strcmp(type, "queue_t") ? "a queue" : NULL;
}

static void describe_arg(cl_kernel kernel, cl_uint index, mw_layer_arg *arg)
{
    if (mw_next.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof arg->space,
                                   &arg->space, NULL) != CL_SUCCESS)
        return;
    mw_next.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, sizeof arg->name - 1, arg->name, NULL);
    mw_next.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof arg->type_name - 1,
                               arg->type_name, NULL);
    arg->unsupported = unsupported_kind(kernel, index, arg->type_name);
}

/* PoCL's macros rename whatever is called like a built-in function, such as "dot" or "step". */
static void restore_name(char *name, const mw_layer_build *build)
{
    static const char prefix[] = "_cl_";
    const size_t length = strlen(prefix);
    if (!strncmp(name, prefix, length) && build && build->source && !strstr(build->source, name))
        memmove(name, name + length, strlen(name + length) + 1);
}

static mw_layer_kernel *describe(cl_kernel handle)
{
    cl_uint count = 0;
    size_t name_bytes = 0;
    cl_program program = NULL;
    mw_next.clGetKernelInfo(handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    mw_next.clGetKernelInfo(handle, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    mw_next.clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, 0, NULL, &name_bytes);
    mw_layer_kernel *kernel = calloc(1, sizeof *kernel + count * sizeof *kernel->args);
    if (!kernel || !(kernel->name = calloc(name_bytes + 1, 1))) {
        free(kernel);
        return NULL;
    }
    kernel->build = mw_layer_build_of(program);
    kernel->arg_count = count;
    mw_next.clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, name_bytes, kernel->name, NULL);
    restore_name(kernel->name, kernel->build);
    for (cl_uint k = 0; k < count; k++) {
        describe_arg(handle, k, &kernel->args[k]);
        restore_name(kernel->args[k].name, kernel->build);
    }
    return kernel;
}

static cl_kernel note(cl_kernel handle)
{
    if (handle)
        free_kernel(mw_agent_replace(&kernels, handle, describe(handle)));
    return handle;
}

/* OpenCL lets only one thread at a time set a kernel's arguments, so the record needs no lock. */
static void note_arg(cl_kernel handle, cl_uint index, size_t bytes, const void *value, bool is_svm)
{
    mw_layer_kernel *kernel = mw_agent_find(&kernels, handle);
    if (!kernel || index >= kernel->arg_count)
        return;
    mw_layer_arg *arg = &kernel->args[index];
    free(arg->value);
    arg->value = value ? malloc(bytes) : NULL;
    if (arg->value)
        memcpy(arg->value, value, bytes);
    arg->bytes = bytes;
    arg->is_svm = is_svm;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *status)
{
    return note(mw_next.clCreateKernel(program, name, status));
}

static cl_int create_kernels(cl_program program, cl_uint room, cl_kernel *made, cl_uint *count)
{
    cl_uint own_count = 0;
    count = count ? count : &own_count;
    const cl_int status = mw_next.clCreateKernelsInProgram(program, room, made, count);
    for (cl_uint k = 0; status == CL_SUCCESS && made && k < *count; k++)
        note(made[k]);
    return status;
}

static cl_kernel clone_kernel(cl_kernel original, cl_int *status)
{
    cl_kernel clone = note(mw_next.clCloneKernel(original, status));
    const mw_layer_kernel *from = mw_layer_kernel_of(original);
    mw_layer_kernel *to = mw_agent_find(&kernels, clone);
    if (!from || !to)
        return clone;
    to->follows_pointers = from->follows_pointers;
    for (cl_uint k = 0; k < from->arg_count; k++)
        note_arg(clone, k, from->args[k].bytes, from->args[k].value, from->args[k].is_svm);
    return clone;
}

static cl_int set_arg(cl_kernel kernel, cl_uint index, size_t bytes, const void *value)
{
    const cl_int status = mw_next.clSetKernelArg(kernel, index, bytes, value);
    if (status == CL_SUCCESS)
        note_arg(kernel, index, bytes, value, false);
    return status;
}

static cl_int set_svm_arg(cl_kernel kernel, cl_uint index, const void *address)
{
    const cl_int status = mw_next.clSetKernelArgSVMPointer(kernel, index, address);
    if (status == CL_SUCCESS)
        note_arg(kernel, index, sizeof address, &address, true);
    return status;
}

static cl_int set_exec_info(cl_kernel handle, cl_kernel_exec_info name, size_t bytes, const void *value)
{
    const cl_int status = mw_next.clSetKernelExecInfo(handle, name, bytes, value);
    mw_layer_kernel *kernel = mw_agent_find(&kernels, handle);
    if (status == CL_SUCCESS && kernel && name == CL_KERNEL_EXEC_INFO_SVM_PTRS)
        kernel->follows_pointers = bytes > 0;
    return status;
}

void mw_layer_hook_kernels(cl_icd_dispatch *hooks)
{
    hooks->clCreateKernel = create_kernel;
    hooks->clCreateKernelsInProgram = create_kernels;
    hooks->clCloneKernel = clone_kernel;
    hooks->clSetKernelArg = set_arg;
    hooks->clSetKernelArgSVMPointer = set_svm_arg;
    hooks->clSetKernelExecInfo = set_exec_info;
}
