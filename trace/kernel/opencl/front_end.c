/* OpenCL's front end: clang and LLVM, and then the vendor's compiler where it is at hand. Whatever goes wrong
 * with the second leaves the first's result, and a reason. */
#include "trace/kernel/front_end.h"

#include "cuda/tools.h"
#include "trace/kernel/opencl/module.h"
#include "trace/kernel/opencl/nvptx.h"
#include "trace/kernel/ptx/ptx.h"

#include <stdlib.h>
#include <string.h>

static const ptx_function *find_entry(const ptx_module *module, const char *name, mw_error *error)
{
    for (const ptx_function *f = module->functions; f < module->functions + module->function_count; f++)
        if (f->is_entry && f->has_body && strcmp(f->name, name) == 0)
            return f;
    return mw_fail_null(error, "its PTX has no kernel %s", name);
}

static void take_ptx(const char *text, const mw_codegen *codegen, mw_compiled *result)
{
    mw_error *why = &result->why_estimated;
    ptx_module *module = mw_ptx_parse(text, "its PTX", why);
    const ptx_function *entry = module ? find_entry(module, result->kernel->name, why) : NULL;
    ir_kernel *kernel = entry ? mw_ir_of_opencl_ptx(module, entry, result->kernel, why) : NULL;
    if (kernel) {
        mw_list_sass(module, entry, codegen, result);
        mw_ir_free(result->kernel);
        result->kernel = kernel;
    }
    mw_ptx_free(module);
}

/* NVIDIA's compiler keeps only variables in constant memory, and an estimate of its code must do the same. */
static void move_constant_arguments(ir_kernel *kernel)
{
    for (ir_region *r = kernel->regions; r < kernel->regions + kernel->region_count; r++)
        r->is_declared_constant = r->space == MW_CONSTANT && r->parameter != IR_NONE;
}

static void ask_nvidia(const mw_launch *launch, const mw_codegen *codegen, mw_compiled *result)
{
    mw_error *why = &result->why_estimated;
    move_constant_arguments(result->kernel);
    if (launch->driver_ptx) {
        take_ptx(launch->driver_ptx, codegen, result);
    } else if (mw_cuda_tool_path(MW_PTXAS, why) && mw_cuda_tool_path(MW_NVDISASM, why)) {
        char *text = mw_opencl_ptx(launch, result->kernel->name, codegen->sm_arch, why);
        if (text)
            take_ptx(text, codegen, result);
        free(text);
    }
}

static bool compile(const mw_launch *launch, const mw_codegen *codegen, mw_compiled *result, mw_error *error)
{
    if (!(result->kernel = mw_ir_of_opencl(launch, error)))
        return false;
    if (codegen->sm_arch && codegen->warp_lanes == 32)
        ask_nvidia(launch, codegen, result);
    else if (codegen->gfx_arch)
        result->listing =
            mw_amdgpu_listing(launch, result->kernel->name, codegen->gfx_arch, &result->why_estimated);
    else
        mw_error_set(&result->why_estimated, false,
                     "the profile names no compiler to ask (sm_arch or gfx_arch)");
    return true;
}

static mw_signatures *read_signatures(const mw_kernel_source *source, const char *entry, mw_error *error)
{
    (void)entry; /* OpenCL C has no templates */
    return mw_module_signatures(source, error);
}

const mw_front_end mw_opencl_front_end = {compile, read_signatures};
