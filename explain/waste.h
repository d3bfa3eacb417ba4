/* How much of the time goes to work that the result does not need, and what that work is. */
#ifndef MEMWALL_EXPLAIN_WASTE_H
#define MEMWALL_EXPLAIN_WASTE_H

#include "model/predict.h"

/* A kernel that wastes more of its limiter is not at the hardware's limit. */
#define MW_LITTLE_WASTE 0.2

typedef struct {
    double share;   /* of the limiter's work; for a launch that waits, of the time */
    char what[256]; /* a sentence on the largest part, in the kernel's terms, or "" */
} mw_waste;

mw_waste mw_waste_of(const mw_workload *workload, const mw_profile *profile, const mw_prediction *prediction);

#endif
