/* memwall check: every point against a stored baseline. */
#include "cli/inputs.h"

#include "base/alloc.h"
#include "base/parallel.h"
#include "engine/check/report.h"
#include "trace/kernel/front_end.h"

#include <stdlib.h>
#include <string.h>

static const mw_option option_baseline = {"baseline", 0, "FILE", "the stored predictions to compare with"};
static const mw_option option_update = {"update", 0, NULL, "store these points in the baseline"};
static const mw_option option_prune = {"prune", 0, NULL, "with --update: drop every other entry"};
static const mw_option option_tolerance = {"tolerance", 0, "PERCENT",
                                           "how much worse a point may get (default: 10)"};

typedef struct {
    const mw_arguments *arguments;
    const char *path;
    bool updates, prunes;
    double tolerance;
    mw_points *points;
    mw_baseline stored, fresh;
    mw_check check;
} job;

static bool read_tolerance(const char *typed, double *tolerance, mw_error *error)
{
    char *number = mw_format(error, "%.*s", (int)strlen(typed) - mw_ends_with(typed, "%"), typed);
    double percent = 0;
    const bool ok =
        number && ((mw_parse_number(number, &percent, error) && percent >= 0) ||
                   mw_fail_usage(error, "--tolerance takes a percentage, such as 2.5, not '%s'", typed));
    *tolerance = percent / 100;
    free(number);
    return ok;
}

static bool read_options(job *work, mw_error *error)
{
    const char *tolerance = mw_argument(work->arguments, &option_tolerance);
    work->path = mw_argument(work->arguments, &option_baseline);
    work->updates = mw_argument(work->arguments, &option_update);
    work->prunes = mw_argument(work->arguments, &option_prune);
    work->tolerance = MW_DEFAULT_TOLERANCE;
    if (!work->path || !*work->path)
        return mw_fail_usage(error, "name the baseline's file with --baseline; add --update to make it");
    if (work->prunes && !work->updates)
        return mw_fail_usage(error, "--prune goes with --update");
    return !tolerance || read_tolerance(tolerance, &work->tolerance, error);
}

/* A kernel's file names its points, so only --entry tells the kernels of one file apart. */
static const char *entry_of(const job *work, size_t index)
{
    size_t input = 0;
    while (mw_points_last(work->points, input, mw_points_profile_count(work->points) - 1) < index)
        input++;
    return mw_is_kernel_file(work->arguments->inputs[input]) ? mw_argument(work->arguments, &mw_option_entry)
                                                             : NULL;
}

static bool start_point(const job *work, size_t index, mw_error *error)
{
    const char *name, *entry = entry_of(work, index);
    char *label = mw_points_label(work->points, index, &name, error);
    char *params =
        label ? mw_format(error, "%s%s %s", entry ? "entry=" : "", entry ? entry : "", label) : NULL;
    const bool ok = params && mw_snapshot_start(&work->fresh.points[index], name, params,
                                                mw_points_profile_name(work->points, index), error);
    free(params);
    free(label);
    return ok;
}

/* A point that fails keeps its cause, and does not stop the others. */
static bool take_point(void *context, size_t index, mw_error *error)
{
    const job *work = context;
    if (!start_point(work, index, error))
        return false;
    mw_snapshot *snapshot = &work->fresh.points[index];
    const mw_captured *captured = mw_points_captured(work->points, index);
    snapshot->has_no_case = captured && *captured->reason;
    const unsigned flags = MW_ANALYSE_ACCESSES | mw_cli_exactness(work->arguments);
    mw_error cause = {0};
    mw_point *point = mw_cli_analyse(work->points, index, flags, &cause);
    const bool has_run = point && mw_snapshot_take(snapshot, point, flags, &cause);
    mw_point_free(point);
    return has_run || mw_snapshot_fail(snapshot, &cause, error);
}

static bool take_points(job *work, mw_error *error)
{
    const size_t count = mw_points_count(work->points);
    work->fresh.points = mw_alloc(count, sizeof *work->fresh.points, error);
    work->fresh.count = work->fresh.points ? count : 0;
    return work->fresh.points && mw_parallel_for(count, work->arguments->jobs, take_point, work, error) &&
           mw_baseline_settle(&work->fresh, error);
}

