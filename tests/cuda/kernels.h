/* Kernels from the text of a case, and what their parameters then hold. */
#ifndef MEMWALL_TESTS_CUDA_KERNELS_H
#define MEMWALL_TESTS_CUDA_KERNELS_H

#include "case/case.h"
#include "cuda/kernel.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <string.h>

static mw_launch *last_launch;

/* With one line of `keys`, [args] is on line 6 of the case. */
static inline const mw_cuda_kernel *kernel_for(unsigned sm_arch, const char *file, const char *keys,
                                               const char *args)
{
    char text[4096];
    snprintf(text, sizeof text, "[case]\nkernel = %s\ngrid = 1\n%s\n%s\n[args]\n%s\n", file, keys,
             strstr(keys, "block") ? "" : "block = 32", args);
    mw_case *c = mw_case_open(test_file("case.ini", text), &test_error);
    REQUIRE(c);
    mw_launch_free(last_launch);
    last_launch = mw_case_launch(c, 0, &test_error);
    mw_case_free(c);
    REQUIRE(last_launch);
    return mw_cuda_kernel_of(last_launch, sm_arch, &test_error);
}

static inline const mw_cuda_kernel *kernel_of(const char *file, const char *keys, const char *args)
{
    return kernel_for(90, file, keys, args);
}

static inline bool is_at(const mw_cuda_kernel *kernel, size_t slot, size_t parameter, uint32_t offset)
{
    return &kernel->module->variables[kernel->slots[slot].variable] ==
               ptx_parameter(kernel->module, kernel->entry, parameter) &&
           kernel->slots[slot].offset == offset;
}

/* The eight bytes from `offset` in a value's slot. */
static inline uint64_t bits_of(const mw_cuda_kernel *kernel, size_t slot, size_t offset)
{
    uint8_t bytes[256] = {0};
    REQUIRE(
        mw_cuda_store_value(last_launch, &last_launch->args[slot], &kernel->slots[slot], bytes, &test_error));
    return mw_load_bits(bytes + offset, 8);
}

#endif
