/* One function for each remedy. */
#ifndef MEMWALL_EXPLAIN_ADVICE_ISSUES_FINDERS_H
#define MEMWALL_EXPLAIN_ADVICE_ISSUES_FINDERS_H

#include "explain/advice/advice.h"
#include "explain/advice/changes/change.h"

/* Returns whether the kernel has the issue; if so it fills in the change that mends it, and the fix's line,
 * words and example. `change` is zeroed, with room for each site. */
typedef bool mw_finder(const mw_advice_request *kernel, mw_change *change, mw_fix *fix);

/* The first looks for the kind of stride in fix->issue. */
mw_finder mw_find_strides, mw_find_swapped_ids, mw_find_aliasing, mw_find_last_wave, mw_find_small_groups,
    mw_find_little_parallelism, mw_find_group_order, mw_find_divergent_constants, mw_find_padding,
    mw_find_swizzle, mw_find_retries, mw_find_private_copy, mw_find_private_arrays, mw_find_register_cap,
    mw_find_spills, mw_find_pieces, mw_find_narrow_items, mw_find_narrow_loops, mw_find_histogram,
    mw_find_counter, mw_find_colliding_lanes, mw_find_hot_address, mw_find_hot_rows, mw_find_reuse,
    mw_find_uneven_rows, mw_find_long_rows, mw_find_misalignment, mw_find_partial_writes, mw_find_camping,
    mw_find_unsorted_indices;

/* Leaves out the sites that `mended` changes; it may be NULL. */
void mw_find_scattered(const mw_advice_request *kernel, const mw_change *mended, mw_advice *advice);

#endif
