/* Runs parts of a launch on the whole device, and keeps what they show of each stratum. */
#ifndef MEMWALL_MODEL_SAMPLING_WINDOWS_H
#define MEMWALL_MODEL_SAMPLING_WINDOWS_H

#include "model/sampling/sample.h"

/* Whether the whole launch costs no more than a window. */
bool mw_is_small(const mw_sample *sample);

/* Unless it follows others, after the end of its own previous launch, which is what the L2 remembers. Data
 * that easily fits may just be taken to be there. */
bool mw_run_whole(mw_sample *sample, mw_traffic *traffic, mw_error *error);

/* Consecutive groups around the stratum's median. It fills in the traffic's doubt and its channels' shares if
 * it is the first. */
bool mw_run_window(mw_sample *sample, size_t stratum, mw_traffic *traffic, mw_error *error);

/* A few members of each stratum that is not settled, wherever they are. */
bool mw_run_stragglers(mw_sample *sample, mw_error *error);

#endif
