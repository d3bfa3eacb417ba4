/* OpenCL's built-in functions, as NVIDIA's driver expands them. */
#ifndef MEMWALL_TRACE_KERNEL_OPENCL_NVPTX_BUILT_INS_H
#define MEMWALL_TRACE_KERNEL_OPENCL_NVPTX_BUILT_INS_H

#include "trace/kernel/opencl/module.h"

/* OpenCL C that defines each function that the module only declares. Fails with the name of one that
 * built_ins.cl has no rule for. */
char *mw_built_ins_source(LLVMModuleRef module, mw_error *error);

#endif
