/* Predicts the time of a changed kernel. */
#ifndef MEMWALL_EXPLAIN_ADVICE_PRICE_H
#define MEMWALL_EXPLAIN_ADVICE_PRICE_H

#include "explain/advice/advice.h"
#include "explain/advice/changes/change.h"

typedef struct {
    double seconds; /* 0 if it cannot run, as when padding no longer fits in local memory */
    const char *limiter;
    bool is_rough;
    double busy_seconds[MW_MAX_RESOURCES]; /* in the order of a prediction's */
} mw_price_of_fix;

/* Lays the changes over one another. Only the first may have a launch of its own. */
mw_price_of_fix mw_price(const mw_advice_request *kernel, const mw_change *const *changes, size_t count);

/* The same from a rough sample, unless that leaves in doubt whether the changes are worth making. */
mw_price_of_fix mw_price_quickly(const mw_advice_request *kernel, const mw_change *const *changes,
                                 size_t count);

#endif
