/* Slower ways to trace a kernel, for checking the tracer against itself and against real devices. */
#ifndef MEMWALL_TRACE_KERNEL_INSPECT_H
#define MEMWALL_TRACE_KERNEL_INSPECT_H

#include "trace/kernel/tracer.h"

/* The first three give the same events. */
typedef enum {
    MW_TRACE_SLICED,    /* as mw_tracer_open does */
    MW_TRACE_FULL,      /* computes every value */
    MW_TRACE_REFERENCE, /* the same, one lane at a time, without the affine and vector paths */
    MW_TRACE_OUTLINE,   /* computes only what decides branches, and where global atomics go */
    MW_TRACE_CARRYING   /* sliced, but it also stores into the buffers that are `carried`, for good */
} mw_trace_mode;

mw_workload *mw_tracer_open_as(mw_tracer *tracer, const mw_launch *launch, const mw_codegen *codegen,
                               mw_trace_mode mode, mw_error *error);

/* Copies out the whole of one of the workload's buffers. Unless the mode is MW_TRACE_SLICED, it holds every
 * store so far. */
bool mw_tracer_read_buffer(mw_workload *workload, size_t buffer, void *out, mw_error *error);

/* Where the memory of a buffer or local argument starts, among the addresses of its space. With no name, that
 * of CUDA's dynamic shared memory. False if the kernel has none. */
bool mw_tracer_locate(const mw_workload *workload, const char *name, uint64_t *base);

/* From now on, a warp that runs more instructions than this is taken to be in an endless loop. */
void mw_tracer_limit_warps(mw_workload *workload, uint64_t instructions);

#endif
