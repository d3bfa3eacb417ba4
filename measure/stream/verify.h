/* Checks a STREAM run against the same arithmetic on the host. */
#ifndef MEMWALL_MEASURE_STREAM_VERIFY_H
#define MEMWALL_MEASURE_STREAM_VERIFY_H

#include "measure/prepared.h"
#include "measure/stream/stream.h"

/* `arrays` has buffers a, b and c, which began with the contents that `triad` gives them. Reads every element
 * back, and adds the time that this took to *read_seconds. */
bool mw_stream_verify_arrays(const mw_stream_request *request, const mw_launch *triad,
                             const mw_prepared *arrays, double *read_seconds, mw_error *error);

/* `sum` is the last round's dot product, from the launch `dot`. */
bool mw_stream_verify_dot(const mw_stream_request *request, const mw_launch *triad, const mw_launch *dot,
                          double sum, mw_error *error);

/* Element k of an array of the request's type. */
static inline double mw_stream_element(const mw_stream_request *request, const void *array, size_t k)
{
    return request->is_float ? (double)((const float *)array)[k] : ((const double *)array)[k];
}

#endif
