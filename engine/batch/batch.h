/* A batch of points: predicted, measured or matched with recorded times, and saved in a folder as it goes.
 * See docs/experiments.md. The work is done in forked workers, so the caller must never have used OpenCL or
 * CUDA. */
#ifndef MEMWALL_ENGINE_BATCH_BATCH_H
#define MEMWALL_ENGINE_BATCH_BATCH_H

#include "engine/points.h"
#include "results/manifest.h"
#include "results/recorded.h"

typedef enum { MW_OBSERVE_NOTHING, MW_OBSERVE_MEASURED, MW_OBSERVE_RECORDED } mw_observation;

/* A set of points, and where their observed times come from. */
typedef struct {
    mw_points *points;
    mw_observation observation;
    const char *device_choice; /* for mw_device_open */
    unsigned languages;        /* likewise */
    mw_device_info device;     /* when measuring */
    const char *device_name;   /* in the results: distinct among the targets, and "" if unknown */
} mw_target;

/* Told once as a stage begins, with no case, and then as each of its points ends. */
typedef struct {
    const char *device_name; /* NULL unless measuring */
    bool is_advising;
    size_t done, total; /* of the points to do now */
    size_t saved;       /* those that an earlier run did */
    const char *case_name, *params, *profile;
    double seconds;
    bool noisy;
    const char *failure; /* "" if none */
} mw_batch_progress;

typedef struct {
    const char *directory;
    const mw_target *targets;
    size_t target_count;
    const mw_recorded *recorded; /* NULL unless a target needs it */
    unsigned shard, shard_count; /* from 1 */
    bool exact;
    unsigned advised_kernels; /* the costliest, on each profile */
    unsigned processes;       /* for predicting; 0: one for each core */
    double measure_timeout_seconds, predict_timeout_seconds;
    char *const *command; /* for the manifest; ends with NULL */

    void (*progress)(void *context, const mw_batch_progress *progress);
    void *context;
} mw_batch;

typedef struct {
    size_t rows, failed, unrecorded, noisy, above_peak;
    mw_error first_failure; /* if any failed */
} mw_batch_outcome;

/* A point that fails is counted in the outcome, and is no failure of the batch. */
bool mw_batch_run(const mw_batch *batch, mw_batch_outcome *outcome, mw_error *error);

/* Gets the names, driver and kind of the target's device from a worker, so that this process stays free of
 * OpenCL and CUDA. */
bool mw_batch_probe(mw_target *target, mw_error *error);

json_t *mw_device_json(const mw_device_info *info);

#endif
