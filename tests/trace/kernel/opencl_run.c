#include "tests/trace/kernel/opencl_run.h"

#include "tests/trace/kernel/tracing.h"

#ifndef MEMWALL_HAS_OPENCL

void run_on_platform(const char *platform_name, const mw_launch *launch, void *outputs[MAX_TEST_ARGS])
{
    (void)platform_name, (void)launch, (void)outputs;
    skip_suite("built without OpenCL");
}

#else

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>

static cl_device_id find_device(const char *platform_name)
{
    enum { MAX_PLATFORMS = 16 };
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    for (cl_uint k = 0; k < count && k < MAX_PLATFORMS; k++) {
        char name[256] = "";
        cl_device_id device;
        clGetPlatformInfo(platforms[k], CL_PLATFORM_NAME, sizeof name, name, NULL);
        if (strstr(name, platform_name) &&
            clGetDeviceIDs(platforms[k], CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS)
            return device;
    }
    skip_suite("the OpenCL platform to compare with is not installed");
}

static cl_mem make_buffer(cl_context context, const mw_arg *arg, void **bytes)
{
    *bytes = malloc(arg->bytes);
    REQUIRE(*bytes && mw_contents_read(arg->contents, 0, arg->bytes, *bytes, &test_error));
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, arg->bytes, *bytes, NULL);
    REQUIRE(buffer);
    return buffer;
}

static cl_kernel build_kernel(cl_context context, cl_device_id device, const mw_launch *launch)
{
    const char *source = launch->source;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    const cl_int status = clBuildProgram(program, 1, &device, launch->options, NULL, NULL);
    if (status != CL_SUCCESS)
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof test_error.message,
                              test_error.message, NULL);
    REQUIRE(status == CL_SUCCESS);
    cl_kernel kernel = clCreateKernel(program, launch->entry, NULL);
    clReleaseProgram(program);
    REQUIRE(kernel);
    return kernel;
}

static void set_argument(cl_kernel kernel, cl_uint index, const mw_arg *arg, cl_mem buffer)
{
    const cl_int scalar = arg->kind == MW_ARG_VALUE ? (cl_int)arg->values[0].integer : 0;
    if (arg->kind == MW_ARG_VALUE)
        REQUIRE(clSetKernelArg(kernel, index, sizeof scalar, &scalar) == CL_SUCCESS);
    else if (arg->kind == MW_ARG_LOCAL)
        REQUIRE(clSetKernelArg(kernel, index, arg->bytes, NULL) == CL_SUCCESS);
    else
        REQUIRE(clSetKernelArg(kernel, index, sizeof(cl_mem), &buffer) == CL_SUCCESS);
}

void run_on_platform(const char *platform_name, const mw_launch *launch, void *outputs[MAX_TEST_ARGS])
{
    cl_device_id device = find_device(platform_name);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    REQUIRE(queue && launch->arg_count <= MAX_TEST_ARGS);
    cl_mem buffers[MAX_TEST_ARGS] = {0};
    memset(outputs, 0, MAX_TEST_ARGS * sizeof *outputs);
    for (size_t k = 0; k < launch->arg_count; k++)
        if (launch->args[k].kind == MW_ARG_BUFFER)
            buffers[k] = make_buffer(context, &launch->args[k], &outputs[k]);
    cl_kernel kernel = build_kernel(context, device, launch);
    for (cl_uint k = 0; k < launch->arg_count; k++)
        set_argument(kernel, k, &launch->args[k], buffers[k]);

    const size_t global[] = {launch->global[0], launch->global[1], launch->global[2]};
    const size_t local[] = {launch->local[0], launch->local[1], launch->local[2]};
    REQUIRE(clEnqueueNDRangeKernel(queue, kernel, launch->dimensions, NULL, global, local, 0, NULL, NULL) ==
            CL_SUCCESS);
    for (size_t k = 0; k < launch->arg_count; k++) {
        if (!buffers[k])
            continue;
        REQUIRE(clEnqueueReadBuffer(queue, buffers[k], CL_TRUE, 0, launch->args[k].bytes, outputs[k], 0, NULL,
                                    NULL) == CL_SUCCESS);
        clReleaseMemObject(buffers[k]);
    }
    clReleaseKernel(kernel);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

#endif
