/* Finds how a launch's work is spread over all its groups, from its outline. */
#ifndef MEMWALL_MODEL_SAMPLING_SURVEY_H
#define MEMWALL_MODEL_SAMPLING_SURVEY_H

#include "model/sampling/strata.h"

/* `strata` needs its hardware and its phases. A device holds `wave_groups` at once. */
bool mw_survey_launch(mw_workload *workload, const mw_predict_options *options, uint64_t wave_groups,
                      mw_strata *strata, mw_doubt *doubt, mw_error *error);

#endif
