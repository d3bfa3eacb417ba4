/* A launch's .cu or .ptx kernel as PTX, and where each of its arguments goes. The tracer and the measuring
 * back end both start from this. */
#ifndef MEMWALL_CUDA_KERNEL_H
#define MEMWALL_CUDA_KERNEL_H

#include "case/launch.h"
#include "cuda/ptx/ptx.h"

/* One number within an argument. */
typedef struct {
    mw_scalar scalar;
    uint32_t offset;       /* from the start of its slot */
    bool has_unknown_sign; /* `scalar` is signed, and a value that fits the unsigned type will do too */
    bool is_pointer;       /* so that a value can only be null */
} mw_cuda_field;

/* The place of one of the case's arguments: part or all of a parameter, or a __device__ or __constant__
 * variable. A buffer's slot in a parameter holds its address, and a buffer whose slot is a variable is that
 * variable's contents. A null pointer is a value, with one field of MW_ULONG. */
typedef struct {
    char *name, *type_name;
    mw_arg_kind kind;
    uint32_t variable; /* in the module; a parameter is a variable in PTX_PARAM */
    uint32_t offset, bytes;
    mw_cuda_field *fields; /* of a value */
    size_t field_count;
    bool is_restrict;
} mw_cuda_slot;

typedef struct {
    const ptx_module *module;
    const ptx_function *entry;
    char *name;       /* as the user would write it */
    bool is_compiled; /* from a .cu file, so that the PTX's own lines mean nothing to the user */
    mw_cuda_slot
        *slots; /* one for each of the launch's arguments, in their order; what none covers is zero */
    size_t slot_count;
} mw_cuda_kernel;

/* Whether the name ends in .cu or .ptx. */
bool mw_is_cuda_file(const char *path);

/* Compiles for compute capability `sm_arch` (90 for 9.0; 0 for a device that is not NVIDIA's), and checks the
 * launch's arguments against the kernel's parameters. The result lasts as long as the process, and launches
 * that differ only in their sizes and values get the same one. Safe from several threads. */
const mw_cuda_kernel *mw_cuda_kernel_of(const mw_launch *launch, unsigned sm_arch, mw_error *error);

/* Writes a value's numbers into its slot, whose first byte is at `out`. With NULL, only checks that they fit.
 */
bool mw_cuda_store_value(const mw_launch *launch, const mw_arg *arg, const mw_cuda_slot *slot, void *out,
                         mw_error *error);

#endif
