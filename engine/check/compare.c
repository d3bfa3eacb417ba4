#include "engine/check/compare.h"

#include "base/alloc.h"
#include "base/params.h"
#include "model/timing/resources.h"

#include <math.h>
#include <string.h>

/* Useful bytes that differ by less are taken as equal, since they may be estimated from a sample. */
#define LEAST_RESIZE 0.02

/* How atomics crowd the L2's slices depends on which groups a sample takes. docs/check.md has the figures. */
#define ATOMICS_NOISE 2

const char *mw_check_verdict_name(mw_check_verdict verdict)
{
    static const char *const names[MW_VERDICT_COUNT] = {
        "regressed", "broken", "failed", "stale",         "resized",      "improved",
        "fixed",     "same",   "new",    "still failing", "not modelled", "missing"};
    return names[verdict];
}

double mw_moved_bytes(const mw_snapshot *snapshot)
{
    double bytes = 0;
    for (size_t k = 0; k < snapshot->access_count; k++)
        bytes += snapshot->accesses[k].moved_bytes;
    return bytes;
}

double mw_wasted_bytes(const mw_snapshot *snapshot)
{
    double bytes = 0;
    for (size_t k = 0; k < snapshot->access_count; k++)
        bytes += snapshot->accesses[k].wasted_bytes;
    return bytes;
}

bool mw_add_reason(mw_comparison *c, mw_error *error, const char *format, ...)
{
    if (!mw_grow(c->reasons, c->reason_capacity, c->reason_count, error))
        return false;
    mw_sentence *what = &c->reasons[c->reason_count++].what;
    va_list arguments;
    va_start(arguments, format);
    mw_vphrase(what->text, sizeof what->text, c->now->dialect, format, arguments);
    va_end(arguments);
    mw_utf8_repair(what->text); /* it may have been cut inside a character */
    return true;
}

/* Adds a reason for each way in which the two were not predicted alike. */
static bool add_other_conditions(mw_comparison *c, mw_error *error)
{
    const mw_snapshot *a = c->before, *b = c->now;
    const char *const conditions[][3] = {
        {"another version of the model", a->model, b->model},
        {"other values in the profile", a->hardware, b->hardware},
        {"another choice of --exact", a->simulation, b->simulation},
        {"other tools", a->tools, b->tools},
        {"another kind of machine code", a->code, b->code},
    };
    for (size_t k = 0; k < MW_COUNT(conditions); k++)
        if (strcmp(conditions[k][1], conditions[k][2]) != 0 &&
            !mw_add_reason(c, error, "the baseline was made with %s (then %s; now %s)", conditions[k][0],
                           conditions[k][1], conditions[k][2]))
            return false;
    return true;
}

/* The first argument that both have, with different sizes or values. One that only one has does not count:
 * it comes with a change to the kernel, which is what we are here to judge. */
static bool find_changed_argument(const mw_comparison *c, mw_param_span *before, mw_param_span *now)
{
    for (const char *rest = c->now->arguments; mw_next_param(&rest, now);) {
        char name[256];
        snprintf(name, sizeof name, "%.*s", now->name_length, now->name);
        if (mw_find_param(c->before->arguments, name, before) &&
            (before->value_length != now->value_length ||
             strncmp(before->value, now->value, (size_t)now->value_length) != 0))
            return true;
    }
    return false;
}

static bool has_other_useful_bytes(const mw_comparison *c)
{
    return fabs(c->now->useful_bytes - c->before->useful_bytes) > LEAST_RESIZE * c->before->useful_bytes;
}

