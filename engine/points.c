#include "engine/points.h"

#include "base/alloc.h"
#include "base/text.h"
#include "cuda/kernel.h"
#include "engine/history.h"
#include "engine/inputs/replay.h"
#include "engine/inputs/sources.h"
#include "engine/settings.h"
#include "model/sampling/useful_bytes.h"
#include "trace/kernel/front_end.h"
#include "trace/kernel/sequence.h"
#include "trace/walk.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_POINTS = 1000000 };

/* The source varies slowest, then its launch, then the profile, then the profile's swept values. */
struct mw_points {
    mw_sources sources;
    size_t *input_ends; /* for each input, the number of sources up to and including its own */
    mw_profile **profiles;
    size_t profile_count;
    mw_settings changes; /* to each profile */
    mw_tracer *tracer;
    size_t count;
};

typedef struct {
    const mw_input_source *source;
    size_t launch, profile, change;
} place;

static bool add_kernel_file(mw_points *points, const char *path, const mw_case_flags *given, mw_error *error)
{
    if (!given || (!given->global && !given->grid))
        return mw_fail_usage(error,
                             "%s is a kernel, and needs a launch: give %s and an --arg for each "
                             "argument, or have 'memwall init %s' write a case file",
                             path, mw_is_cuda_file(path) ? "--grid, --block" : "--global, --local", path);
    mw_case_flags flags = *given;
    flags.kernel_path = path;
    return mw_sources_add_case(&points->sources, mw_case_from_flags(&flags, error), "", error);
}

static bool add_inputs(mw_points *points, const mw_points_request *request, mw_error *error)
{
    bool ok = true, has_kernel_file = false;
    for (size_t k = 0; k < request->input_count; k++)
        has_kernel_file |= mw_is_kernel_file(request->inputs[k]);
    if (request->flags && !has_kernel_file)
        return mw_fail_usage(error, "--global, --local, --grid, --block, --shared, --arg, --entry and "
                                    "--options are for a .cl, .cu or .ptx input; "
                                    "to change a case's parameter, use --set");
    for (size_t k = 0; ok && k < request->input_count; k++) {
        const char *input = request->inputs[k];
        ok = mw_is_kernel_file(input) ? add_kernel_file(points, input, request->flags, error)
                                      : mw_sources_add(&points->sources, input, error);
        points->input_ends[k] = points->sources.count;
    }
    return ok;
}

static mw_profile *changed_profile(const mw_profile *base, const mw_settings *changes, size_t change,
                                   mw_error *error)
{
    mw_profile *profile = mw_profile_copy(base, error);
    for (size_t k = 0; profile && k < changes->key_count; k++) {
        const mw_param value = mw_settings_value(changes, change, k);
        if (!mw_profile_set(profile, value.name, value.text, error)) {
            mw_profile_free(profile);
            return NULL;
        }
    }
    return profile;
}

/* Tries each value, so that a misspelt key or a bad value is found before any work is done. */
static bool set_profile_key(mw_points *points, const char *key, const char *values, mw_error *error)
{
    if (!points->profile_count)
        return mw_fail(error, "%s would be a profile's value, and there is no profile here", key);
    mw_settings alone = {0};
    bool ok = mw_settings_set(&alone, key, values, error);
    for (size_t k = 0; ok && k < mw_settings_points(&alone); k++) {
        mw_profile *trial = changed_profile(points->profiles[0], &alone, k, error);
        ok = trial;
        mw_profile_free(trial);
    }
    mw_settings_free(&alone);
    return ok && mw_settings_set(&points->changes, key, values, error);
}

static bool apply_setting(mw_points *points, const char *setting, mw_error *error)
{
    const char *equals = strchr(setting, '=');
    if (!equals || equals == setting)
        return mw_fail_usage(error, "--set takes NAME=VALUES, not '%s'", setting);
    char *copy = mw_format(error, "%.*s", (int)(equals - setting), setting);
    if (!copy)
        return false;
    const char *name = mw_trim(copy);
    const bool ok = strchr(name, '.') ? set_profile_key(points, name, equals + 1, error)
                                      : mw_sources_set(&points->sources, name, equals + 1, error);
    free(copy);
    if (ok)
        return true;
    const mw_error cause = *error;
    if (strstr(cause.message, "--set"))
        return mw_fail_usage(error, "%s", cause.message);
    return mw_fail_usage(error, "--set %s: %s", setting, cause.message);
}

