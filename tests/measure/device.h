/* The device that these tests run on. Without it the program is skipped. */
#ifndef MEMWALL_TESTS_MEASURE_DEVICE_H
#define MEMWALL_TESTS_MEASURE_DEVICE_H

#include "tests/support/suite.h"

#include "measure/prepared.h"

#include <stdio.h>
#include <stdlib.h>

static inline mw_device *open_device_or_skip(const char *choice, unsigned languages)
{
    enum { EXIT_SKIPPED = 77 };
    mw_device *device = mw_device_open(choice, languages, &test_error);
    if (!device) {
        fprintf(stderr, "skipped: %s\n", test_error.message);
        exit(EXIT_SKIPPED);
    }
    return device;
}

static inline mw_device *open_test_device(void)
{
    return open_device_or_skip("Portable Computing Language", MW_RUNS_OPENCL);
}

#endif
