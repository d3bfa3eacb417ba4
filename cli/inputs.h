/* Turns a command's inputs, --set and --profile into points. */
#ifndef MEMWALL_CLI_INPUTS_H
#define MEMWALL_CLI_INPUTS_H

#include "cli/command.h"
#include "engine/points.h"

extern const mw_option mw_option_global, mw_option_local, mw_option_grid, mw_option_block, mw_option_shared,
    mw_option_arg, mw_option_entry, mw_option_build;

/* For the option list of every command that calls mw_cli_points. */
#define MW_INPUT_OPTIONS                                                                    \
    &mw_option_set, &mw_option_global, &mw_option_local, &mw_option_grid, &mw_option_block, \
        &mw_option_shared, &mw_option_arg, &mw_option_entry, &mw_option_build

mw_points *mw_cli_points(const mw_arguments *arguments, bool needs_profile, mw_error *error);

/* mw_points_analyse, which shows on stderr how a slow point is going. */
mw_point *mw_cli_analyse(const mw_points *points, size_t index, unsigned flags, mw_error *error);

/* Whether the label, "a=1 b=2", has the name of this setting, "b=2,3". */
bool mw_cli_is_in_label(const char *setting, const char *label);

/* Adds the columns of a capture to the newest row, unless `captured` is NULL. `reason` is "" or why the row
 * is otherwise empty. */
void mw_cli_tabulate_captured(const mw_captured *captured, const char *reason, bool is_brief,
                              mw_table *table);

static inline unsigned mw_cli_exactness(const mw_arguments *arguments)
{
    return mw_argument(arguments, &mw_option_exact) ? MW_ANALYSE_EXACT : 0;
}

#endif
