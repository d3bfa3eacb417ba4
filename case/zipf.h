/* Zipf's distribution: the rank k in [0, n), with a probability in proportion to 1 / (k + 1)^s. */
#ifndef MEMWALL_CASE_ZIPF_H
#define MEMWALL_CASE_ZIPF_H

#include "base/error.h"

#include <stdint.h>

typedef struct {
    double n, s;
    double first_area, last_area; /* the range that is drawn from */
    double sure_distance;         /* a draw that is no further below its rank needs no test */
} mw_zipf;

bool mw_zipf_prepare(mw_zipf *zipf, int64_t n, double s, mw_error *error);

/* The same key gives the same rank. */
int64_t mw_zipf_draw(const mw_zipf *zipf, uint64_t key);

#endif
