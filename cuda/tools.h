/* NVIDIA's tools, which the user installs and memwall runs or loads. All of this is safe from several
 * threads.
 */
#ifndef MEMWALL_CUDA_TOOLS_H
#define MEMWALL_CUDA_TOOLS_H

#include "base/cache_key.h"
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

#define MW_MISSING_TOOL "cannot find NVIDIA's "

/* The program, library or bitcode file. If there is none, the message starts so, and says what to install. */
const char *mw_cuda_tool_path(mw_cuda_tool tool, mw_error *error);

/* Adds which file it is, or why there is none. */
void mw_key_cuda_tool(mw_cache_key *key, mw_cuda_tool tool);

/* Such as "13.0.88", or "" if there is none. */
const char *mw_cuda_tool_version(mw_cuda_tool tool);

/* Whether a file is one of the toolkit's or the host compiler's own headers, and so not the user's. */
bool mw_cuda_is_system_header(const char *path);

#endif
