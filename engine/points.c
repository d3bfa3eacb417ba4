#include "engine/points.h"

#include "base/alloc.h"
#include "base/text.h"
#include "cuda/kernel.h"
#include "engine/inputs/sources.h"
#include "engine/settings.h"
#include "trace/kernel/front_end.h"
#include "trace/kernel/tracer.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_POINTS = 1000000 };

/* The source varies slowest, then its launch, then the profile, then the profile's swept values. */
struct mw_points {
    mw_sources sources;
    struct {
        const char *name; /* the request's, so only for use while opening */
        size_t end;       /* the number of sources up to and including its own */
    } * inputs;
    size_t input_count;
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

static mw_case *case_of_kernel(const mw_points_request *request, const char *path, mw_error *error)
{
    if (!request->flags || (!request->flags->global && !request->flags->grid)) {
        (void)mw_fail_usage(error,
                            "%s is a kernel, and needs a launch: give %s and an --arg for each "
                            "argument, or have 'memwall init %s' write a case file",
                            path, mw_is_cuda_file(path) ? "--grid, --block" : "--global, --local", path);
        return NULL;
    }
    mw_case_flags flags = *request->flags;
    flags.kernel_path = path;
    flags.settings = request->settings;
    flags.setting_count = request->setting_count;
    return mw_case_from_flags(&flags, error);
}

static bool add_input(mw_points *points, const mw_points_request *request, size_t index, mw_error *error)
{
    const char *input = request->inputs[index];
    const mw_input_extras *extras = request->extras ? &request->extras[index] : NULL;
    if (extras)
        return mw_sources_add_edited(&points->sources, input, &extras->edits, extras->label, error);
    return mw_is_kernel_file(input)
               ? mw_sources_add_case(&points->sources, case_of_kernel(request, input, error), "", error)
               : mw_sources_add(&points->sources, input, error);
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
        ok = add_input(points, request, k, error);
        const mw_input_extras *extras = request->extras;
        if (!(extras && k > 0 && extras[k].label && extras[k - 1].label))
            points->inputs[points->input_count++].name = request->inputs[k];
        points->inputs[points->input_count - 1].end = points->sources.count;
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

static bool refuse_empty(const mw_points *points, size_t input, mw_error *error)
{
    const mw_input_source *last = &points->sources.items[points->inputs[input].end - 1];
    mw_constraint_effect effect;
    const char *fatal = NULL;
    for (size_t k = 0; last->c && !last->is_left_out && mw_case_constraint(last->c, k, &effect); k++)
        fatal = effect.left_out ? effect.expression : fatal;
    return fatal ? mw_fail_usage(error, "%s: no point is left by the constraint %s",
                                 points->inputs[input].name, fatal)
                 : mw_fail_usage(error, "--set picks nothing from %s", points->inputs[input].name);
}

static bool count_points(mw_points *points, mw_error *error)
{
    double count = 0;
    for (size_t input = 0, k = 0; input < points->input_count; input++) {
        const double before = count;
        for (; k < points->inputs[input].end; k++)
            count += (double)launch_count(&points->sources.items[k]) * (double)variant_count(points);
        if (count == before)
            return refuse_empty(points, input, error);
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
    points->inputs = mw_alloc(request->input_count, sizeof *points->inputs, error);
    bool ok = points->tracer && points->profiles && points->inputs;
    for (size_t k = 0; ok && k < request->profile_count; k++) {
        points->profiles[points->profile_count++] = mw_profile_open(request->profiles[k], error);
        ok = points->profiles[k];
    }
    ok = ok && add_inputs(points, request, error);
    for (size_t k = 0; ok && k < request->setting_count; k++)
        ok = apply_setting(points, request->settings[k], error);
    for (size_t k = 0; ok && k < request->constraint_count; k++)
        ok = mw_sources_constrain(&points->sources, request->constraints[k], error);
    if (ok && count_points(points, error))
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
    free(points->inputs);
    mw_settings_free(&points->changes);
    mw_tracer_free(points->tracer);
    free(points);
}

size_t mw_points_count(const mw_points *points)
{
    return points->count;
}

size_t mw_points_input_count(const mw_points *points)
{
    return points->input_count;
}

size_t mw_points_profile_count(const mw_points *points)
{
    return points->profile_count;
}

unsigned mw_points_languages(const mw_points *points)
{
    return mw_sources_languages(&points->sources);
}

void mw_points_tell_constraints(const mw_points *points, FILE *out)
{
    mw_sources_tell_constraints(&points->sources, out);
}

size_t mw_points_last(const mw_points *points, size_t input, size_t profile)
{
    size_t launches = 0;
    for (size_t k = 0; k < points->inputs[input].end; k++)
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
    point->tracer = points->tracer;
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
