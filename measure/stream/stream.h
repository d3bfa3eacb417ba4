/* The STREAM benchmark as BabelStream runs it, from the cases in kernels/stream. */
#ifndef MEMWALL_MEASURE_STREAM_STREAM_H
#define MEMWALL_MEASURE_STREAM_STREAM_H

#include "measure/measure.h"

#include <stdio.h>

typedef enum {
    MW_STREAM_COPY,
    MW_STREAM_MUL,
    MW_STREAM_ADD,
    MW_STREAM_TRIAD,
    MW_STREAM_DOT,
    MW_STREAM_NSTREAM,
    MW_STREAM_KERNELS
} mw_stream_kernel;

typedef struct {
    mw_stream_kernel first, last; /* each round runs these and those between, in order */
    uint64_t elements;
    unsigned rounds; /* at least 2 */
    bool is_float;
    bool host_clock; /* time as BabelStream does, with the cost of launching and waiting */
    bool is_cuda;    /* not OpenCL */
} mw_stream_request;

/* The names of the built-in cases, one for each mw_stream_kernel. */
const char *const *mw_stream_cases(const mw_stream_request *request);

typedef struct {
    double min_seconds, max_seconds, mean_seconds; /* without the first round */
    double total_seconds;                          /* with it */
} mw_stream_times;

typedef struct {
    mw_stream_times kernels[MW_STREAM_KERNELS];
    double init_seconds, read_seconds; /* 0 in a prediction */
    char warning[256];                 /* "" or a caution */
} mw_stream_result;

/* Fails if the arrays or the dot product come out wrong. */
bool mw_stream_measure(mw_device *device, const mw_stream_request *request, mw_stream_result *result,
                       mw_error *error);

/* The text and the CSV of BabelStream 5.0, column for column. */
typedef struct {
    bool csv, mibibytes;
} mw_stream_style;

void mw_stream_write_sizes(const mw_stream_request *request, mw_stream_style style, FILE *out);
void mw_stream_write_result(const mw_stream_request *request, const mw_stream_result *result,
                            mw_stream_style style, FILE *out);

static inline unsigned mw_stream_element_bytes(const mw_stream_request *request)
{
    return request->is_float ? sizeof(float) : sizeof(double);
}

#endif
