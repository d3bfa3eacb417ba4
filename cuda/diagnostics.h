/* The compiler's errors, in the form that memwall's have. */
#ifndef MEMWALL_CUDA_DIAGNOSTICS_H
#define MEMWALL_CUDA_DIAGNOSTICS_H

#include "cuda/compile.h"

/* The compiler's names for the text that goes before and after the source. */
#define MW_CUDA_OPTIONS_NAME "/memwall/options"
#define MW_CUDA_ENTRY_NAME "/memwall/entry"

void mw_cuda_reword_diagnostics(const mw_cuda_source *source, mw_error *error);

#endif
