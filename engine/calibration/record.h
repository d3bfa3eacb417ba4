/* The stored form of a calibration's times: a row for each point, each with the device's facts. */
#ifndef MEMWALL_ENGINE_CALIBRATION_RECORD_H
#define MEMWALL_ENGINE_CALIBRATION_RECORD_H

#include "engine/calibration/calibration.h"
#include "engine/calibration/probes.h"

/* Lists the probes at the recorded scale, gives them their times, and fills in what `info` was recorded. */
bool mw_calibration_unpack(const mw_table *times, mw_device_info *info, mw_probes *probes, mw_error *error);

#endif
