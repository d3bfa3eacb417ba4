#ifndef MEMWALL_MODEL_SAMPLING_USEFUL_BYTES_H
#define MEMWALL_MODEL_SAMPLING_USEFUL_BYTES_H

#include "trace/workload.h"

/* The bytes that a launch's lanes load from or store to global memory, by a survey alone. */
bool mw_count_useful_bytes(mw_workload *workload, double *bytes, mw_error *error);

#endif
