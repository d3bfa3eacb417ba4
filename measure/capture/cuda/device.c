/* Times a launch between two events, as the harness does. In place of the harness's fixed delay, a gate holds
 * the stream until the host has queued both events, however long the driver takes over the launch. */
#include "measure/capture/cuda/injection.h"

#include <math.h>
#include <stdlib.h>

enum { OPENED, GAVE_UP, FLAG_COUNT }; /* each holds the last ticket for which that happened */

/* The gate must give up in the end, since the driver waits for the device during some launches. */
static const uint64_t patience_ns = 100000000;

static const char gate_ptx[] =
    ".version 6.0\n"
    ".target sm_50\n"
    ".address_size 64\n"
    ".visible .entry mw_gate(.param .u64 flags, .param .u32 ticket, .param .u64 patience)\n"
    "{\n"
    "    .reg .b64 %flags, %until, %now;\n"
    "    .reg .b32 %ticket, %opened;\n"
    "    .reg .pred %is_open, %is_early;\n"
    "    ld.param.u64 %flags, [flags];\n"
    "    ld.param.u32 %ticket, [ticket];\n"
    "    ld.param.u64 %until, [patience];\n"
    "    mov.u64 %now, %globaltimer;\n"
    "    add.u64 %until, %until, %now;\n"
    "wait:\n"
    "    ld.volatile.u32 %opened, [%flags];\n"
    "    setp.eq.u32 %is_open, %opened, %ticket;\n"
    "    @%is_open ret;\n"
    "    mov.u64 %now, %globaltimer;\n"
    "    setp.lt.u64 %is_early, %now, %until;\n"
    "    @%is_early bra wait;\n"
    "    st.volatile.u32 [%flags+4], %ticket;\n"
    "    ret;\n"
    "}\n";

static mw_id_map devices;

static int make_timer(mw_injected_device *device)
{
    cu_handle module;
    void *flags;
    int status = mw_driver.ModuleLoadDataEx(&module, gate_ptx, 0, NULL, NULL);
    status = status ? status : mw_driver.ModuleGetFunction(&device->gate, module, "mw_gate");
    status = status ? status : mw_driver.EventCreate(&device->start, 0);
    status = status ? status : mw_driver.EventCreate(&device->end, 0);
    status = status ? status : mw_driver.MemHostAlloc(&flags, FLAG_COUNT * sizeof(uint32_t), CU_HOST_MAPPED);
    if (status == CU_OK) {
        device->flags = flags;
        device->flags[OPENED] = device->flags[GAVE_UP] = 0;
    }
    return status;
}

mw_injected_device *mw_injected_device_of(cu_handle context)
{
    mw_injected_device *device = mw_agent_find(&devices, context);
    if (device || !(device = calloc(1, sizeof *device)))
        return device;
    int number = 0, major = 0, minor = 0;
    mw_driver.CtxGetDevice(&number);
    mw_driver.DeviceGetName(device->name, sizeof device->name, number);
    mw_driver.DeviceGetAttribute(&major, CU_DEVICE_MAJOR, number);
    mw_driver.DeviceGetAttribute(&minor, CU_DEVICE_MINOR, number);
    device->architecture = (unsigned)(10 * major + minor);
    const int status = make_timer(device);
    if (status != CU_OK)
        mw_agent_warn("launches on %s cannot be timed: CUDA's error %d", device->name, status);
    mw_agent_replace(&devices, context, device);
    return device;
}

/* The driver frees the rest with the context. */
void mw_injected_device_forget(cu_handle context)
{
    free(mw_agent_replace(&devices, context, NULL));
}

bool mw_injected_start_timer(mw_injected_device *device, cu_handle stream)
{
    if (!device->flags)
        return false;
    device->ticket++;
    void *values[] = {&device->flags, &device->ticket, (void *)&patience_ns};
    if (mw_driver.LaunchKernel(device->gate, 1, 1, 1, 1, 1, 1, 0, stream, values, NULL) == CU_OK &&
        mw_driver.EventRecord(device->start, stream) == CU_OK)
        return true;
    device->flags[OPENED] = device->ticket;
    return false;
}

double mw_injected_stop_timer(mw_injected_device *device, cu_handle stream)
{
    const int status = mw_driver.EventRecord(device->end, stream);
    device->flags[OPENED] = device->ticket;
    float milliseconds;
    const bool is_timed = status == CU_OK && mw_driver.EventSynchronize(device->end) == CU_OK &&
                          device->flags[GAVE_UP] != device->ticket &&
                          mw_driver.EventElapsedTime(&milliseconds, device->start, device->end) == CU_OK;
    return is_timed ? 1e-3 * milliseconds : NAN;
}
