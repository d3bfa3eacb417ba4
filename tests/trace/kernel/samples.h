/* The kernels of tests/data/tracer, which all take the same arguments. */
#ifndef MEMWALL_TESTS_TRACE_KERNEL_SAMPLES_H
#define MEMWALL_TESTS_TRACE_KERNEL_SAMPLES_H

#include "base/files.h"
#include "tests/trace/kernel/tracing.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SAMPLE_IN,
    SAMPLE_REALS,
    SAMPLE_EXACT,
    SAMPLE_NEAR,
    SAMPLE_SLOTS = 256 /* outputs of each work-item */
};

#define ONE_DIMENSION "global = 150\nlocal = 75"
#define TWO_DIMENSIONS "global = 24, 6\nlocal = 12, 3"
#define THREE_DIMENSIONS "global = 10, 6, 4\nlocal = 5, 3, 2"

static inline mw_launch *sample_launch(const char *entry, const char *shape)
{
    char path[128], rest[1024];
    snprintf(path, sizeof path, "tests/data/tracer/%s.cl", entry);
    snprintf(rest, sizeof rest,
             "entry = %s\n%s\noptions = -I tests/data/tracer\n[args]\nin = uint[4096] of random(4Gi)\nreals "
             "= float[4096]\n"
             "exact = uint[240 * %d] of 0\nnear = float[240 * %d] of 0\nscratch = local uint[512]\nn = 11",
             entry, shape, SAMPLE_SLOTS, SAMPLE_SLOTS);
    char *source = mw_read_text(path, &test_error);
    REQUIRE(source);
    mw_launch *launch = launch_of(source, rest);
    free(source);
    return launch;
}

#endif
