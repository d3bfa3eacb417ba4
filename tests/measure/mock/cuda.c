/* Stands in for libcuda.so.1: one device, whose memory is the host's. It knows kernels by name, and leaves
 * computed contents as zeros. A launch takes 200 us, and 50 us more unless the device was busy when its first
 * event was queued. */
#include "measure/cuda/driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* NOLINTBEGIN(performance-no-int-to-ptr,readability-identifier-naming): CUDA's addresses and names */
#define DECLARE(name, parameters) __attribute__((visibility("default"))) int cu##name parameters;
MW_CU_FUNCTIONS(DECLARE)
DECLARE(GetExportTable,
        (const void **table, const void *id)) /* NVRTC asks any driver for its private tables */

enum { USUAL_SHARED_BYTES = 48 << 10, MOST_SHARED_BYTES = 227 << 10 };

struct cu_object {
    double milliseconds; /* of an event */
    char name[64];       /* of a function, as are the rest */
    int shared_limit;
    struct cu_object *next; /* a module's functions */
};

static int fault;
static bool is_busy, was_busy;
static double event_ms, queued_ms;

/* A line in the file that MOCK_CUDA_LOG names. */
static void note(const char *what)
{
    const char *path = getenv("MOCK_CUDA_LOG");
    FILE *log = path ? fopen(path, "ae") : NULL;
    if (log) {
        fprintf(log, "%s\n", what);
        fclose(log);
    }
}

/* It has two handles. */
static bool is_default(cu_handle stream)
{
    return (uintptr_t)stream <= 1;
}

static int make(cu_handle *object)
{
    *object = calloc(1, sizeof **object);
    return fault;
}

static int destroy(cu_handle object)
{
    for (cu_handle next; object; object = next) {
        next = object->next;
        free(object);
    }
    return fault;
}

static int run(const char *name, const unsigned *sizes, void **parameters)
{
    if (strcmp(name, "count") == 0) {
        uint32_t *a = *(uint32_t **)parameters[0];
        fault = a ? fault : CU_ILLEGAL_ADDRESS;
        if (a)
            ++*a;
    } else if (strcmp(name, "echo") == 0) {
        uint32_t *out = *(uint32_t **)parameters[1];
        out[0] = (uint32_t) * (int16_t *)parameters[0];
        for (int k = 1; k < 4; k++)
            memcpy(out + k, parameters[k + 1], sizeof *out);
        memcpy(out + 4, sizes, 3 * sizeof *out);
    }
    note(name);
    is_busy = strcmp(name, "mw_delay") == 0 || strcmp(name, "mw_gate") == 0;
    if (strncmp(name, "mw_", 3) != 0) {
        queued_ms = was_busy ? 0.2 : 0.25;
        nanosleep(&(struct timespec){.tv_nsec = 250000}, NULL);
    }
    return CU_OK;
}

int cuLaunchKernel(CU_LAUNCH_PARAMETERS, void **extra)
{
    if (fault || !is_default(stream) || extra || !(grid_x && grid_y && grid_z) ||
        block_x * block_y * block_z > 1024 || (int)shared_bytes > function->shared_limit)
        return fault ? fault : CU_INVALID_VALUE;
    return run(function->name, (const unsigned[]){grid_y, block_x, shared_bytes}, parameters);
}

int cuLaunchCooperativeKernel(CU_LAUNCH_PARAMETERS)
{
    return cuLaunchKernel(function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes, stream,
                          parameters, NULL);
}

int cuEventRecord(cu_handle event, cu_handle stream)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    event_ms = queued_ms > 0 ? event_ms + queued_ms : 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
    event->milliseconds = event_ms;
    was_busy = is_busy;
    queued_ms = 0;
    return is_default(stream) ? fault : CU_INVALID_VALUE;
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    static const int values[] = {[CU_DEVICE_MAX_THREADS] = 1024,
                                 [CU_DEVICE_MAX_BLOCK_X] = 1024,
                                 1024,
                                 64,
                                 [CU_DEVICE_MAX_GRID_X] = INT32_MAX,
                                 65535,
                                 65535,
                                 [CU_DEVICE_WARP_SIZE] = 32,
                                 [CU_DEVICE_MAJOR] = 9,
                                 [CU_DEVICE_MAX_SHARED_BYTES] = MOST_SHARED_BYTES};
    *value = values[attribute];
    return device;
}

