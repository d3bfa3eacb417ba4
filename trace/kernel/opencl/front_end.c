/* OpenCL's front end: clang and LLVM, and then the vendor's compiler where it is at hand. Whatever goes wrong
 * with the second leaves the first's result, and a reason. */
#include "trace/kernel/front_end.h"

#include "base/alloc.h"
#include "base/parallel.h"
#include "base/text.h"
#include "case/build_options.h"
#include "cuda/compile.h"
#include "cuda/tools.h"
#include "trace/kernel/opencl/module.h"
#include "trace/kernel/opencl/nvptx.h"
#include "trace/kernel/ptx/ptx.h"
#include "trace/kernel/stored.h"

#include <stdlib.h>
#include <string.h>

static const ptx_function *find_entry(const ptx_module *module, const char *name, mw_error *error)
{
    for (const ptx_function *f = module->functions; f < module->functions + module->function_count; f++)
        if (f->is_entry && f->has_body && strcmp(f->name, name) == 0)
            return f;
    return mw_fail_null(error, "its PTX has no kernel %s", name);
}

static bool take_ptx(const char *text, const mw_codegen *codegen, mw_compiled *result)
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
    return kernel;
}

/* Only the first GPUs kept these in constant memory. */
static void move_constant_arguments(ir_kernel *kernel)
{
    for (ir_region *r = kernel->regions; r < kernel->regions + kernel->region_count; r++)
        r->is_declared_constant = r->space == MW_CONSTANT && r->parameter != IR_NONE;
}

static bool is_nvidia(const mw_codegen *codegen)
{
    return codegen->sm_arch && codegen->warp_lanes == 32;
}

typedef struct {
    const mw_launch *launch;
    const mw_codegen *codegen;
    mw_compiled result;
    mw_nvptx_input nvptx;
    mw_error no_kernel, no_nvptx;
} build;

static char *ptx_of(const build *b, mw_error *error)
{
    const mw_launch *launch = b->launch;
    char *text = NULL;
    mw_build_options options;
    if (mw_build_options_read(launch->options, &options, error)) {
        if (launch->driver_ptx)
            text = mw_format(error, "%s", launch->driver_ptx);
        else if (b->nvptx.bitcode)
            text = mw_opencl_ptx(&b->nvptx, launch, b->result.kernel->name, b->codegen->sm_arch, error);
        else
            *error = b->no_nvptx;
    }
    if (text && options.max_registers)
        text = mw_with_register_limit(text, options.max_registers, error);
    mw_build_options_free(&options);
    return text;
}

static bool ask_nvidia(build *b)
{
    move_constant_arguments(b->result.kernel); /* whatever the profile says */
    char *text = ptx_of(b, &b->result.why_estimated);
    const bool ok = text && take_ptx(text, b->codegen, &b->result);
    free(text);
    return ok;
}

/* Inline PTX can be traced only as a part of the whole kernel's PTX. */
static bool compile_inline_ptx(build *b, mw_error *error)
{
    mw_compiled *result = &b->result;
    result->kernel = mw_ir_of_opencl_parameters(b->launch, b->codegen, &result->why_estimated);
    if (result->kernel && ask_nvidia(b))
        return true;
    mw_ir_free(result->kernel);
    return mw_fail(error, "%s without NVIDIA's code, and %s", error->message, result->why_estimated.message);
}

/* Clang reads the source once for the tracer and once for NVIDIA's target, and neither needs the other. */
static bool read_source(void *context, size_t is_for_nvidia, mw_error *error)
{
    build *b = context;
    if (!is_for_nvidia)
        b->result.kernel = mw_ir_of_opencl(b->launch, b->codegen, &b->no_kernel);
    else if (mw_cuda_tool_path(MW_PTXAS, &b->no_nvptx) && mw_cuda_tool_path(MW_NVDISASM, &b->no_nvptx))
        mw_nvptx_start(b->launch, b->codegen, &b->nvptx, &b->no_nvptx);
    (void)error; /* a failure of one must not stop the other */
    return true;
}

static bool compile_anew(build *b, mw_error *error)
{
    const mw_codegen *codegen = b->codegen;
    mw_compiled *result = &b->result;
    mw_parallel_for(is_nvidia(codegen) && !b->launch->driver_ptx ? 2 : 1, 0, read_source, b, error);
    if (!result->kernel) {
        *error = b->no_kernel;
        return is_nvidia(codegen) && strstr(error->message, MW_INLINE_ASSEMBLY " is not") &&
               compile_inline_ptx(b, error);
    }
    if (codegen->constants != MW_NO_CONSTANTS_IN_GLOBAL)
        move_constant_arguments(result->kernel);
    if (is_nvidia(codegen))
        ask_nvidia(b);
    else if (codegen->gfx_arch)
        result->listing = mw_amdgpu_listing(b->launch, result->kernel->name, codegen, &result->why_estimated);
    else
        mw_error_set(&result->why_estimated, false,
                     "the profile names no compiler to ask (sm_arch or gfx_arch)");
    return true;
}

static void describe(const void *job, mw_cache_key *key)
{
    const mw_launch *launch = ((const build *)job)->launch;
    const mw_codegen *codegen = ((const build *)job)->codegen;
    const mw_kernel_source source = {launch->source, launch->kernel_path, launch->include_directory,
                                     launch->options};
    mw_key_clang(key, &source, codegen);
    mw_key_llvm(key);
    mw_key_text(key, launch->entry);
    mw_key_text(key, launch->driver_ptx);
    mw_key_number(key, mw_has_offset(launch));
    mw_key_number(key, codegen->constants != MW_NO_CONSTANTS_IN_GLOBAL);
    mw_key_number(key, is_nvidia(codegen));
    mw_error missing;
    if (is_nvidia(codegen)) {
        mw_key_cuda_tool(key, MW_NVVM);
        mw_key_cuda_tool(key, MW_LIBDEVICE);
        mw_key_sass_tools(key);
    } else if (codegen->gfx_arch && mw_libclc_path(&missing)) {
        mw_key_file(key, mw_libclc_path(&missing));
    }
}

/* A compiler that failed may have been killed, or short of memory. Only a missing one is sure to fail again.
 */
static bool is_mishap(const mw_codegen *codegen, const mw_compiled *result)
{
    if (result->listing)
        return false;
    if (is_nvidia(codegen))
        return !mw_starts_with(result->why_estimated.message, MW_MISSING_TOOL);
    return codegen->gfx_arch && !mw_amdgpu_is_out_of_reach(codegen, &result->why_estimated);
}

static bool make(void *job, mw_product *product, mw_error *error)
{
    build *b = job;
    const bool ok = compile_anew(b, error);
    free(b->nvptx.bitcode);
    product->is_fleeting = ok && is_mishap(b->codegen, &b->result);
    return ok && mw_compiled_pack(&b->result, product, error);
}

static bool compile(const mw_launch *launch, const mw_codegen *codegen, mw_compiled *result, mw_error *error)
{
    static const mw_recipe recipe = {"OpenCL", describe, make};
    return mw_compiled_from_cache(&recipe, &(build){.launch = launch, .codegen = codegen}, result, error);
}

static mw_signatures *read_signatures(const mw_kernel_source *source, const char *entry,
                                      const mw_codegen *codegen, mw_error *error)
{
    (void)entry; /* OpenCL C has no templates */
    return mw_module_signatures(source, codegen, error);
}

const mw_front_end mw_opencl_front_end = {compile, read_signatures};
