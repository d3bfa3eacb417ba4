/* A .ptx file, parsed, or a .cu file, compiled. Each is made once, and lasts as long as the process. */
#ifndef MEMWALL_CUDA_UNIT_H
#define MEMWALL_CUDA_UNIT_H

#include "cuda/compile.h"
#include "cuda/dwarf.h"
#include "cuda/ptx/ptx.h"

typedef struct {
    ptx_module *module;
    dwarf_info *debug;            /* of a .cu file: the names and types that PTX lacks */
    char *debug_ptx;              /* that they were read from */
    const ptx_function *instance; /* the kernel that the compiler took the source's entry for, or NULL */
} mw_cuda_unit;

/* Instantiates the entry if the file does not. Safe from several threads. */
const mw_cuda_unit *mw_cuda_unit_of(const mw_cuda_source *source, mw_error *error);

/* The kernel that `entry` names, or with NULL the only one. The caller says where the failure lies. */
const ptx_function *mw_cuda_unit_kernel(const mw_cuda_unit *unit, const char *entry, mw_error *error);

#endif