static size_t launch_count(const mw_input_source *source)
{
    if (source->is_left_out)
        return 0;
    return source->c ? mw_case_point_count(source->c) : 1;
}

static size_t variant_count(const mw_points *points)
{
    return (points->profile_count ? points->profile_count : 1) * mw_settings_points(&points->changes);
}

static bool count_points(mw_points *points, const mw_points_request *request, mw_error *error)
{
    double count = 0;
    for (size_t input = 0, k = 0; input < request->input_count; input++) {
        const double before = count;
        for (; k < points->input_ends[input]; k++)
            count += (double)launch_count(&points->sources.items[k]) * (double)variant_count(points);
        if (count == before)
            return mw_fail_usage(error, "--set picks nothing from %s", request->inputs[input]);
    }
    if (count > MAX_POINTS)
        return mw_fail(error, "the sweeps make %.0f points; the limit is %d", count, MAX_POINTS);
    points->count = (size_t)count;
    return true;
}

mw_points *mw_points_open(const mw_points_request *request, mw_error *error)
{
    mw_points *points = mw_alloc(1, sizeof *points, error);
    if (!points)
        return NULL;
    points->tracer = mw_tracer_new(error);

    points->profiles = mw_alloc(request->profile_count, sizeof(mw_profile *), error);
    points->input_ends = mw_alloc(request->input_count, sizeof *points->input_ends, error);
    bool ok = points->tracer && points->profiles && points->input_ends;
    for (size_t k = 0; ok && k < request->profile_count; k++) {
        points->profiles[points->profile_count++] = mw_profile_open(request->profiles[k], error);
        ok = points->profiles[k];
    }
    ok = ok && add_inputs(points, request, error);
    for (size_t k = 0; ok && k < request->setting_count; k++)
        ok = apply_setting(points, request->settings[k], error);
    if (ok && count_points(points, request, error))
        return points;
    mw_points_close(points);
    return NULL;
}

void mw_points_close(mw_points *points)
{
    if (!points)
        return;
    mw_sources_free(&points->sources);
    for (size_t k = 0; k < points->profile_count; k++)
        mw_profile_free(points->profiles[k]);
    free(points->profiles);
    free(points->input_ends);
    mw_settings_free(&points->changes);
    mw_tracer_free(points->tracer);
    free(points);
}

size_t mw_points_count(const mw_points *points)
{
    return points->count;
}

size_t mw_points_last(const mw_points *points, size_t input, size_t profile)
{
    size_t launches = 0;
    for (size_t k = 0; k < points->input_ends[input]; k++)
        launches += launch_count(&points->sources.items[k]);
    return (launches - 1) * variant_count(points) + (profile + 1) * mw_settings_points(&points->changes) - 1;
}

static bool find_place(const mw_points *points, size_t index, place *at, mw_error *error)
{
    if (index >= points->count)
        return mw_fail(error, "there is no point %zu", index);
    const size_t variant = index % variant_count(points), changes = mw_settings_points(&points->changes);
    *at = (place){points->sources.items, index / variant_count(points), variant / changes, variant % changes};
    for (; at->launch >= launch_count(at->source); at->source++)
        at->launch -= launch_count(at->source);
    return true;
}

/* Adds "name=text" to a label, or `text` alone if there is no name. It frees the shorter one. */
static char *extend(char *label, const char *name, const char *text, mw_error *error)
{
    if (!label || !*text)
        return label;
    char *longer = mw_format(error, "%s%s%s%s%s", label, *label ? " " : "", name, *name ? "=" : "", text);
    free(label);
    return longer;
}

static char *label_of(const mw_points *points, const place *at, const char *launch_label, mw_error *error)
{
    char *label = mw_format(error, "%s", "");
    for (size_t k = 0; k < at->source->tag_count; k++)
        label = extend(label, at->source->tags[k].name, at->source->tags[k].text, error);
    label = extend(label, "", launch_label, error);
    for (size_t k = 0; k < points->changes.key_count; k++) {
        const mw_param value = mw_settings_value(&points->changes, at->change, k);
        label = value.swept ? extend(label, value.name, value.text, error) : label;
    }
    return label;
}

char *mw_points_label(const mw_points *points, size_t index, const char **case_name, mw_error *error)
{
    place at;
    if (!find_place(points, index, &at, error))
        return NULL;
    *case_name = at.source->name;
    char *own = at.source->c ? mw_case_label(at.source->c, at.launch, error) : mw_format(error, "%s", "");
    char *label = own ? label_of(points, &at, own, error) : NULL;
    free(own);
    return label;
}

