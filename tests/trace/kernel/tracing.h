/* What the tracer's suites share. In a build without LLVM, they are skipped. */
#ifndef MEMWALL_TESTS_TRACE_KERNEL_TRACING_H
#define MEMWALL_TESTS_TRACE_KERNEL_TRACING_H

#include "tests/support/events.h"
#include "tests/support/suite.h"
#include "trace/kernel/inspect.h"

extern const mw_codegen like_nvidia, like_amd;

_Noreturn void skip_suite(const char *reason);

/* One for the whole program. */
mw_tracer *test_tracer(void);

/* `source` becomes k.cl, k.cu or k.ptx. `rest` follows the kernel's line in [case]. */
mw_launch *launch_of(const char *source, const char *rest);

/* A kernel and what it runs on, for end_trace to free. */
typedef struct {
    mw_launch *launch;
    mw_workload *workload;
} trace;

trace begin_trace(const char *source, const char *rest, const mw_codegen *codegen);
void end_trace(trace t);

typedef void (*event_visitor)(void *state, uint64_t group, unsigned warp, const mw_event *event);

/* Runs groups one after another, their warps taking turns at each event. `visit` may be NULL. */
bool run_groups(mw_workload *workload, uint64_t first, uint64_t count, event_visitor visit, void *state);

/* A hash of all that those groups' events say. */
uint64_t digest_groups(mw_workload *workload, uint64_t first, uint64_t count);

/* Runs the whole launch, and gives the buffer of that name. Free it. */
void *traced_buffer(mw_workload *workload, const char *name);

/* The first warp's events, such as "L16 lS4 | A4 end": each a load, a store, an atomic, a barrier or the end,
 * after the initial of its space unless that is global. The text lasts until the next call. */
typedef enum { SHOW_WIDTHS, SHOW_MASKS, SHOW_DEPTHS } shown_fact;
const char *describe_warp(mw_workload *workload, shown_fact shown);

#define CHECK_TEXT(actual, expected) check_text(actual, expected, __FILE__, __LINE__)
void check_text(const char *actual, const char *expected, const char *file, unsigned line);

/* A kernel `random_SEED(in, out, n)`: nested loops and branches over arithmetic that mixes uniform, affine
 * and loaded values. `out` has RANDOM_OUTPUTS elements for each work-item. */
enum { RANDOM_OUTPUTS = 8 };
mw_launch *random_launch(unsigned seed);

/* MEMWALL_RANDOM_KERNELS asks for another number. */
unsigned random_kernel_count(unsigned usual);

#endif
