/* What `run` and `submit` share: turning --profile, --device and --observed into a batch. */
#ifndef MEMWALL_CLI_TARGETS_H
#define MEMWALL_CLI_TARGETS_H

#include "cli/inputs.h"
#include "engine/batch/batch.h"

extern const mw_option mw_option_observed, mw_option_predict_only, mw_option_advice;

#define MW_BATCH_OPTIONS                                                                                    \
    &mw_option_output, &mw_option_profile, &mw_option_device, &mw_option_observed, &mw_option_predict_only, \
        MW_INPUT_OPTIONS, &mw_option_exact, &mw_option_jobs, &mw_option_timeout, &mw_option_advice

/* Checks the options, and fills in all of the batch but its targets, shard and progress. Touches no device.
 */
bool mw_cli_batch_options(const mw_arguments *arguments, mw_batch *batch, mw_error *error);

typedef struct {
    mw_target *targets;
    size_t count;
    mw_recorded *recorded;
    mw_names names; /* of the devices */
} mw_cli_targets;

/* Says on stderr what it chose for the user. Close them even after a failure. */
bool mw_cli_targets_open(const mw_arguments *arguments, mw_cli_targets *targets, mw_error *error);
void mw_cli_targets_close(mw_cli_targets *targets);

#endif
