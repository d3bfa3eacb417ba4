/* What the files of the CUDA agent share. The driver loads it, and CUPTI calls it before and after each of
 * the driver's functions that it asks for. NVIDIA's types are declared here, so that building needs no
 * toolkit. */
#ifndef MEMWALL_MEASURE_CAPTURE_CUDA_INJECTION_H
#define MEMWALL_MEASURE_CAPTURE_CUDA_INJECTION_H

#include "measure/capture/agent/agent.h"
#include "measure/cuda/driver.h"

/* clang-format off */
#define MW_INJECTED_FUNCTIONS(X) \
    X(CtxGetCurrent, (cu_handle *context)) \
    X(CtxGetDevice, (int *device)) \
    X(CtxGetLimit, (size_t *value, int limit)) \
    X(CtxSetLimit, (int limit, size_t value)) \
    X(CtxPushCurrent_v2, (cu_handle context)) \
    X(CtxPopCurrent_v2, (cu_handle *context)) \
    X(FuncGetModule, (cu_handle *module, cu_handle function)) \
    X(GraphUpload, (cu_handle graph, cu_handle stream)) \
    X(EventSynchronize, (cu_handle event)) \
    X(MemcpyAsync, (uint64_t to, uint64_t from, size_t bytes, cu_handle stream)) \
    X(PointerGetAttributes, (unsigned count, const int *attributes, void **values, uint64_t address)) \
    X(StreamGetCtx, (cu_handle stream, cu_handle *context)) \
    X(StreamIsCapturing, (cu_handle stream, int *state)) \
    X(StreamSynchronize, (cu_handle stream)) \
    X(ThreadExchangeStreamCaptureMode, (int *mode))

/* These are NULL in a driver that is older than CUDA 12.0, 12.4 or 12.5. */
#define MW_RECENT_FUNCTIONS(X) \
    X(KernelGetFunction, (cu_handle *function, cu_handle kernel)) \
    X(FuncGetName, (const char **name, cu_handle function)) \
    X(FuncGetParamInfo, (cu_handle function, size_t index, size_t *offset, size_t *bytes)) \
    X(FuncLoad, (cu_handle function)) \
    X(KernelGetLibrary, (cu_handle *library, cu_handle kernel))
/* clang-format on */

typedef struct {
    MW_CU_FUNCTIONS(MW_CU_POINTER)
    MW_INJECTED_FUNCTIONS(MW_CU_POINTER)
    MW_RECENT_FUNCTIONS(MW_CU_POINTER)
} mw_driver_api;

extern mw_driver_api mw_driver;

/* One call that the program makes. */
typedef struct {
    const void *parameters; /* as a structure, in their order */
    const char *symbol;     /* of a kernel that is launched; or NULL */
    int detail;             /* from its hook */
    bool has_own_stream;    /* a null stream is this thread's, and not the legacy one */
    bool has_succeeded;     /* after it */
} mw_driver_call;

/* Lists of these end with {0}. */
typedef struct {
    uint32_t id,
        own_stream_id; /* CUPTI's numbers for a function, and for its _ptsz or _ptds form if it has one */
    void (*before)(const mw_driver_call *call);
    void (*after)(const mw_driver_call *call);
    int detail;
} mw_driver_hook;

extern const mw_driver_hook mw_module_hooks[], mw_copy_hooks[], mw_launch_hooks[];

/* The stream that the call means, by a handle that means the same in the agent's own calls. */
cu_handle mw_injected_stream(const mw_driver_call *call, cu_handle stream);

/* Work for such a stream goes into a graph, and does not run. */
bool mw_injected_is_capturing(cu_handle stream);

/* modules.c */
typedef struct mw_injected_code mw_injected_code;

typedef struct {
    cu_handle function, module;   /* in the current context */
    const mw_injected_code *code; /* or NULL */
} mw_injected_kernel;

/* The handle is a CUfunction or a CUkernel. */
mw_injected_kernel mw_injected_kernel_of(cu_handle handle);

/* code.c. An image that `is_lasting` stays where it is while its module is loaded; any other is copied. */
mw_injected_code *mw_injected_code_new(void);
void mw_injected_code_add(mw_injected_code *code, const void *image, size_t bytes, bool is_lasting);
void mw_injected_code_add_file(mw_injected_code *code, const char *path);
void mw_injected_code_drop_images(mw_injected_code *code);
uint64_t mw_injected_code_serial(const mw_injected_code *code);
void mw_injected_code_put(const mw_injected_code *code, unsigned architecture, mw_message *answer);

/* memory.c */
bool mw_injected_find(uint64_t address, mw_place *place);
bool mw_injected_find_variable(cu_handle module, const char *name, mw_place *place, mw_error *error);
bool mw_injected_read(cu_handle stream, const mw_place *start, size_t bytes, void *out, mw_error *error);

/* arguments.c. `values` and `extra` are as cuLaunchKernel takes them. */
void mw_injected_put_args(mw_message *message, cu_handle function, void **values, void **extra);

/* device.c: what the agent keeps for each context. */
typedef struct {
    char name[256];
    unsigned architecture;
    cu_handle gate, start, end;
    volatile uint32_t *flags; /* shared with the gate; NULL if launches cannot be timed */
    uint32_t ticket;
} mw_injected_device;

/* The context must be current. NULL if memory ran out. */
mw_injected_device *mw_injected_device_of(cu_handle context);
void mw_injected_device_forget(cu_handle context);

/* The program's launch comes between these two. Stopping waits for it, and gives its seconds or NaN. */
bool mw_injected_start_timer(mw_injected_device *device, cu_handle stream);
double mw_injected_stop_timer(mw_injected_device *device, cu_handle stream);

#endif
