#include "trace/kernel/opencl/nvptx.h"

#include "base/alloc.h"
#include "trace/kernel/opencl/nvptx/built_ins.h"
#include "trace/kernel/opencl/nvptx/dialect.h"
#include "trace/kernel/opencl/nvptx/libnvvm.h"

#include <stdlib.h>
#include <string.h>

/* The driver keeps three components from becoming four. */
#define DRIVER_FLAGS "-target", "nvptx64-nvidia-nvcl", "-Xclang", "-fpreserve-vec3-type"

static bool has_option(const mw_launch *launch, const char *option)
{
    return strstr(launch->options, option);
}

/* What has either linkage is dropped once nothing calls it. */
static void link_all_but(LLVMValueRef kernel, LLVMModuleRef module, LLVMLinkage linkage)
{
    FOR_EACH_FUNCTION (function, module)
        if (function != kernel && !mw_llvm.IsDeclaration(function))
            mw_llvm.SetLinkage(function, linkage);
}

static bool keep_only(LLVMModuleRef module, LLVMValueRef kernel, mw_error *error)
{
    link_all_but(kernel, module, LLVMInternalLinkage);
    return mw_run_passes(module, "globaldce", error);
}

static char *library_text(LLVMModuleRef module, const mw_launch *launch, const int versions[4],
                          mw_error *error)
{
    static const char *const flags[] = {DRIVER_FLAGS, "-g0", "-Dasm=__asm__", NULL};
    char *source = mw_built_ins_source(module, error);
    const char *options = has_option(launch, "-cl-fast-relaxed-math") ? "-cl-fast-relaxed-math" : "";
    LLVMModuleRef library =
        source ? mw_module_compile(&(mw_kernel_source){source, "built_ins.cl", NULL, options}, NULL, flags,
                                   error)
               : NULL;
    if (library)
        link_all_but(NULL, library, LLVMLinkOnceODRLinkage);
    char *text = library ? mw_nvvm_text(library, NULL, versions, error) : NULL;
    mw_module_free(library);
    free(source);
    return text;
}

static char *compile(const char *kernel, const char *library, const mw_launch *launch, unsigned sm_arch,
                     mw_error *error)
{
    char arch[32];
    snprintf(arch, sizeof arch, "-arch=compute_%u", sm_arch);
    const bool is_precise = has_option(launch, "-cl-fp32-correctly-rounded-divide-sqrt"),
               flushes =
                   has_option(launch, "-cl-denorms-are-zero") || has_option(launch, "-cl-fast-relaxed-math");
    const char *options[] = {arch, "-generate-line-info", is_precise ? "-prec-div=1" : "-prec-div=0",
                             is_precise ? "-prec-sqrt=1" : "-prec-sqrt=0", flushes ? "-ftz=1" : "-ftz=0"};
    return mw_nvvm_compile(kernel, library, options, (int)MW_COUNT(options), error);
}

bool mw_nvptx_start(const mw_launch *launch, const mw_codegen *codegen, mw_nvptx_input *input,
                    mw_error *error)
{
    static const char *const flags[] = {DRIVER_FLAGS, "-Xclang", "-disable-lifetime-markers", NULL};
    const mw_kernel_source source = {launch->source, launch->kernel_path, launch->include_directory,
                                     launch->options};
    return mw_nvvm_load(input->versions, error) &&
           (input->bitcode = mw_clang_compile(&source, codegen, flags, &input->bytes, error));
}

char *mw_opencl_ptx(const mw_nvptx_input *input, const mw_launch *launch, const char *entry, unsigned sm_arch,
                    mw_error *error)
{
    const int *versions = input->versions;
    LLVMModuleRef module = mw_module_read(input->bitcode, input->bytes, error);
    mw_launch named = *launch;
    named.entry = (char *)entry;
    LLVMValueRef kernel = module ? mw_module_entry(module, &named, error) : NULL;
    char *ptx = NULL;
    if (kernel && mw_check_calls(kernel, launch->kernel_path, error) && keep_only(module, kernel, error)) {
        char *library = library_text(module, launch, versions, error);
        char *text = library ? mw_nvvm_text(module, kernel, versions, error) : NULL;
        ptx = text ? compile(text, library, launch, sm_arch, error) : NULL;
        if (!ptx)
            mw_error_locate(error, launch->kernel_path, 0);
        free(text);
        free(library);
    }
    mw_module_free(module);
    return ptx;
}
