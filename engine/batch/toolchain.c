#include "engine/batch/toolchain.h"

#include "base/hash.h"
#include "base/text.h"
#include "cuda/kernel.h"
#include "cuda/tools.h"
#include "trace/kernel/vendor/listing.h"

/* AMD's code comes from the LLVM that memwall was built for, and from libclc. */
enum { LLVM = MW_CUDA_TOOL_COUNT, LIBCLC, TOOL_COUNT };

static const char *name_of(unsigned tool)
{
    return tool == LLVM ? "LLVM" : tool == LIBCLC ? "libclc" : mw_cuda_tool_name((mw_cuda_tool)tool);
}

static const char *version_of(unsigned tool)
{
    mw_error missing;
    if (tool == LIBCLC) /* it states no version */
        return mw_libclc_path(&missing) ? "unknown" : "";
    return tool == LLVM ? MEMWALL_LLVM_MAJOR : mw_cuda_tool_version((mw_cuda_tool)tool);
}

mw_toolchain mw_tools_to_measure(const mw_point *point)
{
    mw_error missing;
    if (!point->launch || !mw_ends_with(point->launch->kernel_path, ".cu"))
        return 0;
    return 1u << (mw_cuda_tool_path(MW_NVCC, &missing) ? MW_NVCC : MW_NVRTC);
}

mw_toolchain mw_tools_to_predict(const mw_point *point)
{
    if (!point->launch || !point->profile)
        return 0;
    const mw_codegen codegen = mw_profile_codegen(point->profile);
    const mw_toolchain assembler = codegen.sm_arch ? 1u << MW_PTXAS | 1u << MW_NVDISASM : 0;
    if (mw_is_cuda_file(point->launch->kernel_path))
        return mw_tools_to_measure(point) | assembler;
    if (codegen.sm_arch)
        return 1u << MW_NVVM | 1u << MW_LIBDEVICE | assembler;
    return codegen.gfx_arch ? 1u << LLVM | 1u << LIBCLC : 0;
}

void mw_hash_toolchain(uint64_t *hash, mw_toolchain tools)
{
    for (unsigned tool = 0; tool < TOOL_COUNT; tool++) {
        if (tools >> tool & 1) {
            mw_hash_text(hash, name_of(tool));
            mw_hash_text(hash, version_of(tool));
        }
    }
}

json_t *mw_toolchain_json(mw_toolchain tools)
{
    json_t *list = json_array();
    for (unsigned tool = 0; tool < TOOL_COUNT; tool++)
        if (tools >> tool & 1 && *version_of(tool))
            json_array_append_new(
                list, json_pack("{s:s, s:s}", "name", name_of(tool), "version", version_of(tool)));
    return list;
}