const mw_captured *mw_points_captured(const mw_points *points, size_t index)
{
    place at;
    mw_error ignored;
    return find_place(points, index, &at, &ignored) && at.source->captured.name ? &at.source->captured : NULL;
}

bool mw_points_is_sequence(const mw_points *points, size_t index)
{
    place at;
    mw_error ignored;
    return find_place(points, index, &at, &ignored) && at.source->c && mw_case_is_sequence(at.source->c);
}

const char *mw_points_profile_name(const mw_points *points, size_t index)
{
    place at;
    mw_error ignored;
    return points->profile_count && find_place(points, index, &at, &ignored)
               ? mw_profile_name(points->profiles[at.profile])
               : "";
}

/* The texts in `swept` are borrowed from the launch and from the owner. */
static bool label_point(mw_point *point, const place *at, mw_error *error)
{
    const mw_launch *launch = point->launch;
    const size_t params = launch ? launch->param_count : 0, keys = point->owner->changes.key_count;
    point->label = label_of(point->owner, at, launch ? launch->label : "", error);
    point->swept = mw_alloc(at->source->tag_count + params + keys, sizeof *point->swept, error);
    if (!point->label || !point->swept)
        return false;
    for (size_t k = 0; k < at->source->tag_count; k++)
        point->swept[point->swept_count++] = at->source->tags[k];
    for (size_t k = 0; k < params + keys; k++) {
        const mw_param param = k < params ? launch->params[k]
                                          : mw_settings_value(&point->owner->changes, at->change, k - params);
        if (param.swept)
            point->swept[point->swept_count++] = param;
    }
    return true;
}

static bool fill_point(mw_point *point, const place *at, mw_error *error)
{
    const mw_points *points = point->owner;
    const mw_input_source *source = at->source;
    point->case_name = source->name;
    point->captured = source->captured.name ? &source->captured : NULL;
    if (source->obstacle)
        return mw_fail(error, "%s", source->obstacle);
    if (source->c) {
        point->launch = mw_case_launch(source->c, at->launch, error);
        if (!point->launch)
            return false;
        point->useful_bytes = point->launch->useful_bytes;
    } else {
        point->trace = source->trace;
        point->trace_path = source->path;
        point->trace_kernel = source->kernel;
        point->useful_bytes = mw_trace_describe(source->trace, source->kernel)->useful_bytes;
    }
    if (points->profile_count)
        point->profile = changed_profile(points->profiles[at->profile], &points->changes, at->change, error);
    return (point->profile || !points->profile_count) && label_point(point, at, error);
}

mw_point *mw_points_get(const mw_points *points, size_t index, mw_error *error)
{
    place at;
    mw_point *point = find_place(points, index, &at, error) ? mw_alloc(1, sizeof *point, error) : NULL;
    if (!point)
        return NULL;
    point->owner = points;
    if (fill_point(point, &at, error))
        return point;
    mw_point_free(point);
    return NULL;
}

void mw_point_free(mw_point *point)
{
    if (!point)
        return;
    mw_analysis_release(&point->analysis);
    free(point->label);
    free(point->swept);
    mw_launch_free(point->launch);
    mw_profile_free(point->profile);
    free(point);
}

static mw_codegen codegen_of(const mw_point *point)
{
    return point->profile ? mw_profile_codegen(point->profile) : (mw_codegen)MW_USUAL_CODEGEN;
}

bool mw_point_reach(mw_point *point, mw_footprints *earlier, mw_error *error)
{
    const mw_codegen codegen = codegen_of(point);
    return point->trace
               ? mw_trace_history(point->trace, point->trace_kernel, earlier, error)
               : mw_tracer_reach_launch(point->owner->tracer, point->launch, &codegen, earlier, error);
}

mw_workload *mw_point_workload(const mw_point *point, mw_error *error)
{
    const mw_codegen codegen = codegen_of(point);
    return point->trace ? mw_trace_workload(point->trace, point->trace_kernel, error)
                        : mw_tracer_open(point->owner->tracer, point->launch, &codegen, error);
}

static mw_workload *open_point(const void *point, mw_error *error)
{
    return mw_point_workload(point, error);
}

static mw_workload *open_variant(const void *source, const mw_launch *launch, mw_error *error)
{
    const mw_point *point = source;
    const mw_codegen codegen = codegen_of(point);
    return mw_tracer_open(point->owner->tracer, launch, &codegen, error);
}

