/* A .ptx file, parsed, or a .cu file, compiled. Each is made once, and lasts as long as the process. */
#ifndef MEMWALL_CUDA_UNIT_H
#define MEMWALL_CUDA_UNIT_H

#include "cuda/ptx/ptx.h"

typedef struct {
    const char *text, *path;
    const char *include_directory; /* or NULL */
    const char *options;
    const char *entry; /* or NULL */
    unsigned sm_arch;
} mw_cuda_source;

typedef struct {
    ptx_module *module;
} mw_cuda_unit;

/* Safe from several threads. */
const mw_cuda_unit *mw_cuda_unit_of(const mw_cuda_source *source, mw_error *error);

#endif
