/* Runs a compiled point through CUDA's driver API. */
#include "measure/counters/launcher.h"

#include "base/alloc.h"
#include "measure/prepared.h"

#include <stdio.h>
#include <stdlib.h>

/* Two launches leave the caches in their steady state. But for a while after the last point's buffers are
 * freed, DRAM sees writes that are not the kernel's, and the counters would include them. */
static const int warm_up_launches = 2;
static const double warm_up_seconds = 0.12;

enum { FILL_GROUPS = 4096, FILL_GROUP_ITEMS = 256, LOCAL_ALIGNMENT = 128 };

typedef struct cuda_object *handle;

/* Each returns 0 for success. */
typedef struct {
    int (*init)(unsigned flags);
    int (*error_name)(int status, const char **);
    int (*retain_context)(handle *, int device);
    int (*use_context)(handle);
    int (*load_module)(handle *, const char *path);
    int (*find_kernel)(handle *, handle module, const char *name);
    int (*allocate)(uint64_t *address, size_t bytes);
    int (*release)(uint64_t address);
    int (*upload)(uint64_t address, const void *, size_t bytes);
    int (*launch)(handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned local_bytes,
                  handle stream, void **arguments, void **);
    int (*wait)(void);
    int (*start_profiler)(void);
    int (*stop_profiler)(void);
} cuda_api;

typedef union {
    uint64_t address; /* or an offset into local memory */
    int64_t integer;
    double real;
} argument;

typedef struct {
    cuda_api api;
    const mw_launch *launch;
    handle module, kernel;
    argument *arguments;
    void **argument_addresses;
    unsigned local_bytes;
} cuda_run;

static bool check(const cuda_api *api, int status, mw_error *error)
{
    const char *name = NULL;
    if (status != 0)
        api->error_name(status, &name);
    return status == 0 || mw_fail(error, "CUDA reports %s", name ? name : "an unknown error");
}

static bool start(cuda_run *run, const char *cubin_path, mw_error *error)
{
    static const char *const libraries[] = {"libcuda.so.1", NULL};
    cuda_api *api = &run->api;
    const mw_symbol imports[] = {{"cuInit", (void *)&api->init},
                                 {"cuGetErrorName", (void *)&api->error_name},
                                 {"cuDevicePrimaryCtxRetain", (void *)&api->retain_context},
                                 {"cuCtxSetCurrent", (void *)&api->use_context},
                                 {"cuModuleLoad", (void *)&api->load_module},
                                 {"cuModuleGetFunction", (void *)&api->find_kernel},
                                 {"cuMemAlloc_v2", (void *)&api->allocate},
                                 {"cuMemFree_v2", (void *)&api->release},
                                 {"cuMemcpyHtoD_v2", (void *)&api->upload},
                                 {"cuLaunchKernel", (void *)&api->launch},
                                 {"cuCtxSynchronize", (void *)&api->wait},
                                 {"cuProfilerStart", (void *)&api->start_profiler},
                                 {"cuProfilerStop", (void *)&api->stop_profiler},
                                 {0}};
    handle context;
    return (mw_library_load(libraries, false, imports, error) || mw_cuda_is_missing(error)) &&
           check(api, api->init(0), error) && check(api, api->retain_context(&context, 0), error) &&
           check(api, api->use_context(context), error) &&
           check(api, api->load_module(&run->module, cubin_path), error) &&
           check(api, api->find_kernel(&run->kernel, run->module, "mw_timed"), error);
}

