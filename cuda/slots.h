/* The two ways from a case's arguments to a kernel's slots. Each fills kernel->slots, which start as zeros.
 */
#ifndef MEMWALL_CUDA_SLOTS_H
#define MEMWALL_CUDA_SLOTS_H

#include "cuda/kernel.h"
#include "cuda/unit.h"

/* What mw_cuda_kernel_of keeps. It takes the way that suits the unit. */
mw_cuda_kernel *mw_cuda_kernel_new(const mw_cuda_unit *unit, const mw_launch *launch, mw_error *error);
void mw_cuda_kernel_free(mw_cuda_kernel *kernel);

/* For a .cu file. */
bool mw_cuda_slots_by_name(mw_cuda_kernel *kernel, const mw_cuda_unit *unit, const mw_launch *launch,
                           mw_error *error);

/* For PTX, which has no names. */
bool mw_cuda_slots_in_order(mw_cuda_kernel *kernel, const mw_launch *launch, mw_error *error);

#endif