int cuModuleGetFunction(cu_handle *function, cu_handle module, const char *name)
{
    make(function);
    snprintf((*function)->name, sizeof(*function)->name, "%s", name);
    (*function)->shared_limit = USUAL_SHARED_BYTES;
    (*function)->next = module->next;
    module->next = *function;
    return fault;
}

int cuModuleGetGlobal_v2(uint64_t *address, size_t *bytes, cu_handle module, const char *name)
{
    (void)module, (void)name;
    *address = *bytes = 0;
    return CU_NOT_FOUND;
}

int cuFuncGetAttribute(int *value, int attribute, cu_handle function)
{
    *value = attribute == CU_FUNCTION_MAX_THREADS                ? 1024
             : attribute == CU_FUNCTION_MAX_DYNAMIC_SHARED_BYTES ? function->shared_limit
                                                                 : 0;
    return fault;
}

/* clang-format off */
int cuInit(unsigned flags) { return flags ? CU_INVALID_VALUE : CU_OK; }
int cuDriverGetVersion(int *version) { *version = 13000; return CU_OK; }
int cuGetErrorName(int status, const char **name)
{ *name = status == CU_ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS" : NULL; return CU_OK; }
int cuGetErrorString(int status, const char **text)
{ *text = status == CU_ILLEGAL_ADDRESS ? "an illegal memory access was encountered" : NULL; return CU_OK; }
int cuDeviceGet(int *device, int index) { *device = 0; return index ? CU_INVALID_VALUE : CU_OK; }
int cuDeviceGetName(char *name, int room, int device)
{ snprintf(name, (size_t)room, "Mock H100"); return device; }
int cuDeviceGetUuid_v2(void *uuid, int device) { memset(uuid, 7, 16); return device; }
int cuDeviceTotalMem_v2(size_t *bytes, int device) { *bytes = 1 << 30; return device; }
int cuDevicePrimaryCtxRetain(cu_handle *context, int device)
{ static struct cu_object only; *context = &only; return device; }
int cuDevicePrimaryCtxRelease_v2(int device) { return device; }
int cuCtxSetCurrent(cu_handle context) { return context ? CU_OK : CU_INVALID_VALUE; }
int cuCtxSynchronize(void) { is_busy = false; queued_ms = 0; return fault; }
int cuMemAlloc_v2(uint64_t *address, size_t bytes) { *address = (uintptr_t)calloc(bytes, 1); return fault; }
int cuMemFree_v2(uint64_t address) { free((void *)address); return fault; }
int cuMemHostAlloc(void **memory, size_t bytes, unsigned flags)
{ *memory = calloc(bytes, 1); return flags == CU_HOST_MAPPED ? fault : CU_INVALID_VALUE; }
int cuMemFreeHost(void *memory) { free(memory); return fault; }
int cuMemcpy(uint64_t to, uint64_t from, size_t bytes) { memcpy((void *)to, (void *)from, bytes); return fault; }
int cuModuleLoadDataEx(cu_handle *module, const void *image, unsigned count, const int *options, void **values)
{ (void)count, (void)options, (void)values; return strstr(image, ".entry") ? make(module) : CU_INVALID_PTX; }
int cuModuleUnload(cu_handle module) { return destroy(module); }
int cuFuncSetAttribute(cu_handle function, int attribute, int value)
{ function->shared_limit = value; return attribute == CU_FUNCTION_MAX_DYNAMIC_SHARED_BYTES ? fault : CU_INVALID_VALUE; }
int cuEventCreate(cu_handle *event, unsigned flags) { return flags ? CU_INVALID_VALUE : make(event); }
int cuEventDestroy_v2(cu_handle event) { return destroy(event); }
int cuEventElapsedTime(float *milliseconds, cu_handle start, cu_handle end)
{ *milliseconds = (float)(end->milliseconds - start->milliseconds); return fault; }
int cuGetExportTable(const void **table, const void *id) { (void)id; *table = NULL; return CU_NOT_FOUND; }
int cuProfilerStart(void) { note("profiler on"); return fault; }
int cuProfilerStop(void) { note("profiler off"); return fault; }
/* clang-format on */
/* NOLINTEND(performance-no-int-to-ptr,readability-identifier-naming) */
