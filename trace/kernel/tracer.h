/* A kernel's source in, warp requests out: a front end compiles it, and an interpreter runs its warps. */
#ifndef MEMWALL_TRACE_KERNEL_TRACER_H
#define MEMWALL_TRACE_KERNEL_TRACER_H

#include "case/launch.h"
#include "trace/workload.h"

/* Keeps compiled kernels, so that a sweep compiles once. Safe from several threads. */
typedef struct mw_tracer mw_tracer;

/* Succeeds even without LLVM or clang; using the tracer then says what to install. */
mw_tracer *mw_tracer_new(mw_error *error);
void mw_tracer_free(mw_tracer *tracer);

/* Computes only the values that reach an address or a branch. The launch and the tracer must outlive the
 * workload. */
mw_workload *mw_tracer_open(mw_tracer *tracer, const mw_launch *launch, const mw_codegen *codegen,
                            mw_error *error);

/* Sets `restore` on each buffer whose stored values can change the kernel's later addresses or branches. */
bool mw_tracer_mark_restores(mw_tracer *tracer, mw_launch *launch, mw_error *error);

#endif
