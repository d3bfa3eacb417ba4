/* Turns a command's inputs, --set and --profile into points, and those into a study. */
#ifndef MEMWALL_CLI_INPUTS_H
#define MEMWALL_CLI_INPUTS_H

#include "cli/command.h"
#include "engine/study/study.h"

extern const mw_option mw_option_global, mw_option_local, mw_option_grid, mw_option_block, mw_option_shared,
    mw_option_arg, mw_option_entry, mw_option_build, mw_option_where, mw_option_timeout;

/* For the option list of every command that calls mw_cli_points. */
#define MW_INPUT_OPTIONS                                                                    \
    &mw_option_set, &mw_option_where, &mw_option_global, &mw_option_local, &mw_option_grid, \
        &mw_option_block, &mw_option_shared, &mw_option_arg, &mw_option_entry, &mw_option_build

mw_points *mw_cli_points(const mw_arguments *arguments, bool needs_profile, mw_error *error);

/* mw_points_analyse, which shows on stderr how a slow point is going. */
mw_point *mw_cli_analyse(const mw_points *points, size_t index, unsigned flags, mw_error *error);

/* Sets up a study whose rows are the arguments' table. Close it even after a failure. */
bool mw_cli_study_open(const mw_arguments *arguments, bool needs_profile, mw_study *study, mw_error *error);
void mw_cli_study_close(mw_study *study);

/* Names each point that failed on stderr, with its reason, after `prefix`. */
void mw_cli_list_failures(const mw_study *study, const char *prefix);

/* Fails if any point did, after listing them. Print the other points' results first. */
bool mw_cli_study_verdict(const mw_study *study, mw_error *error);

/* Prints the rows, if there are any, and gives that verdict. */
bool mw_cli_study_finish(const mw_arguments *arguments, const mw_study *study, mw_error *error);

/* Leaves *seconds alone if --timeout was not given. */
bool mw_cli_timeout(const mw_arguments *arguments, double *seconds, mw_error *error);

static inline unsigned mw_cli_exactness(const mw_arguments *arguments)
{
    return mw_argument(arguments, &mw_option_exact) ? MW_ANALYSE_EXACT : 0;
}

#endif
