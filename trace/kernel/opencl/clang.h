/* Runs the clang that matches the linked LLVM. */
#ifndef MEMWALL_TRACE_KERNEL_OPENCL_CLANG_H
#define MEMWALL_TRACE_KERNEL_OPENCL_CLANG_H

#include "trace/kernel/front_end.h"

#include <stddef.h>

/* Unoptimised bitcode with line tables, for spir64. `flags` is NULL, or a list that ends with NULL and can
 * change that. The macros are those of `codegen`'s device, or for NULL a neutral one's. */
char *mw_clang_compile(const mw_kernel_source *source, const mw_codegen *codegen, const char *const *flags,
                       size_t *bytes, mw_error *error);

/* Optimised assembly with line tables, for the target that `flags` name. */
char *mw_clang_assembly(const mw_kernel_source *source, const mw_codegen *codegen, const char *const *flags,
                        mw_error *error);

/* Adds all that decides what clang makes, but for the flags. */
void mw_key_clang(mw_cache_key *key, const mw_kernel_source *source, const mw_codegen *codegen);

#endif
