/* The part of CUDA's driver API that memwall calls, declared here so that building needs no NVIDIA software.
 */
#ifndef MEMWALL_MEASURE_CUDA_DRIVER_H
#define MEMWALL_MEASURE_CUDA_DRIVER_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

/* A context, module, function, stream or event. */
typedef struct cu_object *cu_handle;

/* Every function returns one of these. */
enum {
    CU_OK = 0,
    CU_INVALID_VALUE = 1,
    CU_OUT_OF_MEMORY = 2,
    CU_NO_DEVICE = 100,
    CU_INVALID_PTX = 218,
    CU_UNSUPPORTED_PTX_VERSION = 222,
    CU_NOT_FOUND = 500,
    CU_ILLEGAL_ADDRESS = 700
};

/* Attributes of a device. A limit's y and z follow its x. */
enum {
    CU_DEVICE_MAX_THREADS = 1,
    CU_DEVICE_MAX_BLOCK_X = 2,
    CU_DEVICE_MAX_GRID_X = 5,
    CU_DEVICE_WARP_SIZE = 10,
    CU_DEVICE_CLOCK_KHZ = 13,
    CU_DEVICE_MULTIPROCESSORS = 16,
    CU_DEVICE_L2_BYTES = 38,
    CU_DEVICE_MAJOR = 75,
    CU_DEVICE_MINOR = 76,
    CU_DEVICE_MAX_SHARED_BYTES = 97 /* for a block whose kernel asks for more than the usual 48 KiB */
};

enum {
    CU_FUNCTION_MAX_THREADS = 0,
    CU_FUNCTION_STATIC_SHARED_BYTES = 1,
    CU_FUNCTION_REGISTERS = 4,
    CU_FUNCTION_MAX_DYNAMIC_SHARED_BYTES = 8
};

enum { CU_JIT_ERROR_LOG = 5, CU_JIT_ERROR_LOG_BYTES = 6 };
enum { CU_HOST_MAPPED = 2 };

#define CU_LAUNCH_PARAMETERS                                                                 \
    cu_handle function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, \
        unsigned block_y, unsigned block_z, unsigned shared_bytes, cu_handle stream, void **parameters

/* clang-format off */
#define MW_CU_FUNCTIONS(X) \
    X(Init, (unsigned flags)) \
    X(DriverGetVersion, (int *version)) \
    X(GetErrorName, (int status, const char **name)) \
    X(GetErrorString, (int status, const char **text)) \
    X(DeviceGet, (int *device, int index)) \
    X(DeviceGetName, (char *name, int room, int device)) \
    X(DeviceGetUuid_v2, (void *uuid, int device)) \
    X(DeviceGetAttribute, (int *value, int attribute, int device)) \
    X(DeviceTotalMem_v2, (size_t *bytes, int device)) \
    X(DevicePrimaryCtxRetain, (cu_handle *context, int device)) \
    X(DevicePrimaryCtxRelease_v2, (int device)) \
    X(CtxSetCurrent, (cu_handle context)) \
    X(CtxSynchronize, (void)) \
    X(MemAlloc_v2, (uint64_t *address, size_t bytes)) \
    X(MemFree_v2, (uint64_t address)) \
    X(MemHostAlloc, (void **memory, size_t bytes, unsigned flags)) \
    X(MemFreeHost, (void *memory)) \
    X(Memcpy, (uint64_t to, uint64_t from, size_t bytes)) \
    X(ModuleLoadDataEx, (cu_handle *module, const void *image, unsigned count, const int *options, void **values)) \
    X(ModuleUnload, (cu_handle module)) \
    X(ModuleGetFunction, (cu_handle *function, cu_handle module, const char *name)) \
    X(ModuleGetGlobal_v2, (uint64_t *address, size_t *bytes, cu_handle module, const char *name)) \
    X(FuncGetAttribute, (int *value, int attribute, cu_handle function)) \
    X(FuncSetAttribute, (cu_handle function, int attribute, int value)) \
    X(LaunchKernel, (CU_LAUNCH_PARAMETERS, void **extra)) \
    X(LaunchCooperativeKernel, (CU_LAUNCH_PARAMETERS)) \
    X(EventCreate, (cu_handle *event, unsigned flags)) \
    X(EventDestroy_v2, (cu_handle event)) \
    X(EventRecord, (cu_handle event, cu_handle stream)) \
    X(EventElapsedTime, (float *milliseconds, cu_handle start, cu_handle end)) \
    X(ProfilerStart, (void)) \
    X(ProfilerStop, (void))
/* clang-format on */

/* cuInit is called as mw_cu.Init. */
typedef struct {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a list of parameters */
#define MW_CU_POINTER(name, parameters) int(*name) parameters;
    MW_CU_FUNCTIONS(MW_CU_POINTER)
} mw_cu_api;

extern mw_cu_api mw_cu;

/* Fills mw_cu in and starts the driver, or says what to install. */
bool mw_cu_load(mw_error *error);

/* True for CU_OK; otherwise fails with "cannot ACTION: the driver's words". */
bool mw_cu_ok(int status, const char *action, mw_error *error);

#endif
