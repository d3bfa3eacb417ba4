#include "model/sampling/useful_bytes.h"

#include "model/sampling/survey.h"

/* With no profile, groups that steer each other take turns this many at a time. */
enum { WAVE_GROUPS = 1024 };

bool mw_count_useful_bytes(mw_workload *workload, double *bytes, mw_error *error)
{
    const mw_hardware timeless = {0};
    mw_strata strata = {.hardware = &timeless};
    mw_doubt doubt = {0};
    const bool ok = mw_survey_launch(
        workload, &(mw_predict_options){0},
        workload->group_count < WAVE_GROUPS ? workload->group_count : WAVE_GROUPS, &strata, &doubt, error);
    *bytes = 0;
    for (size_t k = 0; k < strata.count; k++)
        for (size_t site = 0; site < workload->site_count; site++)
            if (mw_counts_as_useful(&workload->sites[site]))
                *bytes += strata.strata[k].work.sites[site].lanes * mw_lane_bytes(&workload->sites[site]);
    mw_strata_release(&strata);
    return ok;
}
