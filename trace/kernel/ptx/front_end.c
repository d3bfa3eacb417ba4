/* CUDA's front end: a .cu or .ptx file, and its machine code where NVIDIA's tools are at hand. */
#include "trace/kernel/front_end.h"

#include "cuda/tools.h"
#include "trace/kernel/ptx/ptx.h"
#include "trace/kernel/ptx/signature.h"

void mw_list_sass(const ptx_module *module, const ptx_function *entry, const mw_codegen *codegen,
                  mw_compiled *result)
{
    mw_error *why = &result->why_estimated;
    if (!codegen->sm_arch)
        mw_error_set(why, false, "the profile names no NVIDIA architecture to compile it for (sm_arch)");
    else if ((result->listing = mw_sass_listing(module, entry, codegen->sm_arch, &result->verdict, why)))
        mw_cuda_tool_path(MW_NVDISASM, why);
}

static bool compile(const mw_launch *launch, const mw_codegen *codegen, mw_compiled *result, mw_error *error)
{
    const mw_cuda_kernel *kernel = mw_cuda_kernel_of(launch, codegen->sm_arch, error);
    result->kernel = kernel ? mw_ir_of_cuda(kernel, launch->kernel_path, error) : NULL;
    if (result->kernel)
        mw_list_sass(kernel->module, kernel->entry, codegen, result);
    return result->kernel;
}

const mw_front_end mw_cuda_front_end = {compile, mw_cuda_signatures_read};