static bool fill(const cuda_run *run, size_t index, mw_error *error)
{
    const cuda_api *api = &run->api;
    const mw_arg *arg = &run->launch->args[index];
    uint64_t words = run->arguments[index].address, constants = 0;
    if (mw_contents_data(arg->contents))
        return check(api, api->upload(words, mw_contents_data(arg->contents), arg->bytes), error);

    char name[32];
    snprintf(name, sizeof name, "mw_fill_%zu", index);
    size_t count;
    const int64_t *values = mw_contents_constants(arg->contents, &count);
    uint64_t scalars = arg->bytes / mw_scalar_bytes(arg->type.scalar);
    void *arguments[] = {&words, &scalars, &constants};
    handle kernel;
    const bool ok =
        check(api, api->find_kernel(&kernel, run->module, name), error) &&
        check(api, api->allocate(&constants, (count + 1) * sizeof *values), error) &&
        (count == 0 || check(api, api->upload(constants, values, count * sizeof *values), error)) &&
        check(api, api->launch(kernel, FILL_GROUPS, 1, 1, FILL_GROUP_ITEMS, 1, 1, 0, NULL, arguments, NULL),
              error) &&
        check(api, api->wait(), error);
    if (constants)
        api->release(constants);
    return ok;
}

static bool set_argument(cuda_run *run, size_t index, mw_error *error)
{
    const mw_arg *arg = &run->launch->args[index];
    argument *value = &run->arguments[index];
    run->argument_addresses[index] = value;
    if (arg->kind == MW_ARG_BUFFER && arg->placement != MW_IN_DEVICE)
        return mw_fail(error, "'%s' must be in device memory", arg->name);
    if (arg->kind == MW_ARG_BUFFER)
        return check(&run->api, run->api.allocate(&value->address, arg->bytes ? arg->bytes : 1), error) &&
               fill(run, index, error);
    if (arg->kind == MW_ARG_LOCAL) {
        value->address = run->local_bytes;
        run->local_bytes += (unsigned)(arg->bytes + LOCAL_ALIGNMENT - 1) / LOCAL_ALIGNMENT * LOCAL_ALIGNMENT;
    } else if (arg->values->is_integer) {
        value->integer = arg->values->integer;
    } else {
        value->real = arg->values->real;
    }
    return true;
}

static bool launch_once(const cuda_run *run, bool profiled, mw_error *error)
{
    const cuda_api *api = &run->api;
    const mw_launch *launch = run->launch;
    for (size_t k = 0; k < launch->arg_count; k++)
        if (launch->args[k].restore && !fill(run, k, error))
            return false;
    unsigned groups[3], items[3];
    for (int axis = 0; axis < 3; axis++) {
        groups[axis] = (unsigned)(launch->global[axis] / launch->local[axis]);
        items[axis] = (unsigned)launch->local[axis];
    }
    return (!profiled || check(api, api->start_profiler(), error)) &&
           check(api,
                 api->launch(run->kernel, groups[0], groups[1], groups[2], items[0], items[1], items[2],
                             run->local_bytes, NULL, run->argument_addresses, NULL),
                 error) &&
           check(api, api->wait(), error) && (!profiled || check(api, api->stop_profiler(), error));
}

bool mw_cuda_run(const mw_launch *launch, const char *cubin_path, mw_error *error)
{
    if (launch->cold_cache)
        return mw_fail(error, "counters are taken in steady state, not with 'cache = cold'");
    cuda_run run = {.launch = launch};
    run.arguments = mw_alloc(launch->arg_count, sizeof *run.arguments, error);
    run.argument_addresses = (void **)mw_alloc(launch->arg_count, sizeof(void *), error);
    bool ok = run.arguments && run.argument_addresses && start(&run, cubin_path, error);
    for (size_t k = 0; ok && k < launch->arg_count; k++)
        ok = set_argument(&run, k, error);
    const double began = mw_clock_seconds();
    for (int k = 0; ok && (k < warm_up_launches || mw_clock_seconds() - began < warm_up_seconds); k++)
        ok = launch_once(&run, false, error);
    ok = ok && launch_once(&run, true, error);
    for (size_t k = 0; run.arguments && run.api.release && k < launch->arg_count; k++)
        if (launch->args[k].kind == MW_ARG_BUFFER && run.arguments[k].address)
            run.api.release(run.arguments[k].address);
    free(run.arguments);
    free((void *)run.argument_addresses);
    return ok;
}
