/* What a worker does with one point, and the record of it that goes into the journal. */
#ifndef MEMWALL_ENGINE_BATCH_RECORDS_H
#define MEMWALL_ENGINE_BATCH_RECORDS_H

#include "engine/points.h"

#include <jansson.h>

json_t *mw_record_prediction(const mw_analysis *analysis);
json_t *mw_record_measurement(mw_point *point, mw_device *device, mw_error *error);

#endif
