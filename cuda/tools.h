/* NVIDIA's tools, which the user installs and memwall runs or loads. All of this is safe from several
 * threads.
 */
#ifndef MEMWALL_CUDA_TOOLS_H
#define MEMWALL_CUDA_TOOLS_H

#include "base/error.h"

typedef enum {
    MW_NVCC,
    MW_NVRTC,
    MW_PTXAS,
    MW_NVDISASM,
    MW_NVVM,
    MW_LIBDEVICE,
    MW_CUPTI,
    MW_CUDA_TOOL_COUNT
} mw_cuda_tool;

const char *mw_cuda_tool_name(mw_cuda_tool tool);

/* The program, library or bitcode file. Fails, saying what to install, if there is none. */
const char *mw_cuda_tool_path(mw_cuda_tool tool, mw_error *error);

/* Such as "13.0.88", or "" if there is none. */
const char *mw_cuda_tool_version(mw_cuda_tool tool);

/* Whether a file is one of the toolkit's or the host compiler's own headers, and so not the user's. */
bool mw_cuda_is_system_header(const char *path);

#endif
