/* Runs a launch once on an OpenCL platform, as a second opinion. Without that platform the suite is skipped.
 */
#ifndef MEMWALL_TESTS_TRACE_KERNEL_OPENCL_RUN_H
#define MEMWALL_TESTS_TRACE_KERNEL_OPENCL_RUN_H

#include "case/launch.h"

enum { MAX_TEST_ARGS = 8 };

/* The launch's arguments must be in the kernel's order, with scalars of 32 bits. Sets outputs[k] to what
 * buffer k holds afterwards, or NULL; free each. Buffers are allocated in order, before anything else. */
void run_on_platform(const char *platform_name, const mw_launch *launch, void *outputs[MAX_TEST_ARGS]);

#endif
