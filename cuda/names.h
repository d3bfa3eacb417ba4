/* Kernels and variables by the names that their authors gave them. */
#ifndef MEMWALL_CUDA_NAMES_H
#define MEMWALL_CUDA_NAMES_H

#include "case/launch.h"
#include "cuda/ptx/ptx.h"

/* A PTX name as C++ would write it: "image::blur<float, 3>(float const*, int)". */
char *mw_cuda_spelling(const char *symbol, mw_error *error);

/* Whether `written` is the spelling, with or without its namespaces, template arguments and parameters. */
bool mw_cuda_is_spelled(const char *spelling, const char *written);

/* The length of a spelling without its parameters. */
size_t mw_cuda_name_length(const char *spelling);

static inline bool ptx_is_kernel(const ptx_function *function)
{
    return function->is_entry && function->has_body;
}

/* Including CUB or Thrust adds kernels of theirs to a file. */
bool mw_cuda_is_library_kernel(const char *spelling);

/* The kernel's spelling, without its parameters unless it is overloaded. */
char *mw_cuda_kernel_name(const ptx_module *module, const ptx_function *kernel, mw_error *error);

/* The kernel that `entry` names, or with NULL the only one. The caller says where the failure lies. */
const ptx_function *mw_cuda_find_kernel(const ptx_module *module, const char *entry, mw_error *error);

/* Whether a case may fill it: a __device__ or __constant__ variable outside any function. */
static inline bool ptx_is_settable(const ptx_variable *variable)
{
    return variable->function == PTX_NONE && (variable->space == PTX_GLOBAL || variable->space == PTX_CONST);
}

/* Sets *index to the settable variable of that name, or to PTX_NONE. */
bool mw_cuda_find_variable(const ptx_module *module, const char *name, uint32_t *index, mw_error *error);

#endif
