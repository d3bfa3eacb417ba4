/* How many of a launch's work-items load or store anything in a buffer. */
#ifndef MEMWALL_TRACE_TURNOUT_H
#define MEMWALL_TRACE_TURNOUT_H

#include "base/dialect.h"
#include "trace/workload.h"

typedef struct {
    double busy_items, items;
    bool is_exact; /* otherwise some groups were sampled */
} mw_turnout;

/* No group is open. It leaves the workload rewound. */
bool mw_count_turnout(mw_workload *workload, mw_turnout *turnout, mw_error *error);

static inline bool mw_is_mostly_idle(const mw_turnout *turnout)
{
    return 2 * turnout->busy_items < turnout->items;
}

/* "only 16 of 1 Mi work-items touch memory" */
mw_sentence mw_describe_turnout(const mw_turnout *turnout, bool is_cuda);

#endif
