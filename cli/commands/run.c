/* memwall run: predict, measure or take recorded times, compare, plot and report. */
#include "cli/progress.h"
#include "cli/publish.h"
#include "cli/targets.h"

#include <ctype.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const mw_option option_shard = {"shard", 0, "I/N",
                                       "do only the I-th of N shares of the points, from 1"};

static bool read_shard(const mw_arguments *arguments, mw_batch *batch, mw_error *error)
{
    const char *text = mw_argument(arguments, &option_shard);
    if (!text)
        return true;
    char *end;
    const unsigned long shard = strtoul(text, &end, 10);
    const unsigned long count =
        *end == '/' && isdigit((unsigned char)end[1]) ? strtoul(end + 1, &end, 10) : 0;
    if (*end || !isdigit((unsigned char)*text) || shard < 1 || shard > count || count > MW_MAX_SHARDS)
        return mw_fail_usage(error, "--shard takes I/N with I from 1 to N, such as 2/8, not '%s'", text);
    batch->shard = (unsigned)shard;
    batch->shard_count = (unsigned)count;
    return true;
}

static void print_cautions(const mw_batch_outcome *outcome)
{
    if (outcome->unrecorded)
        fprintf(stderr, "No recorded time for %zu of %zu points.\n", outcome->unrecorded, outcome->rows);
    if (outcome->noisy)
        fprintf(stderr, "Noisy timings at %zu of %zu points.\n", outcome->noisy, outcome->rows);
    if (outcome->above_peak)
        fprintf(stderr,
                "The observed time implies DRAM traffic above the profile's peak at %zu of %zu points.\n",
                outcome->above_peak, outcome->rows);
}

/* Recorded times are matched by the swept parameters alone. */
static void caution_about_settings(const mw_arguments *arguments, const mw_recorded *recorded)
{
    const char *setting;
    for (size_t k = 0; recorded && (setting = mw_argument_at(arguments, &mw_option_set, k)); k++) {
        char name[128];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(setting, " ="), setting);
        if (!strchr(name, '.') && !mw_recorded_has_param(recorded, name))
            fprintf(stderr,
                    "No recorded time says what %s was: with --set %s they may be times of other work.\n",
                    name, setting);
    }
}

static bool run(const mw_arguments *arguments, mw_error *error)
{
    mw_batch batch;
    mw_chart_options charts;
    if (!mw_cli_batch_options(arguments, &batch, error) || !read_shard(arguments, &batch, error) ||
        !mw_cli_chart_options(arguments, NULL, &charts, error))
        return false;
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size then fails like a full disk, with a message */

    mw_cli_targets targets;
    mw_progress progress = {0};
    mw_batch_outcome outcome;
    bool ok = mw_cli_targets_open(arguments, &targets, error);
    batch.targets = targets.targets;
    batch.target_count = targets.count;
    batch.recorded = targets.recorded;
    batch.progress = mw_progress_show;
    batch.context = &progress;
    ok = ok && mw_batch_run(&batch, &outcome, error);
    mw_progress_clear(&progress);
    if (ok)
        caution_about_settings(arguments, targets.recorded);
    mw_cli_targets_close(&targets);
    if (!ok)
        return false;
    print_cautions(&outcome);
    return mw_cli_present_folder(arguments, &charts, batch.directory, error) &&
           (outcome.failed == 0 ||
            mw_fail(error, "%zu of %zu points failed, and the same command tries them again. The first: %s",
                    outcome.failed, outcome.rows, outcome.first_failure.message));
}

MW_COMMAND(run, "INPUT... -o DIR", 1, SIZE_MAX,
           "predict, measure, compare, plot and report; resumes where it stopped", MW_BATCH_OPTIONS,
           &option_shard, MW_CHART_OPTIONS, &mw_option_format);
