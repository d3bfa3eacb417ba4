/* Finding and opening OpenCL's devices. */
#include "measure/opencl/opencl.h"

#include "base/alloc.h"
#include "base/embedded.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64 };
enum { DEVICE_UUID = 0x106A }; /* from the extension cl_khr_device_uuid */

typedef struct {
    cl_platform_id platforms[MAX_DEVICES];
    cl_device_id ids[MAX_DEVICES];
    size_t count;
} device_list;

/* A loader without drivers, and a driver without its card, report errors; both just mean no devices. */
static device_list find_devices(void)
{
    device_list list = {0};
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count;
    if (mw_cl.GetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        return list;
    for (cl_uint k = 0; k < platform_count && k < MAX_PLATFORMS; k++) {
        cl_uint found;
        if (mw_cl.GetDeviceIDs(platforms[k], CL_DEVICE_TYPE_ALL, (cl_uint)(MAX_DEVICES - list.count),
                               list.ids + list.count, &found) != CL_SUCCESS)
            continue;
        for (; found > 0 && list.count < MAX_DEVICES; found--)
            list.platforms[list.count++] = platforms[k];
    }
    return list;
}

/* 0 for what an older device cannot be asked. */
static uint64_t query_number(cl_device_id id, cl_device_info what)
{
    union {
        cl_uint narrow;
        cl_ulong wide;
    } value = {.wide = 0};
    size_t bytes = 0;
    if (mw_cl.GetDeviceInfo(id, what, sizeof value, &value, &bytes) != CL_SUCCESS)
        return 0;
    return bytes == sizeof value.narrow ? value.narrow : value.wide;
}

static void query_text(cl_device_id id, cl_device_info what, char *out, size_t room)
{
    char text[1024] = "";
    mw_cl.GetDeviceInfo(id, what, sizeof text - 1, text, NULL);
    snprintf(out, room, "%.*s", (int)room - 1, text + strspn(text, " "));
    for (size_t end = strlen(out); end > 0 && out[end - 1] == ' '; end--)
        out[end - 1] = '\0';
}

static mw_device_info describe(cl_platform_id platform, cl_device_id id)
{
    const uint64_t svm = query_number(id, CL_DEVICE_SVM_CAPABILITIES);
    mw_device_info info = {
        .is_gpu = (query_number(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0,
        .compute_units = (unsigned)query_number(id, CL_DEVICE_MAX_COMPUTE_UNITS),
        .clock_mhz = (unsigned)query_number(id, CL_DEVICE_MAX_CLOCK_FREQUENCY),
        .memory_bytes = query_number(id, CL_DEVICE_GLOBAL_MEM_SIZE),
        .max_buffer_bytes = query_number(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .local_bytes = query_number(id, CL_DEVICE_LOCAL_MEM_SIZE),
        .cache_bytes = query_number(id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
        .max_group_items = query_number(id, CL_DEVICE_MAX_WORK_GROUP_SIZE),
        .has_doubles = query_number(id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
        .has_coarse_svm = (svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) != 0,
        .has_fine_svm = (svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0,
    };
    query_text(id, CL_DEVICE_NAME, info.name, sizeof info.name);
    query_text(id, CL_DEVICE_VENDOR, info.vendor, sizeof info.vendor);
    query_text(id, CL_DRIVER_VERSION, info.driver, sizeof info.driver);
    mw_cl.GetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof info.platform - 1, info.platform, NULL);
    mw_cl.GetDeviceInfo(id, DEVICE_UUID, sizeof info.uuid, info.uuid, NULL);
    return info;
}

static size_t list_devices(mw_device_info *devices, size_t room, mw_error *absence)
{
    if (!mw_cl_load(absence))
        return 0;
    const device_list list = find_devices();
    size_t count = 0;
    for (; count < list.count && count < room; count++)
        devices[count] = describe(list.platforms[count], list.ids[count]);
    if (count == 0)
        mw_error_set(absence, false,
                     "there is no OpenCL device. Install your GPU's OpenCL driver (Debian or Ubuntu: "
                     "nvidia-opencl-icd, intel-opencl-icd, or mesa-opencl-icd for AMD), or pocl-opencl-icd "
                     "to try memwall on the CPU");
    return count;
}

/* OpenCL tells the warp's width only as a property of a kernel. */
static bool build_own_kernels(mw_cl_device *device, mw_error *error)
{
    cl_program program = mw_program_build(device, mw_embedded_text("measure/opencl/flush.cl"), "", error);
    device->scramble = program ? mw_kernel_named(program, "mw_scramble", error) : NULL;
    device->flush = device->scramble ? mw_kernel_named(program, "mw_flush", error) : NULL;
    device->touch = device->flush ? mw_kernel_named(program, "mw_touch", error) : NULL;
    if (!device->touch)
        return false;
    size_t lanes = 1;
    mw_cl.GetKernelWorkGroupInfo(device->flush, device->id, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
                                 sizeof lanes, &lanes, NULL);
    device->base.info.warp_lanes = (unsigned)lanes;
    return true;
}

static bool connect_to(mw_cl_device *device, mw_error *error)
{
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)device->platform,
                                                0};
    cl_int status;
    device->context = mw_cl.CreateContext(properties, 1, &device->id, NULL, NULL, &status);
    if (status == CL_SUCCESS)
        device->queue =
            mw_cl.CreateCommandQueue(device->context, device->id, CL_QUEUE_PROFILING_ENABLE, &status);
    if (status == CL_SUCCESS)
        device->plain_queue = mw_cl.CreateCommandQueue(device->context, device->id, 0, &status);
    return mw_cl_ok(status, "open the device", error) && build_own_kernels(device, error);
}

static void close_device(mw_context *base)
{
    mw_cl_device *device = (mw_cl_device *)base;
    if (device->scramble)
        mw_cl.ReleaseKernel(device->scramble);
    if (device->touch)
        mw_cl.ReleaseKernel(device->touch);
    if (device->flush)
        mw_cl.ReleaseKernel(device->flush);
    mw_programs_release(device);
    if (device->queue)
        mw_cl.ReleaseCommandQueue(device->queue);
    if (device->plain_queue)
        mw_cl.ReleaseCommandQueue(device->plain_queue);
    if (device->context)
        mw_cl.ReleaseContext(device->context);
    free(device);
}

static mw_context *open_device(size_t index, mw_error *error)
{
    const device_list list = find_devices();
    mw_cl_device *device = mw_alloc(1, sizeof *device, error);
    if (!device)
        return NULL;
    device->platform = list.platforms[index];
    device->id = list.ids[index];
    device->base =
        (mw_context){.back_end = &mw_opencl_back_end, .info = describe(device->platform, device->id)};
    if (connect_to(device, error))
        return &device->base;
    mw_error_locate(error, device->base.info.name, 0);
    close_device(&device->base);
    return NULL;
}

const mw_back_end mw_opencl_back_end = {.list = list_devices,
                                        .open = open_device,
                                        .close = close_device,
                                        .allocate = mw_cl_allocate,
                                        .release = mw_cl_release,
                                        .write = mw_cl_write,
                                        .read = mw_cl_read,
                                        .scramble = mw_cl_scramble,
                                        .flush = mw_cl_flush,
                                        .touch = mw_cl_touch,
                                        .new_formula = mw_cl_new_formula,
                                        .run_formula = mw_cl_run_formula,
                                        .free_formula = mw_cl_free_formula,
                                        .load = mw_cl_load_kernel,
                                        .bind = mw_cl_bind,
                                        .unload = mw_cl_unload_kernel,
                                        .run = mw_cl_run,
                                        .run_plain = mw_cl_run_plain,
                                        .driver_ptx = mw_cl_driver_ptx};
