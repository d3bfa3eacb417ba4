#include "measure/stream/verify.h"

#include "base/alloc.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The contents in kernels/stream repeat after this many elements: too seldom for a GPU to compress them, and
 * often enough for the host to redo the whole run at once. A prime, so that a wrong index shows. */
enum { PERIOD = 4099, PERIODS_A_READ = 1024 };

enum { A, B, C, ARRAYS };
static const char *const array_names[ARRAYS] = {"a", "b", "c"};

typedef struct {
    double values[ARRAYS][PERIOD];
    size_t count;
} period;

static void apply(mw_stream_kernel kernel, period *p)
{
    const double scalar = (double)0.4F;
    double *a = p->values[A], *b = p->values[B], *c = p->values[C];
    for (size_t i = 0; i < p->count; i++) {
        if (kernel == MW_STREAM_COPY)
            c[i] = a[i];
        else if (kernel == MW_STREAM_MUL)
            b[i] = scalar * c[i];
        else if (kernel == MW_STREAM_ADD)
            c[i] = a[i] + b[i];
        else if (kernel == MW_STREAM_TRIAD)
            a[i] = b[i] + scalar * c[i];
        else if (kernel == MW_STREAM_NSTREAM)
            a[i] += b[i] + scalar * c[i];
    }
}

static bool load(const mw_stream_request *request, const mw_launch *triad, period *p, mw_error *error)
{
    static const char *const parameters[] = {"a", "b", "c", "n"};
    const mw_arg *args[MW_COUNT(parameters)];
    void *raw = mw_alloc(PERIOD, sizeof(double), error);
    bool ok = raw && mw_launch_bind(triad, parameters, MW_COUNT(parameters), args, error);
    p->count = request->elements < PERIOD ? request->elements : PERIOD;
    for (int array = A; ok && array < ARRAYS; array++) {
        ok = mw_contents_read(args[array]->contents, 0, p->count * mw_stream_element_bytes(request), raw,
                              error);
        for (size_t i = 0; i < p->count; i++)
            p->values[array][i] = mw_stream_element(request, raw, i);
    }
    free(raw);
    return ok;
}

static period *expected_period(const mw_stream_request *request, const mw_launch *triad, mw_error *error)
{
    period *p = mw_alloc(1, sizeof *p, error);
    if (!p || !load(request, triad, p, error)) {
        free(p);
        return NULL;
    }
    for (unsigned round = 0; round < request->rounds; round++)
        for (mw_stream_kernel kernel = request->first; kernel <= request->last; kernel++)
            apply(kernel, p);
    return p;
}

/* All values are positive, so each rounding adds at most an epsilon to the relative error. A fixed tolerance
 * would fail correct runs in float. Values shrink each round, and a device may flush the tiniest to zero. */
typedef struct {
    double share, floor;
} tolerance;

static tolerance tolerance_after(const mw_stream_request *request, double roundings)
{
    return request->is_float ? (tolerance){roundings * FLT_EPSILON, 16 * (double)FLT_MIN}
                             : (tolerance){roundings * DBL_EPSILON, 16 * DBL_MIN};
}

static double array_roundings(const mw_stream_request *request)
{
    return 4.0 * request->rounds;
}

static bool agrees(double actual, double expected, tolerance allowed)
{
    return fabs(actual - expected) <= expected * allowed.share + allowed.floor;
}

/* `chunk` starts at a whole number of periods. Returns the first wrong element's index, or `count`. */
static size_t first_wrong(const mw_stream_request *request, const void *chunk, size_t count,
                          const double *expected)
{
    const tolerance allowed = tolerance_after(request, array_roundings(request));
    const size_t period_bytes = (size_t)PERIOD * mw_stream_element_bytes(request);
    for (size_t start = 0; start < count; start += PERIOD) {
        const size_t length = count - start < PERIOD ? count - start : PERIOD;
        const char *bytes = (const char *)chunk + start / PERIOD * period_bytes;
        if (start > 0 && length == PERIOD && memcmp(bytes, chunk, period_bytes) == 0)
            continue;
        for (size_t k = 0; k < length; k++)
            if (!agrees(mw_stream_element(request, bytes, k), expected[k], allowed))
                return start + k;
    }
    return count;
}

static bool verify_array(const mw_stream_request *request, const mw_prepared *arrays, const char *name,
                         const double *expected, void *chunk, double *read_seconds, mw_error *error)
{
    const size_t most = (size_t)PERIOD * PERIODS_A_READ, element_bytes = mw_stream_element_bytes(request);
    for (uint64_t first = 0; first < request->elements; first += most) {
        const size_t count = request->elements - first < most ? request->elements - first : most;
        const double began = mw_clock_seconds();
        if (!mw_prepared_read(arrays, name, first * element_bytes, count * element_bytes, chunk, error))
            return false;
        *read_seconds += mw_clock_seconds() - began;
        const size_t wrong = first_wrong(request, chunk, count, expected);
        if (wrong < count)
            return mw_fail(error, "Validation failed on %s[]: element %llu is %.17g, but should be %.17g",
                           name, (unsigned long long)(first + wrong),
                           mw_stream_element(request, chunk, wrong), expected[wrong % PERIOD]);
    }
    return true;
}

bool mw_stream_verify_arrays(const mw_stream_request *request, const mw_launch *triad,
                             const mw_prepared *arrays, double *read_seconds, mw_error *error)
{
    period *expected = expected_period(request, triad, error);
    void *chunk = mw_alloc((size_t)PERIOD * PERIODS_A_READ, sizeof(double), error);
    bool ok = expected && chunk;
    for (int array = A; ok && array < ARRAYS; array++)
        ok = verify_array(request, arrays, array_names[array], expected->values[array], chunk, read_seconds,
                          error);
    free(expected);
    free(chunk);
    return ok;
}

bool mw_stream_verify_dot(const mw_stream_request *request, const mw_launch *triad, const mw_launch *dot,
                          double sum, mw_error *error)
{
    period *p = expected_period(request, triad, error);
    if (!p)
        return false;
    double expected = 0;
    for (size_t i = 0; i < p->count; i++) {
        const uint64_t repeats = request->elements / PERIOD + (i < request->elements % PERIOD);
        expected += (double)repeats * p->values[A][i] * p->values[B][i];
    }
    free(p);

    /* Both factors, a work-item's own terms, which may come four at a time, and its group's tree; then the
     * host's two sums, in double. */
    const double terms = (double)request->elements / (double)dot->global[0] + 4;
    const double groups = (double)dot->global[0] / (double)dot->local[0];
    tolerance allowed =
        tolerance_after(request, 2 * array_roundings(request) + terms + log2((double)dot->local[0]));
    allowed.share += (groups + PERIOD) * DBL_EPSILON;
    allowed.floor *= (double)request->elements;
    return agrees(sum, expected, allowed) ||
           mw_fail(error, "Validation failed on sum: it is %.17g, but should be %.17g", sum, expected);
}
