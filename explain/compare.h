/* Two predictions side by side. */
#ifndef MEMWALL_EXPLAIN_COMPARE_H
#define MEMWALL_EXPLAIN_COMPARE_H

#include "model/predict.h"

#include <stdio.h>

/* Calls them A and B. */
void mw_explain_difference(const mw_prediction *a, const mw_prediction *b, FILE *out);

#endif