bool mw_point_analyse(mw_point *point, const char *driver_ptx, unsigned flags, mw_error *error)
{
    if (!point->profile)
        return mw_fail_usage(error, "a prediction needs --profile");
    if (driver_ptx) {
        free(point->launch->driver_ptx);
        point->launch->driver_ptx = mw_format(error, "%s", driver_ptx);
        if (!point->launch->driver_ptx)
            return false;
    }
    mw_footprints earlier = {0};
    const mw_subject subject = {open_point,      point,    point->profile, point->useful_bytes,
                                point->listener, &earlier, point->launch,  open_variant};
    const bool ok =
        mw_point_reach(point, &earlier, error) && mw_analyse(&subject, flags, &point->analysis, error);
    free(earlier.items);
    char *warning = point->analysis.prediction.warning;
    if (point->captured && *point->captured->note)
        snprintf(warning + strlen(warning), sizeof point->analysis.prediction.warning - strlen(warning),
                 "%s%s", *warning ? "; " : "", point->captured->note);
    return ok;
}

mw_point *mw_points_analyse(const mw_points *points, size_t index, unsigned flags, mw_error *error)
{
    mw_point *point = mw_points_get(points, index, error);
    if (point && mw_point_analyse(point, NULL, flags, error))
        return point;
    mw_point_free(point);
    return NULL;
}

/* A kernel that the tracer cannot take, or a build with no tracer, is still measured: the device's own
 * compiler has the last word. But a fault found while tracing, such as an access out of bounds, stops here
 * and not on the device. */
static bool trace_before_measuring(mw_point *point, double *useful_bytes, mw_error *error)
{
    mw_error untraceable;
    *useful_bytes = (double)point->useful_bytes;
    if (!mw_tracer_mark_restores(point->owner->tracer, point->launch, &untraceable) || *useful_bytes > 0)
        return true;
    mw_footprints earlier = {0};
    mw_workload *workload =
        mw_point_reach(point, &earlier, &untraceable) ? mw_point_workload(point, &untraceable) : NULL;
    free(earlier.items);
    const bool ok =
        !workload || (mw_try_groups(workload, error) && mw_count_useful_bytes(workload, useful_bytes, error));
    mw_workload_close(workload);
    return ok;
}

static bool measure_case_point(const mw_case *c, size_t index, mw_device *device, mw_measurement *measurement,
                               mw_error *error)
{
    mw_launch *launch = mw_case_launch(c, index, error);
    const bool ok = launch && mw_measure(device, launch, measurement, error);
    mw_launch_free(launch);
    return ok;
}

static bool replay(mw_point *point, mw_device *device, mw_measurement *measurement, double *useful_bytes,
                   mw_error *error)
{
    mw_workload *workload = mw_point_workload(point, error);
    mw_case *c = workload ? mw_replay_case(workload, point->trace_path, useful_bytes, error) : NULL;
    mw_measurement walk;
    const bool ok = c && measure_case_point(c, 0, device, measurement, error) &&
                    measure_case_point(c, 1, device, &walk, error);
    mw_case_free(c);
    mw_workload_close(workload);
    if (!ok)
        return false;
    if (point->useful_bytes)
        *useful_bytes = (double)point->useful_bytes;
    point->replay_seconds = walk.seconds;
    const mw_measurement before = *measurement;
    snprintf(measurement->warning, sizeof measurement->warning,
             "a replay%s, whose own cost with no accesses made is %s (%.0f%% of that)%s%.100s",
             mw_trace_kernel_follows(point->trace, point->trace_kernel) ? " without the kernels before it"
                                                                        : "",
             mw_seconds_text(walk.seconds).text, 100 * walk.seconds / before.seconds,
             *before.warning ? "; " : "", before.warning);
    return true;
}

bool mw_point_measure(mw_point *point, mw_device *device, mw_measurement *measurement, double *useful_bytes,
                      mw_error *error)
{
    if (point->trace)
        return replay(point, device, measurement, useful_bytes, error);
    return trace_before_measuring(point, useful_bytes, error) &&
           mw_measure(device, point->launch, measurement, error);
}

bool mw_point_launch_for_profiler(mw_point *point, mw_device *device, mw_error *error)
{
    double useful_bytes;
    if (point->trace)
        return mw_fail_at(error, point->trace_path, 0,
                          "only a case can be launched for a profiler, not a trace");
    return trace_before_measuring(point, &useful_bytes, error) &&
           mw_launch_for_profiler(device, point->launch, error);
}
