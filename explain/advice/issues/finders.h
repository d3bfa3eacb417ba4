/* One function for each issue. Each looks only at requests, and at the profile's sizes. */
#ifndef MEMWALL_EXPLAIN_ADVICE_ISSUES_FINDERS_H
#define MEMWALL_EXPLAIN_ADVICE_ISSUES_FINDERS_H

#include "explain/advice/advice.h"
#include "explain/advice/change.h"

/* Returns whether the kernel has the issue; if so it fills in the change that mends it, and the fix's line
 * and words. `change` is zeroed, with room for each site. */
typedef bool (*mw_issue_finder)(const mw_advice_request *kernel, mw_change *change, mw_fix *fix);

/* The first looks for the kind of stride in fix->issue. */
bool mw_find_strides(const mw_advice_request *kernel, mw_change *change, mw_fix *fix);
bool mw_find_hot_address(const mw_advice_request *kernel, mw_change *change, mw_fix *fix);
bool mw_find_misalignment(const mw_advice_request *kernel, mw_change *change, mw_fix *fix);
bool mw_find_partial_writes(const mw_advice_request *kernel, mw_change *change, mw_fix *fix);
bool mw_find_bank_conflicts(const mw_advice_request *kernel, mw_change *change, mw_fix *fix);
bool mw_find_narrow_accesses(const mw_advice_request *kernel, mw_change *change, mw_fix *fix);
bool mw_find_little_parallelism(const mw_advice_request *kernel, mw_change *change, mw_fix *fix);
bool mw_find_small_groups(const mw_advice_request *kernel, mw_change *change, mw_fix *fix);
bool mw_find_spills(const mw_advice_request *kernel, mw_change *change, mw_fix *fix);
bool mw_find_private_arrays(const mw_advice_request *kernel, mw_change *change, mw_fix *fix);
bool mw_find_divergent_constants(const mw_advice_request *kernel, mw_change *change, mw_fix *fix);

/* Leaves out the sites that `mended` changes; it may be NULL. */
void mw_find_scattered(const mw_advice_request *kernel, const mw_change *mended, mw_advice *advice);

#endif
