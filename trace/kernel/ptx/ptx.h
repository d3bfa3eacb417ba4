/* Lowers PTX to the IR. */
#ifndef MEMWALL_TRACE_KERNEL_PTX_PTX_H
#define MEMWALL_TRACE_KERNEL_PTX_PTX_H

#include "cuda/kernel.h"
#include "trace/kernel/ir/ir.h"

/* `path` is the kernel's own file. Both results keep nothing of their inputs. */
ir_kernel *mw_ir_of_cuda(const mw_cuda_kernel *kernel, const char *path, mw_error *error);

/* For the PTX that a compiler made of an OpenCL kernel. `original` gives what PTX lacks: the parameters'
 * names and types. */
ir_kernel *mw_ir_of_opencl_ptx(const ptx_module *module, const ptx_function *entry, const ir_kernel *original,
                               mw_error *error);

#endif
