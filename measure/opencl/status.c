/* OpenCL's status codes, in words. */
#include "measure/opencl/opencl.h"

#include "base/alloc.h"

/* clang-format off */
#define STATUS(code, hint) {code, #code, hint}
/* clang-format on */

static const struct {
    cl_int code;
    const char *name, *hint;
} statuses[] = {
    STATUS(CL_DEVICE_NOT_AVAILABLE, "another program may hold the device"),
    STATUS(CL_COMPILER_NOT_AVAILABLE, "the driver has no compiler"),
    STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the device is out of memory"),
    STATUS(CL_OUT_OF_RESOURCES, "an access out of bounds, or too large a work-group, can cause this"),
    STATUS(CL_OUT_OF_HOST_MEMORY, "the host is out of memory"),
    STATUS(CL_PROFILING_INFO_NOT_AVAILABLE, "the driver has no timer"),
    STATUS(CL_BUILD_PROGRAM_FAILURE, "the driver's compiler failed"),
    STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "the kernel faulted"),
    STATUS(CL_KERNEL_ARG_INFO_NOT_AVAILABLE, "the driver does not name a kernel's parameters"),
    STATUS(CL_INVALID_VALUE, "the driver refused a value"),
    STATUS(CL_INVALID_COMMAND_QUEUE, "an earlier kernel may have faulted"),
    STATUS(CL_INVALID_BUILD_OPTIONS, "the driver does not know one of the options"),
    STATUS(CL_INVALID_ARG_VALUE, "the value does not suit the parameter"),
    STATUS(CL_INVALID_ARG_SIZE, "the size does not suit the parameter"),
    STATUS(CL_INVALID_WORK_GROUP_SIZE, "this kernel cannot run with this 'local' size"),
    STATUS(CL_INVALID_WORK_ITEM_SIZE, "'local' is too large in one dimension"),
    STATUS(CL_INVALID_GLOBAL_WORK_SIZE, "'global' is too large"),
    STATUS(CL_INVALID_BUFFER_SIZE, "the buffer is too large"),
    STATUS(CL_INVALID_OPERATION, "the device does not support this"),
};

bool mw_cl_ok(cl_int status, const char *action, mw_error *error)
{
    if (status == CL_SUCCESS)
        return true;
    for (size_t k = 0; k < MW_COUNT(statuses); k++)
        if (statuses[k].code == status)
            return mw_fail(error, "cannot %s: %s (%s)", action, statuses[k].name, statuses[k].hint);
    return mw_fail(error, "cannot %s: OpenCL error %d", action, status);
}
