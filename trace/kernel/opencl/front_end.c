/* OpenCL's front end: clang and LLVM, and then the vendor's compiler where it is at hand. */
#include "trace/kernel/front_end.h"

#include "trace/kernel/opencl/module.h"

static bool compile(const mw_launch *launch, const mw_codegen *codegen, mw_compiled *result, mw_error *error)
{
    (void)codegen;
    result->kernel = mw_ir_of_opencl(launch, error);
    return result->kernel;
}

static mw_signatures *read_signatures(const mw_kernel_source *source, const char *entry, mw_error *error)
{
    (void)entry; /* OpenCL C has no templates */
    return mw_module_signatures(source, error);
}

const mw_front_end mw_opencl_front_end = {compile, read_signatures};
