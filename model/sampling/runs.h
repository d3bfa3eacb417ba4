/* The steps of which every kind of window is made: run some groups, and keep or set aside what they counted.
 */
#ifndef MEMWALL_MODEL_SAMPLING_RUNS_H
#define MEMWALL_MODEL_SAMPLING_RUNS_H

#include "model/sampling/sample.h"

/* No run goes on for longer, whatever the budget. */
#define MW_MOST_EFFORT 14e6

/* The L2 is warm once this many times its capacity has passed through it. */
#define MW_WARM_TURNOVER 1.5

/* With empty L1s, and nothing stored yet. See sample_loops in mw_workload_ops for the allowance. */
bool mw_start_run(mw_sample *sample, mw_dispatch groups, double allowance, mw_error *error);

/* Efforts count from the start of the run. Progress is reported as a share of `expected`. */
bool mw_run_until(mw_sample *sample, double effort, double expected, mw_error *error);

bool mw_warm_up(mw_sample *sample, double least_effort, double most_effort, mw_error *error);

/* What was counted since the last of these goes to the sample's `batch` and `warming`, or to its strata. */
void mw_end_warming(mw_sample *sample);
void mw_keep_counts(mw_sample *sample);

/* All that was kept becomes warming. */
void mw_forget_counts(mw_sample *sample);

void mw_read_channels(const mw_sample *sample, mw_traffic *traffic);

/* `error` is the standard error of that stratum's time, as a share of it. */
void mw_add_doubt(const mw_sample *sample, size_t stratum, double error, mw_traffic *traffic);

/* flow.c: warms the caches with consecutive groups, and counts a window of them around the stratum's median.
 */
bool mw_run_flow(mw_sample *sample, size_t stratum, double wave_effort, mw_traffic *traffic, mw_error *error);

/* Whether, as last extrapolated, the stratum waits for a few slices or channels. How long depends on all that
 * is under way together, so only whole waves of the whole device can tell. */
bool mw_is_crowded(const mw_sample *sample, size_t stratum, const mw_traffic *traffic);

/* miniature.c: the SMs that make about this share of those in use. */
double mw_sms_for(const mw_sample *sample, double share);

/* `small` runs on that hardware, and counts for `sample`. Close it even after a failure. */
bool mw_open_miniature(mw_sample *sample, const mw_hardware *hardware, const mw_traffic *traffic,
                       mw_sample *small, mw_error *error);
void mw_close_miniature(mw_sample *sample, mw_sample *small);

bool mw_run_narrow_flow(mw_sample *sample, size_t stratum, double wave_effort, mw_traffic *traffic,
                        mw_error *error);
bool mw_run_long_wave(mw_sample *sample, size_t stratum, double wave_effort, mw_traffic *traffic,
                      mw_error *error);

#endif
