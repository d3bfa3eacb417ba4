/* Compiled kernels as the bytes that the cache keeps. Only the build that wrote them can read them. */
#ifndef MEMWALL_TRACE_KERNEL_STORED_H
#define MEMWALL_TRACE_KERNEL_STORED_H

#include "base/cache.h"
#include "trace/kernel/front_end.h"

/* Makes a product of it, and frees its kernel and its listing. Either may be NULL. */
bool mw_compiled_pack(mw_compiled *compiled, mw_product *product, mw_error *error);

/* Unpacks the product of a recipe that packs one. */
bool mw_compiled_from_cache(const mw_recipe *recipe, void *job, mw_compiled *result, mw_error *error);

#endif
