/* The PTX that NVIDIA's OpenCL driver would make of a kernel, on a machine with no GPU: clang reads the
 * source, and libnvvm compiles it for the driver's own target. It is built only with MEMWALL_HAS_LLVM.
 *
 * As in the driver's PTX:
 * - The parameters are the kernel's, in order. A pointer is `.u64 .ptr` with its space: a `local` one holds
 * an address in shared memory, and a `constant` one a 64-bit address that ld.const reads. A vector or a
 * struct is an array of bytes.
 * - A variable `tile` that the function `f` declares is named `f_$_tile`.
 * - %envreg0 to 2 are added to %ctaid to give the group's id, and %envreg3 to 5 are added to give the global
 * id. All are 0 for one launch with no offset. %envreg6 to 8 count the groups in each dimension, and %envreg9
 * is the number of dimensions. */
#ifndef MEMWALL_TRACE_KERNEL_OPENCL_NVPTX_H
#define MEMWALL_TRACE_KERNEL_OPENCL_NVPTX_H

#include "case/launch.h"
#include "trace/workload.h"

typedef struct {
    char *bitcode; /* the caller frees it */
    size_t bytes;
    int versions[4]; /* of libnvvm's IR */
} mw_nvptx_input;

/* The first step, which runs clang and needs neither LLVM nor the kernel's name. Uses only the launch's
 * source and options. Fails if libnvvm is missing. Both steps are safe from several threads. */
bool mw_nvptx_start(const mw_launch *launch, const mw_codegen *codegen, mw_nvptx_input *input,
                    mw_error *error);

/* Holds only `entry`, and what it calls. Its .loc lines lead to the user's, in a .file named
 * launch->kernel_path. Fails with the name of a built-in function that it cannot supply. */
char *mw_opencl_ptx(const mw_nvptx_input *input, const mw_launch *launch, const char *entry, unsigned sm_arch,
                    mw_error *error);

#endif