static bool print_points(const job *work, mw_error *error)
{
    const mw_arguments *arguments = work->arguments;
    if (!mw_check_tabulate(&work->check, arguments->format, arguments->table, error) ||
        !mw_print_table(arguments, error))
        return false;
    if (arguments->format == MW_FORMAT_TABLE) {
        mw_check_explain(&work->check, stdout);
        putchar('\n');
    }
    fflush(stdout); /* before the verdict, in a log that has both streams */
    return true;
}

static bool conclude_update(const job *work, mw_error *error)
{
    const size_t *verdicts = work->check.verdicts;
    fprintf(stderr, "memwall: updated %s: %s\n", work->path, mw_check_tally(&work->check).text);
    if (verdicts[MW_MISSING])
        fputs(work->prunes ? "memwall: the missing points were dropped\n"
                           : "memwall: the missing points keep their entries; --prune drops them\n",
              stderr);
    if (verdicts[MW_BROKEN] && !work->prunes)
        return mw_fail(error,
                       "the broken points keep their last entries; mend them, or accept that they fail "
                       "with --prune");
    return !(verdicts[MW_FAILED] + verdicts[MW_BROKEN]) ||
           mw_fail(error, "some points failed and are stored as failing, which later checks will accept");
}

/* The exit status is 0, so the words must do the work. */
static void warn_of_staleness(const job *work)
{
    static const char rule[] =
        "********************************************************************************";
    const size_t stale = work->check.verdicts[MW_STALE];
    fprintf(stderr,
            "%s\nWARNING: NOT CHECKED: %zu of %zu points. Their baseline is from another version of\n"
            "the model, or another profile, other tools or another choice of --exact.\n"
            "Run this command with --update on the base commit, then check this one again.\n%s\n",
            rule, stale, work->fresh.count, rule);
    if (getenv("GITHUB_ACTIONS")) /* nobody opens the log of a job that passed */
        fprintf(stderr,
                "::warning title=memwall check::%zu of %zu points were not checked, since their baseline is "
                "stale. Run with --update on the base commit.\n",
                stale, work->fresh.count);
}

static bool conclude_check(const job *work, mw_error *error)
{
    const size_t *verdicts = work->check.verdicts;
    const mw_sentence tally = mw_check_tally(&work->check);
    const size_t compared =
        verdicts[MW_SAME] + verdicts[MW_IMPROVED] + verdicts[MW_RESIZED] + verdicts[MW_FIXED];
    if (verdicts[MW_STALE])
        warn_of_staleness(work);
    if (verdicts[MW_REGRESSED] + verdicts[MW_BROKEN] + verdicts[MW_FAILED])
        return mw_fail(error, "check failed: %s%s", tally.text,
                       verdicts[MW_REGRESSED] ? "; if the change is meant, accept it with --update" : "");
    if (!compared && !verdicts[MW_STALE])
        return mw_fail(error,
                       "nothing was compared: %s; %s has a prediction for none of these points, and "
                       "--update adds them",
                       tally.text, work->path);
    const bool has_news =
        verdicts[MW_IMPROVED] + verdicts[MW_RESIZED] + verdicts[MW_FIXED] + verdicts[MW_NEW];
    fprintf(stderr, "memwall: %s: %s%s\n",
            !compared            ? "nothing was compared"
            : verdicts[MW_STALE] ? "check incomplete"
                                 : "check passed",
            tally.text, has_news && !verdicts[MW_STALE] ? "; --update would store the changes" : "");
    return true;
}

static bool run(const mw_arguments *arguments, mw_error *error)
{
    job work = {.arguments = arguments};
    const bool ok =
        read_options(&work, error) && (work.points = mw_cli_points(arguments, true, error)) &&
        mw_baseline_read(work.path, work.updates, &work.stored, error) && take_points(&work, error) &&
        mw_check_make(&work.stored, &work.fresh, work.tolerance, &work.check, error) &&
        (!work.updates || mw_baseline_update(work.path, &work.fresh, work.prunes, error)) &&
        print_points(&work, error) && (work.updates ? conclude_update : conclude_check)(&work, error);
    mw_check_release(&work.check);
    mw_baseline_release(&work.fresh);
    mw_baseline_release(&work.stored);
    mw_points_close(work.points);
    return ok;
}

MW_COMMAND(check, "INPUT...", 1, SIZE_MAX, "compare predictions with a baseline, and fail on a regression",
           &mw_option_profile, &option_baseline, &option_update, &option_prune, &option_tolerance,
           MW_INPUT_OPTIONS, &mw_option_exact, &mw_option_format, &mw_option_jobs);
