/* CUDA's front end: a .cu or .ptx file, and its machine code where NVIDIA's tools are at hand. */
#include "trace/kernel/front_end.h"

#include "trace/kernel/ptx/ptx.h"

static bool compile(const mw_launch *launch, const mw_codegen *codegen, mw_compiled *result, mw_error *error)
{
    const mw_cuda_kernel *kernel = mw_cuda_kernel_of(launch, codegen->sm_arch, error);
    result->kernel = kernel ? mw_ir_of_cuda(kernel, launch->kernel_path, error) : NULL;
    return result->kernel;
}

static mw_signatures *read_signatures(const mw_kernel_source *source, mw_error *error)
{
    return mw_fail_null(error, "%s: the parameters of a CUDA kernel must be given in a case file",
                        source->path);
}

const mw_front_end mw_cuda_front_end = {compile, read_signatures};
