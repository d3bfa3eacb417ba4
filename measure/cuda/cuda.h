/* What the files of the CUDA back end share. */
#ifndef MEMWALL_MEASURE_CUDA_CUDA_H
#define MEMWALL_MEASURE_CUDA_CUDA_H

#include "cuda/kernel.h"
#include "measure/back_end.h"
#include "measure/cuda/driver.h"

typedef struct {
    mw_context base;
    int id;
    cu_handle context;
    cu_handle module, delay, scramble, flush, touch; /* harness.ptx and its kernels */
    cu_handle start, end;                            /* the events round a launch */
    char *fault; /* names the launch that faulted, after which the driver does nothing more; or NULL */
} mw_cu_device;

/* device.c */
int mw_cu_attribute(int id, int attribute);
/* Comes before any use of the device. Fails if a kernel has faulted. */
bool mw_cu_enter(const mw_cu_device *device, mw_error *error);
/* The caller unloads the module. */
cu_handle mw_cu_compile(const mw_cu_device *device, const char *ptx, mw_error *error);
/* Runs one of the harness's own kernels, with a thread for each of `threads`, and waits. */
bool mw_cu_run_own(const mw_cu_device *device, cu_handle function, uint64_t threads, void **parameters,
                   const char *action, mw_error *error);

typedef struct {
    mw_cu_device *device;
    const mw_launch *launch;
    const mw_cuda_kernel *source;
    cu_handle module, function;
    bool is_cooperative;
    mw_buffer *variables; /* one for each argument; used where that is a variable of the module */
    void **parameters;    /* the bytes of each of the entry's */
    cu_handle origin;     /* the event that timestamps count from */
} mw_cu_kernel;

/* arguments.c: finds the arguments that are variables, as mw_load_step says. */
bool mw_cu_find_variables(mw_cu_kernel *kernel, mw_buffer **buffers, mw_error *error);

/* The steps of mw_back_end. */
mw_allocate_step mw_cu_allocate;
mw_release_step mw_cu_release;
mw_write_step mw_cu_write;
mw_read_step mw_cu_read;
mw_sweep_step mw_cu_scramble, mw_cu_flush;
mw_touch_step mw_cu_touch;
mw_new_formula_step mw_cu_new_formula;
mw_run_formula_step mw_cu_run_formula;
mw_free_step mw_cu_free_formula, mw_cu_unload_kernel;
mw_load_step mw_cu_load_kernel;
mw_bind_step mw_cu_bind;
mw_run_step mw_cu_run;
mw_run_plain_step mw_cu_run_plain;
mw_run_profiled_step mw_cu_run_profiled;

#endif
