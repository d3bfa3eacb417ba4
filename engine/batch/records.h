/* What a worker does with one point, and the record of it that goes into the journal. */
#ifndef MEMWALL_ENGINE_BATCH_RECORDS_H
#define MEMWALL_ENGINE_BATCH_RECORDS_H

#include "engine/points.h"

#include <jansson.h>

json_t *mw_record_prediction(const mw_analysis *analysis);

/* From an analysis with advice. */
json_t *mw_record_advice(const mw_analysis *analysis, mw_error *error);

/* Makes the record of advice that could not be given say so in the results. */
void mw_record_failed_advice(json_t *record);

/* For a point that no prediction will tell it of. The point must be fresh. */
void mw_record_working_set(json_t *record, mw_point *point);

json_t *mw_record_measurement(mw_point *point, mw_device *device, mw_error *error);

/* Adds what NVIDIA's driver made of an OpenCL kernel that was just measured. */
void mw_record_driver_code(json_t *record, mw_point *point, mw_device *device);

#endif
