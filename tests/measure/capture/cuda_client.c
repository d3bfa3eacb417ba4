/* A CUDA program for the tests to capture. It is its own driver and CUPTI too: it adds to the mock driver
 * what only the agent calls, and tells the agent of its calls as CUPTI would. */
#include "measure/capture/cuda/injection.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(performance-no-int-to-ptr): CUDA's addresses */
#define DECLARE(name, parameters) MW_EXPORTED int cu##name parameters;
MW_CU_FUNCTIONS(DECLARE)
MW_INJECTED_FUNCTIONS(DECLARE)
MW_RECENT_FUNCTIONS(DECLARE)

enum {
    LOAD_DATA = 19,
    COPY_TO_DEVICE = 276,
    LAUNCH = 307,
    GRAPH_LAUNCH = 514,
    LINK_ADD = 382,
    LINK_COMPLETE = 365
};

typedef void callback(void *context, int domain, uint32_t id, const void *data);
static callback *subscriber;

static uint32_t memory[64] = {[4] = 40}; /* the one allocation */
static cu_handle current_module;
static bool is_capturing;

int cuPointerGetAttributes(unsigned count, const int *attributes, void **values, uint64_t address)
{
    const uint64_t start = (uintptr_t)memory;
    for (unsigned k = 0; k < count && address - start < sizeof memory; k++) {
        if (attributes[k] == 2)
            *(unsigned *)values[k] = 2;
        else if (attributes[k] == 11 || attributes[k] == 12)
            *(uint64_t *)values[k] = attributes[k] == 11 ? start : sizeof memory;
    }
    return CU_OK;
}

/* Every kernel takes a pointer and an int. */
int cuFuncGetParamInfo(cu_handle function, size_t index, size_t *offset, size_t *bytes)
{
    *offset = 8 * index;
    *bytes = index ? 4 : 8;
    return function && index < 2 ? CU_OK : CU_INVALID_VALUE;
}

/* clang-format off */
DECLARE(ptiSubscribe, (void **handle, callback *function, void *context))
DECLARE(ptiEnableCallback, (uint32_t is_on, void *handle, int domain, uint32_t id))
int cuptiSubscribe(void **handle, callback *function, void *context) { *handle = context; subscriber = function; return 0; }
int cuptiEnableCallback(uint32_t is_on, void *handle, int domain, uint32_t id) { return handle || !(is_on && domain && id); }
int cuCtxGetCurrent(cu_handle *context) { return cuDevicePrimaryCtxRetain(context, 0); }
int cuCtxGetDevice(int *device) { return *device = 0; }
int cuCtxGetLimit(size_t *value, int limit) { *value = 0; return limit; }
int cuCtxSetLimit(int limit, size_t value) { (void)value; return limit; }
int cuCtxPushCurrent_v2(cu_handle context) { return !context; }
int cuCtxPopCurrent_v2(cu_handle *context) { return !context; }
int cuFuncGetModule(cu_handle *module, cu_handle function) { *module = current_module; return !function; }
int cuGraphUpload(cu_handle graph, cu_handle stream) { return !graph || !stream; }
int cuEventSynchronize(cu_handle event) { return !event; }
int cuMemcpyAsync(uint64_t to, uint64_t from, size_t bytes, cu_handle stream) { (void)stream; return cuMemcpy(to, from, bytes); }
int cuStreamGetCtx(cu_handle stream, cu_handle *context) { (void)stream; return cuCtxGetCurrent(context); }
int cuStreamIsCapturing(cu_handle stream, int *state) { *state = is_capturing; return !stream; }
int cuStreamSynchronize(cu_handle stream) { return !stream; }
int cuThreadExchangeStreamCaptureMode(int *mode) { return !mode; }
/* clang-format on */

static void tell(uint32_t id, bool is_after, const void *parameters, int status)
{
    const struct {
        int is_after;
        const char *function_name;
        const void *parameters;
        const int *status;
        const char *symbol;
    } call = {is_after, "", parameters, &status, "count"};
    if (subscriber)
        subscriber(NULL, 1, id, &call);
}

/* The image is wiped afterwards, as a program may do. */
static void load(char *image, size_t bytes)
{
    cuModuleLoadDataEx(&current_module, ".entry", 0, NULL, NULL);
    tell(LOAD_DATA, true, (void *[]){&current_module, image}, CU_OK);
    memset(image, 0, bytes);
}

static void launch(unsigned block, bool is_packed)
{
    struct {
        uint32_t *a;
        int n;
    } args = {memory + 4, 9};
    void *values[] = {&args.a, &args.n},
         *extra[] = {(void *)1, &args, (void *)2, &(size_t){sizeof args}, NULL};
    struct {
        cu_handle function;
        unsigned sizes[7];
        cu_handle stream;
        void **values, **extra;
    } p = {NULL, {2, 3, 1, block, 1, 1, 0}, NULL, is_packed ? NULL : values, is_packed ? extra : NULL};
    cuModuleGetFunction(&p.function, current_module, "count");
    tell(LAUNCH, false, &p, CU_OK);
    tell(LAUNCH, true, &p, cuLaunchKernel(p.function, 2, 3, 1, block, 1, 1, 0, NULL, values, NULL));
}

static size_t read_sample(const char *name, char *image, size_t room)
{
    char path[256];
    snprintf(path, sizeof path, "tests/measure/capture/samples/%s", name);
    FILE *file = fopen(path, "rbe");
    if (!file)
        exit(EXIT_FAILURE);
    const size_t bytes = fread(image, 1, room, file);
    fclose(file);
    return bytes;
}

static void link_two(void *cubin)
{
    const char *inputs[] = {".version .target .entry counter(", ".version .target .entry count("};
    for (size_t k = 0; k < 2; k++)
        tell(LINK_ADD, true, (uint64_t[]){1, 1, (uintptr_t)inputs[k], strlen(inputs[k])}, CU_OK);
    tell(LINK_COMPLETE, true, (uint64_t[]){1, (uintptr_t)&cubin}, CU_OK);
}

static int play_ptx(const char *sample, char *image, size_t room)
{
    load(image, read_sample(sample, image, room));
    launch(32, false);
    launch(32, true);
    launch(16, false);
    return EXIT_SUCCESS;
}

MW_EXPORTED int play(const char *sample);

int play(const char *sample)
{
    static char image[1 << 16];
    void *agent = dlopen(getenv("CUDA_INJECTION64_PATH"), RTLD_NOW);
    void *address = agent ? dlsym(agent, "InitializeInjection") : NULL;
    int (*inject)(void);
    memcpy((void *)&inject, &address, sizeof address);
    if (!address || !inject())
        return EXIT_FAILURE;
    tell(COPY_TO_DEVICE, true, (uint64_t[]){(uintptr_t)(memory + 2), (uintptr_t)image, 16}, CU_OK);
    if (sample)
        return play_ptx(sample, image, sizeof image);
    load(image, read_sample("size.fatbin", image, sizeof image));
    launch(32, false);
    launch(2048, false); /* the driver refuses it */
    is_capturing = true;
    launch(32, false);
    is_capturing = false;
    tell(GRAPH_LAUNCH, false, (void *[]){image, NULL}, CU_OK);
    tell(GRAPH_LAUNCH, true, (void *[]){image, NULL}, CU_OK);
    load(image, read_sample("sass.fatbin", image, sizeof image));
    launch(64, true);
    const size_t bytes = read_sample("lines.cubin", image, sizeof image);
    link_two(image);
    load(image, bytes);
    launch(32, false);
    return EXIT_SUCCESS;
}
/* NOLINTEND(performance-no-int-to-ptr) */
