/* Runs a case's points as CUDA, because Nsight Compute cannot profile OpenCL. See docs/measuring.md. */
#ifndef MEMWALL_MEASURE_COUNTERS_LAUNCHER_H
#define MEMWALL_MEASURE_COUNTERS_LAUNCHER_H

#include "base/library.h"
#include "case/launch.h"

/* CUDA source with the kernel `mw_timed`, which takes launch->args in the case's order, eight bytes each, and
 * a kernel `mw_fill_K` for each computed buffer K. */
char *mw_cuda_source(const mw_launch *launch, mw_error *error);

/* `architecture` is like "sm_90", and `header_directory` holds opencl.cuh. */
bool mw_cuda_compile(const mw_launch *launch, const char *architecture, const char *header_directory,
                     const char *cubin_path, mw_error *error);

/* Fills the buffers, warms the caches, and launches once more with the profiler on. */
bool mw_cuda_run(const mw_launch *launch, const char *cubin_path, mw_error *error);

/* Ends the message of a library that did not load, and is false. */
#define mw_cuda_is_missing(error) \
    mw_fail(error, "%s; install CUDA, or add its folder to LD_LIBRARY_PATH", (error)->message)

#endif
