/* What the files of the OpenCL back end share. */
#ifndef MEMWALL_MEASURE_OPENCL_OPENCL_H
#define MEMWALL_MEASURE_OPENCL_OPENCL_H

#include "measure/back_end.h"

/* Version 1.2 is enough to run; the calls of 2.0 are made only for SVM. */
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

/* The loader is not linked, so that all but measuring works without it: clFinish is called as mw_cl.Finish.
 */
/* clang-format off */
#define MW_CL_FUNCTIONS(X) \
    X(BuildProgram) X(CreateBuffer) X(CreateCommandQueue) X(CreateContext) X(CreateKernel) \
    X(CreateProgramWithSource) X(EnqueueNDRangeKernel) X(EnqueueReadBuffer) X(EnqueueSVMMemcpy) \
    X(EnqueueWriteBuffer) X(Finish) X(GetDeviceIDs) X(GetDeviceInfo) X(GetEventProfilingInfo) \
    X(GetExtensionFunctionAddressForPlatform) X(GetKernelArgInfo) X(GetKernelInfo) \
    X(GetKernelWorkGroupInfo) X(GetPlatformIDs) X(GetPlatformInfo) X(GetProgramBuildInfo) \
    X(GetProgramInfo) X(ReleaseCommandQueue) X(ReleaseContext) X(ReleaseEvent) X(ReleaseKernel) \
    X(ReleaseMemObject) X(ReleaseProgram) X(SVMAlloc) X(SVMFree) X(SetKernelArg) X(SetKernelArgSVMPointer) \
    X(WaitForEvents)
/* clang-format on */

typedef struct {
#define MW_CL_POINTER(name) __typeof__(cl##name) *(name);
    MW_CL_FUNCTIONS(MW_CL_POINTER)
} mw_cl_api;

extern mw_cl_api mw_cl;

/* api.c: fills mw_cl in, or says what to install. */
bool mw_cl_load(mw_error *error);

enum { MW_KEPT_PROGRAMS = 64 };

typedef struct {
    char *source, *options;
    cl_program program;
} mw_kept_program;

typedef struct mw_buffer {
    struct mw_buffer *next;
    cl_mem memory; /* or */
    void *svm;
    uint64_t bytes;
    mw_placement placement;
    unsigned users; /* none: kept in case the next launch wants the same size */
} mw_buffer;

typedef struct {
    mw_device base;
    cl_platform_id platform;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    cl_command_queue plain_queue; /* without timers; every call waits, so the two never overlap */

    mw_kept_program programs[MW_KEPT_PROGRAMS];
    size_t programs_built;
    mw_buffer *buffers;

    cl_ulong timer_origin_ns; /* keeps timestamps small enough for a double */
} mw_cl_device;

/* status.c: true for CL_SUCCESS; otherwise fails with "cannot ACTION: the status's name". */
bool mw_cl_ok(cl_int status, const char *action, mw_error *error);

/* program.c: the device owns the programs; the caller releases the kernels. */
cl_program mw_program_build(mw_cl_device *device, const char *source, const char *options, mw_error *error);
cl_program mw_program_of_launch(mw_cl_device *device, const mw_launch *launch, const char *appendix,
                                mw_error *error);
cl_kernel mw_kernel_named(cl_program program, const char *name, mw_error *error);
cl_kernel mw_kernel_of_launch(mw_cl_device *device, const mw_launch *launch, mw_error *error);
void mw_programs_release(mw_cl_device *device);

/* buffer.c: each buffer that is claimed or created has one user, who gives it up with `users--`. */
mw_buffer *mw_buffer_claim(mw_cl_device *device, uint64_t bytes, mw_placement placement); /* or NULL */
mw_buffer *mw_buffer_create(mw_cl_device *device, uint64_t bytes, mw_placement placement, mw_error *error);
void mw_buffers_release_unused(mw_cl_device *device);
bool mw_buffer_bind(const mw_buffer *buffer, cl_kernel kernel, cl_uint index, mw_error *error);
bool mw_buffer_write(mw_cl_device *device, const mw_buffer *buffer, uint64_t offset, size_t bytes,
                     const void *data, mw_error *error);
bool mw_buffer_read(cl_command_queue queue, const mw_buffer *buffer, uint64_t offset, size_t bytes, void *out,
                    mw_error *error);

/* fill.c: gives a buffer its argument's contents, as often as asked. */
typedef struct mw_filler mw_filler;
mw_filler *mw_filler_new(mw_cl_device *device, const mw_arg *arg, const mw_buffer *buffer, mw_error *error);
bool mw_filler_run(mw_filler *filler, mw_error *error);
void mw_filler_free(mw_filler *filler);

/* flush.c: empties the caches. Start from {0}. */
typedef struct {
    mw_buffer *buffer;
    cl_kernel kernel;
} mw_flusher;
uint64_t mw_flush_bytes(const mw_cl_device *device);
bool mw_flusher_run(mw_cl_device *device, mw_flusher *flusher, mw_error *error);
void mw_flusher_release(mw_flusher *flusher);

/* arguments.c: buffers[k] backs launch->args[k]. */
bool mw_arguments_set(mw_cl_device *device, const mw_launch *launch, cl_kernel kernel,
                      mw_buffer *const *buffers, mw_error *error);

/* prepared.c: the operations of mw_back_end. */
mw_prepared *mw_cl_prepare(mw_device *base, const mw_launch *launch, const mw_prepared *lender_base,
                           mw_error *error);
void mw_cl_release(mw_prepared *base);
bool mw_cl_run(mw_prepared *base, mw_launch_times *times, mw_error *error);
bool mw_cl_run_plain(mw_prepared *base, const char *result_name, void *out, mw_error *error);
bool mw_cl_read(const mw_prepared *base, const char *name, uint64_t offset, size_t bytes, void *out,
                mw_error *error);

#endif
