/* A case's options, which are written as for nvcc. nvcc hands its command line to a shell, so no text of a
 * case may go there: macros become source, and a flag passes only if it is one of a list. */
#ifndef MEMWALL_CUDA_OPTIONS_H
#define MEMWALL_CUDA_OPTIONS_H

#include "base/names.h"

typedef struct {
    char *macros;           /* lines of #define and #undef */
    mw_names folders;       /* of -I, absolute */
    mw_names flags;         /* for the compiler */
    unsigned max_registers; /* or 0 */
    unsigned specific_arch; /* 90 for -arch=sm_90a; otherwise 0 */
} mw_cuda_options;

/* A relative -I is looked for in `own_folder`, which may be NULL, and then in the working directory. Free the
 * options even after a failure. */
bool mw_cuda_options_read(const char *text, const char *own_folder, mw_cuda_options *options,
                          mw_error *error);
void mw_cuda_options_free(mw_cuda_options *options);

#endif
