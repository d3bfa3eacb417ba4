/* Finds the driver and CUPTI, and hands CUPTI's callbacks to the hooks. */
#include "measure/capture/cuda/injection.h"

#include "base/alloc.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DRIVER_DOMAIN = 1, RESOURCE_DOMAIN = 3 };
enum { CONTEXT_ENDS = 2, ID_LIMIT = 1024, CUPTI_HAS_SUBSCRIBER = 39 };
enum { LEGACY_STREAM = 1, OWN_STREAM = 2 };

typedef struct {
    int is_after;
    const char *function_name;
    const void *parameters;
    const int *status;
    const char *symbol;
} cupti_call;

typedef void cupti_callback(void *context, int domain, uint32_t id, const void *data);

mw_driver_api mw_driver;
static const mw_driver_hook *hooks[ID_LIMIT];
static _Thread_local bool is_in_hook; /* CUPTI reports the agent's own calls too */

cu_handle mw_injected_stream(const mw_driver_call *call, cu_handle stream)
{
    return stream ? stream : mw_agent_address(call->has_own_stream ? OWN_STREAM : LEGACY_STREAM);
}

bool mw_injected_is_capturing(cu_handle stream)
{
    int state = 0;
    return mw_driver.StreamIsCapturing(stream, &state) != CU_OK || state != 0;
}

static void hear(void *unused, int domain, uint32_t id, const void *data)
{
    (void)unused;
    if (domain == RESOURCE_DOMAIN && id == CONTEXT_ENDS)
        mw_injected_device_forget(*(const cu_handle *)data);
    if (domain != DRIVER_DOMAIN || id >= ID_LIMIT || !hooks[id] || is_in_hook)
        return;
    const cupti_call *call = data;
    const mw_driver_hook *hook = hooks[id];
    void (*handle)(const mw_driver_call *) = call->is_after ? hook->after : hook->before;
    is_in_hook = true;
    if (handle)
        handle(&(mw_driver_call){call->parameters, call->symbol, hook->detail, id == hook->own_stream_id,
                                 call->is_after && *call->status == CU_OK});
    is_in_hook = false;
}

static bool find_function(void *library, const char *name, void *pointer)
{
    void *address = dlsym(library, name);
    memcpy(pointer, &address, sizeof address);
    return address;
}

static bool find_driver(void)
{
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (!driver)
        return false;
    bool ok = true;
#define FIND(name, parameters) find_function(driver, "cu" #name, &mw_driver.name);
#define NEED(name, parameters) ok &= FIND(name, parameters)
    MW_CU_FUNCTIONS(NEED)
    MW_INJECTED_FUNCTIONS(NEED)
    MW_RECENT_FUNCTIONS(FIND)
    return ok;
}

static int note_if_cupti(struct dl_phdr_info *library, size_t bytes, void *path)
{
    (void)bytes;
    return strstr(library->dlpi_name, "/libcupti.so") &&
           snprintf(path, PATH_MAX, "%s", library->dlpi_name) > 0;
}

/* Returns CUPTI's status, or -1 if there is no such library. */
static int subscribe(const char *path)
{
    int (*start)(void **subscriber, cupti_callback *callback, void *context);
    int (*enable)(uint32_t is_on, void *subscriber, int domain, uint32_t id);
    void *cupti = path && *path ? dlopen(path, RTLD_LAZY) : NULL, *subscriber;
    if (!cupti || !find_function(cupti, "cuptiSubscribe", &start) ||
        !find_function(cupti, "cuptiEnableCallback", &enable))
        return -1;
    const int status = start(&subscriber, hear, NULL);
    if (status != 0)
        return status;
    for (uint32_t id = 1; id < ID_LIMIT; id++)
        if (hooks[id]) /* an old CUPTI refuses the newer ones */
            enable(true, subscriber, DRIVER_DOMAIN, id);
    return enable(true, subscriber, RESOURCE_DOMAIN, CONTEXT_ENDS);
}

/* Two copies of CUPTI cannot work in one process, so the program's own comes first. */
static void start_cupti(void)
{
    char loaded[PATH_MAX] = "";
    dl_iterate_phdr(note_if_cupti, loaded);
    const char *const paths[] = {loaded, getenv(MW_CUPTI_VARIABLE), "libcupti.so.13", "libcupti.so.12",
                                 "libcupti.so"};
    for (size_t k = 0; k < MW_COUNT(paths); k++) {
        const int status = subscribe(paths[k]);
        if (status == CUPTI_HAS_SUBSCRIBER)
            mw_agent_warn("CUDA's launches are not captured, since a profiler is using CUPTI");
        else if (status > 0)
            mw_agent_warn(
                "CUDA's launches are not captured, since %s failed with error %d. Put the top folder of "
                "a toolkit that suits the driver in MEMWALL_CUDA",
                paths[k], status);
        if (status >= 0)
            return;
    }
    mw_agent_warn("CUDA's launches are not captured without NVIDIA's CUPTI. Install the CUDA toolkit, or "
                  "cuda-cupti from conda-forge, and put its top folder in MEMWALL_CUDA");
}

/* The driver calls this from cuInit. */
MW_EXPORTED int InitializeInjection(void);

int InitializeInjection(void)
{
    static const mw_driver_hook *const lists[] = {mw_module_hooks, mw_copy_hooks, mw_launch_hooks};
    if (mw_driver.Init || !mw_agent_is_watched())
        return true;
    for (size_t k = 0; k < MW_COUNT(lists); k++)
        for (const mw_driver_hook *hook = lists[k]; hook->id; hook++)
            hooks[hook->id] = hooks[hook->own_stream_id] = hook;
    if (find_driver())
        start_cupti();
    else
        mw_agent_warn("CUDA's launches are not captured, since the driver is too old");
    return true;
}
