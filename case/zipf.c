/* Rejection-inversion (Hörmann and Derflinger, "Rejection-inversion to generate variates from monotone
 * discrete distributions", 1996), which needs no table. Here ranks count from 1. A point is drawn from the
 * area under x^-s, and is kept if it lies in the last k^-s of the strip around the rank k. */
#include "case/zipf.h"

#include "case/program.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_EXPONENT = 100 };
static const int64_t max_ranks = (int64_t)1 << 40;

/* The area under t^-s from 1 to x. expm1 and log1p keep their digits where s is near 1. */
static double area_to(double x, double s)
{
    return s == 1 ? log(x) : expm1((1 - s) * log(x)) / (1 - s);
}

static double end_of_area(double area, double s)
{
    const double scaled = (1 - s) * area;
    return exp(s == 1 ? area : log1p(scaled < -1 ? -1 : scaled) / (1 - s));
}

static double first_kept(double rank, double s)
{
    return area_to(rank + 0.5, s) - pow(rank, -s);
}

bool mw_zipf_prepare(mw_zipf *zipf, int64_t n, double s, mw_error *error)
{
    if (n < 1 || n > max_ranks)
        return mw_fail(error, "zipf(n, s) needs an n from 1 to 2^40, not %" PRId64, n);
    if (!(s >= 0 && s <= MAX_EXPONENT))
        return mw_fail(error, "zipf(n, s) needs an s from 0 to %d, not %g", MAX_EXPONENT, s);
    *zipf = (mw_zipf){.n = (double)n,
                      .s = s,
                      .first_area = first_kept(1, s),
                      .last_area = area_to((double)n + 0.5, s),
                      .sure_distance = 2 - end_of_area(first_kept(2, s), s)};
    return true;
}

int64_t mw_zipf_draw(const mw_zipf *zipf, uint64_t key)
{
    for (uint64_t attempt = 0;; attempt++) {
        const double area =
            zipf->first_area + mw_random_fraction(attempt, key) * (zipf->last_area - zipf->first_area);
        const double x = end_of_area(area, zipf->s);
        const double rank = x < 1 ? 1 : x < zipf->n ? floor(x + 0.5) : zipf->n;
        if (rank - x <= zipf->sure_distance || area >= first_kept(rank, zipf->s))
            return (int64_t)rank - 1;
    }
}
