/* memwall merge: one results folder from the shards of a run. */
#include "results/merge.h"

#include "cli/publish.h"

#include <stdint.h>

static const mw_option option_partial = {"partial", 0, NULL,
                                         "merge although shards are missing or unfinished"};

static bool run(const mw_arguments *arguments, mw_error *error)
{
    const mw_merge_request request = {.shards = arguments->inputs,
                                      .shard_count = arguments->input_count,
                                      .directory = mw_argument(arguments, &mw_option_output),
                                      .allow_gaps = mw_argument(arguments, &option_partial)};
    if (!request.directory || !*request.directory)
        return mw_fail_usage(error, "name a folder for the results with -o DIR");
    mw_chart_options charts;
    mw_error gaps;
    if (!mw_cli_chart_options(arguments, NULL, &charts, error) || !mw_merge(&request, &gaps, error))
        return false;
    if (*gaps.message)
        fprintf(stderr, "The results are incomplete: %s.\n", gaps.message);
    return mw_cli_present_folder(arguments, &charts, request.directory, error);
}

MW_COMMAND(merge, "DIR... -o DIR", 1, SIZE_MAX, "join the shards of a run, then plot and report",
           &mw_option_output, &option_partial, MW_CHART_OPTIONS, &mw_option_format);
