/* Looks further into a kernel than its specimens go, by running some of its groups. */
#ifndef MEMWALL_EXPLAIN_ADVICE_PROBE_H
#define MEMWALL_EXPLAIN_ADVICE_PROBE_H

#include "explain/advice/advice.h"

typedef void (*mw_request_visitor)(void *context, uint64_t group, unsigned warp, const mw_event *request);

/* Shows the first `events` of each of `groups` groups, spread over the launch. */
bool mw_probe(const mw_advice_request *kernel, uint64_t groups, uint64_t events, mw_request_visitor visit,
              void *context);

/* Fails if the group makes none at that site, or only late. */
bool mw_first_request(const mw_advice_request *kernel, uint64_t group, size_t site, mw_event *request);

/* Whether the work-items with ids below extent[d] make the same global accesses in both launches, whichever
 * of them makes each. It is false if that cannot be shown. For `variant`, x and y change places if `swaps`.
 */
bool mw_does_the_same(const mw_advice_request *kernel, const mw_launch *variant, const uint64_t extent[3],
                      bool swaps);

/* Whether the first group of `variant` makes other requests than the original's, or at other depths. It is
 * false if the variant cannot run. */
bool mw_runs_differently(const mw_advice_request *kernel, const mw_launch *variant);

#endif
