#include "cli/command.h"

#include "base/alloc.h"
#include "engine/calibration/calibration.h"

#include <stdlib.h>
#include <unistd.h>

static const mw_option measure_only = {"measure-only", 0, NULL,
                                       "write the times to the output, as CSV, and do not fit"};
static const mw_option from_times = {"from", 0, "CSV",
                                     "fit to times that --measure-only wrote; needs no device"};
static const mw_option facts_option = {"profile", 'p', "P",
                                       "start from this profile, and keep its published values"};

static void show_advance(const char *activity, size_t done, size_t count)
{
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\r%s %zu/%zu%s", activity, done, count, done == count ? "\n" : "");
    else if (done * 10 / count != (done - 1) * 10 / count)
        fprintf(stderr, "%s %zu/%zu\n", activity, done, count);
}

static void show_note(const char *text)
{
    fprintf(stderr, "%s%s\n", isatty(STDERR_FILENO) ? "\r\033[K" : "", text);
}

static const mw_calibration_progress progress = {show_advance, show_note};

/* The times are saved before the fit starts, so that nothing is lost if it cannot run. */
static mw_table *measure(const mw_arguments *arguments, const char *path, mw_error *error)
{
    FILE *writable = fopen(path, "a"); /* find out now, and not after minutes of measuring */
    if (!writable || fclose(writable) != 0)
        return mw_fail_null(error, "cannot write %s", path);
    mw_device *device = mw_device_open(mw_argument(arguments, &mw_option_device), MW_RUNS_OPENCL, error);
    if (!device)
        return NULL;
    const mw_device_info *info = mw_device_describe(device);
    fprintf(stderr, "Calibrating %s.\n", info->name);
    if (!info->is_gpu)
        fputs("This is no GPU: a CPU is outside what the model is validated for.\n", stderr);
    mw_table *times = mw_calibration_measure(device, &progress, error);
    mw_device_close(device);
    if (times && !mw_table_save(times, MW_FORMAT_CSV, path, error)) {
        mw_table_free(times);
        return NULL;
    }
    if (times)
        fprintf(stderr, "The times are in %s.\n", path);
    return times;
}

static bool fit(const mw_table *times, const mw_profile *facts, unsigned threads, const char *output,
                mw_error *error)
{
    mw_profile *profile = mw_calibration_fit(times, facts, threads, &progress, error);
    const bool ok = profile && mw_profile_save(profile, output, error);
    if (ok && *mw_profile_caution(profile))
        fprintf(stderr, "Caution: %s.\n", mw_profile_caution(profile));
    if (ok)
        fprintf(stderr, "Wrote %s. Use it with --profile.\n", output);

    mw_profile_free(profile);
    return ok;
}

static bool calibrate(const mw_arguments *arguments, const mw_profile *facts, const char *output,
                      mw_error *error)
{
    const char *from = mw_argument(arguments, &from_times);
    const bool only_measures = mw_argument(arguments, &measure_only) != NULL;
    char *times_path = mw_format(error, only_measures ? "%s" : "%s.times.csv", output);
    if (!times_path)
        return false;
    mw_table *times = from ? mw_calibration_read(from, error) : measure(arguments, times_path, error);
    const bool ok = times && (only_measures || fit(times, facts, arguments->jobs, output, error));
    if (times && !ok && !from)
        mw_error_set(error, false, "%s\nTo fit later, or elsewhere: memwall calibrate --from %s -o %s",
                     error->message, times_path, output);
    mw_table_free(times);
    free(times_path);
    return ok;
}

static bool run(const mw_arguments *arguments, mw_error *error)
{
    const char *output = mw_argument(arguments, &mw_option_output),
               *facts_name = mw_argument(arguments, &facts_option);

    if (!output)
        return mw_fail_usage(error, "calibrate needs -o FILE");
    if (mw_argument(arguments, &measure_only) && mw_argument(arguments, &from_times))
        return mw_fail_usage(error,
                             "--measure-only and --from are the two halves of the work; give one or neither");

    mw_profile *facts = facts_name ? mw_profile_open(facts_name, error) : NULL;
    const bool ok = (facts || !facts_name) && calibrate(arguments, facts, output, error);
    mw_profile_free(facts);
    return ok;
}

MW_COMMAND(calibrate, "", 0, 0, "measure a device with microbenchmarks, and fit its profile",
           &mw_option_output, &mw_option_device, &measure_only, &from_times, &facts_option, &mw_option_jobs);
