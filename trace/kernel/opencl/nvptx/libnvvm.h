/* NVIDIA's compiler from LLVM IR to PTX, which is loaded on first use. Safe from several threads. */
#ifndef MEMWALL_TRACE_KERNEL_OPENCL_NVPTX_LIBNVVM_H
#define MEMWALL_TRACE_KERNEL_OPENCL_NVPTX_LIBNVVM_H

#include "base/error.h"

/* Gives the major and minor versions of the IR, and then of the debug information, that it reads. */
bool mw_nvvm_load(int versions[4], mw_error *error);

/* Links in what `kernel` needs of `library` and of libdevice. */
char *mw_nvvm_compile(const char *kernel, const char *library, const char **options, int option_count,
                      mw_error *error);

#endif