static bool add_change_of_case(mw_comparison *c, mw_error *error)
{
    const mw_snapshot *a = c->before, *b = c->now;
    mw_param_span old, new;
    const bool is_named = find_changed_argument(c, &old, &new);
    if (is_named &&
        !mw_add_reason(c, error, "the case itself changed: %.*s went from %.*s to %.*s", new.name_length,
                       new.name, old.value_length, old.value, new.value_length, new.value))
        return false;
    if (!is_named && strcmp(a->data, b->data) != 0 &&
        !mw_add_reason(c, error, "the case itself changed: it has other arguments or data"))
        return false;
    if ((a->groups != b->groups || a->group_items != b->group_items) &&
        !mw_add_reason(c, error,
                       "the launch changed: from %.0f work-groups of %.0f work-items to %.0f of %.0f",
                       a->groups, a->group_items, b->groups, b->group_items))
        return false;
    return !has_other_useful_bytes(c) ||
           mw_add_reason(c, error, "useful bytes went from %s to %s%s", mw_bytes_text(a->useful_bytes).text,
                         mw_bytes_text(b->useful_bytes).text,
                         c->scale != 1 ? ", and the comparison allows for that" : "");
}

/* A smaller problem need not be quicker, since the launch costs the same. A larger one may outgrow the L2,
 * and then its time follows DRAM's bytes. */
static double time_scale_of(const mw_comparison *c)
{
    return fmax(fmax(c->scale, 1), c->now->dram_bytes / fmax(c->before->dram_bytes, 1));
}

static bool is_sample_of_atomics(const mw_snapshot *snapshot)
{
    return strcmp(snapshot->simulation, MW_SAMPLED) == 0 &&
           strcmp(snapshot->limiter, mw_resource_name(MW_RESOURCE_ATOMICS)) == 0;
}

/* Waste is weighed against all that the kernel moved, so that a small access cannot fail it. A kernel that is
 * clearly faster has made a good trade, whatever it wastes. */
static mw_check_verdict judge(mw_comparison *c, double tolerance)
{
    const mw_snapshot *a = c->before, *b = c->now;
    mw_param_span old, new;
    const bool is_resized = has_other_useful_bytes(c) && a->useful_bytes > 0 && b->useful_bytes > 0 &&
                            find_changed_argument(c, &old, &new);
    c->scale = is_resized ? b->useful_bytes / a->useful_bytes : 1;
    c->time_scale = is_resized ? time_scale_of(c) : 1;
    const double more_waste = mw_wasted_bytes(b) - c->scale * mw_wasted_bytes(a),
                 allowance = tolerance * c->scale * mw_moved_bytes(a);
    const double margin =
        1 + tolerance * (is_sample_of_atomics(a) && is_sample_of_atomics(b) ? ATOMICS_NOISE : 1);
    const bool is_faster = !is_resized && b->seconds * margin < a->seconds;
    c->is_slower = b->seconds > c->time_scale * a->seconds * margin;
    c->is_more_wasteful = more_waste > allowance;
    if (c->is_slower || (c->is_more_wasteful && !is_faster))
        return MW_REGRESSED;
    return is_resized ? MW_RESIZED : is_faster || -more_waste > allowance ? MW_IMPROVED : MW_SAME;
}

bool mw_compare_snapshots(const mw_snapshot *before, const mw_snapshot *now, double tolerance,
                          mw_comparison *c, mw_error *error)
{
    *c = (mw_comparison){.before = before, .now = now, .verdict = MW_MISSING, .scale = 1, .time_scale = 1};
    if (!now)
        return true;
    if (!now->has_run) {
        c->verdict = before && before->has_run ? MW_BROKEN
                     : now->has_no_case        ? MW_NOT_MODELLED
                     : before                  ? MW_STILL_FAILING
                                               : MW_FAILED;
        return true;
    }
    if (!before || !before->has_run) {
        c->verdict = before ? MW_FIXED : MW_NEW;
        return true;
    }
    if (!add_other_conditions(c, error))
        return false;
    c->verdict = c->reason_count ? MW_STALE : judge(c, tolerance);
    return c->verdict == MW_STALE || (mw_add_causes(c, tolerance, error) && add_change_of_case(c, error));
}
