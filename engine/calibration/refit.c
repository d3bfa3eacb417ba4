#include "engine/calibration/refit.h"

#include "base/alloc.h"
#include "base/parallel.h"
#include "engine/calibration/probes.h"
#include "model/profile_keys.h"

#include <stdlib.h>
#include <string.h>

/* mw_fit_rates leaves a published value alone, and replaces the source of each value that it moves. */
#define HELD "published"
#define FREE "free"

typedef struct {
    const mw_points *points;
    mw_probes probes; /* one for each point */
} simulations;

static bool is_fitted(const mw_profile *profile, const char *key)
{
    return strncmp(mw_profile_source(profile, key), "fitted", strlen("fitted")) == 0;
}

static bool find_times(simulations *all, const mw_recorded *times, mw_error *error)
{
    if (times->devices.count > 1)
        return mw_fail(error, "%s has times from %zu devices, and a profile is of one", times->path,
                       times->devices.count);
    bool ok = true, found = false;
    for (size_t k = 0; ok && k < all->probes.count; k++) {
        const char *case_name;
        json_t *record = NULL;
        char *label = mw_points_label(all->points, k, &case_name, error);
        ok = label && mw_recorded_find(times, times->devices.names[0], case_name, label, &record, error);
        all->probes.items[k].seconds = json_number_value(json_object_get(record, "seconds"));
        found |= record != NULL;
        json_decref(record);
        free(label);
    }
    return ok && (found || mw_fail(error, "%s has no time for any of these points", times->path));
}

static bool simulate(void *context, size_t index, mw_error *error)
{
    const simulations *all = context;
    mw_probe *probe = &all->probes.items[index];
    if (probe->seconds <= 0)
        return true;
    mw_point *point = mw_points_get(all->points, index, error);
    mw_workload *workload = point ? mw_point_workload(point, error) : NULL;
    const bool ok = workload && mw_simulate(workload, mw_profile_hardware(point->profile),
                                            &(mw_predict_options){0}, &probe->traffic, error);
    mw_workload_close(workload);
    mw_point_free(point);
    return ok;
}

static bool has_one_profile(const mw_points *points, const mw_profile *first, mw_error *error)
{
    bool ok = true;
    for (size_t k = 1; ok && k < mw_points_count(points); k++) {
        mw_point *point = mw_points_get(points, k, error);
        ok = point != NULL;
        for (const mw_key *key = mw_profile_keys; ok && key->name; key++)
            if (mw_profile_get(point->profile, key->name) != mw_profile_get(first, key->name))
                ok = mw_fail_usage(error, "a fit takes one profile, and one value of %s", key->name);
        mw_point_free(point);
    }
    return ok;
}

static bool free_the_fitted(mw_profile *trial, mw_error *error)
{
    bool ok = true, any = false;
    for (const mw_key *key = mw_profile_keys; ok && key->name; key++) {
        const bool is_free = is_fitted(trial, key->name);
        any |= is_free;
        ok = mw_profile_record(trial, key->name, mw_profile_get(trial, key->name), is_free ? FREE : HELD,
                               error);
    }
    return ok && (any || mw_fail(error, "the profile has no value to fit; mark some with '# fitted'"));
}

static bool keep_values(const mw_profile *trial, mw_profile *profile, mw_table *changes, mw_error *error)
{
    bool ok = true;
    for (const mw_key *key = mw_profile_keys; ok && key->name; key++) {
        const char *verdict = mw_profile_source(trial, key->name);
        if (strcmp(verdict, HELD) == 0 || strcmp(verdict, FREE) == 0)
            continue;
        char source[256];
        snprintf(source, sizeof source, "%s", mw_profile_source(profile, key->name));
        mw_table_add_row(changes);
        mw_table_set_text(changes, "key", key->name);
        mw_table_set_number(changes, "before", mw_profile_get(profile, key->name));
        mw_table_set_number(changes, "after", mw_profile_get(trial, key->name));
        mw_table_set_text(changes, "identified", is_fitted(trial, key->name) ? "yes" : "no");
        ok = mw_profile_record(profile, key->name, mw_profile_get(trial, key->name), source, error);
    }
    return ok;
}

bool mw_refit(const mw_points *points, const mw_recorded *times, unsigned threads, mw_profile *profile,
              mw_table *changes, mw_error *error)
{
    const size_t count = mw_points_count(points);
    simulations all = {points, {mw_alloc(count, sizeof(mw_probe), error), count, count}};
    if (!all.probes.items)
        return false;
    mw_point *first = mw_points_get(points, 0, error);
    mw_profile *trial = first ? mw_profile_copy(first->profile, error) : NULL;
    double mean_error;
    const bool ok =
        trial && has_one_profile(points, trial, error) && free_the_fitted(trial, error) &&
        find_times(&all, times, error) && mw_parallel_for(count, threads, simulate, &all, error) &&
        mw_fit_rates(&all.probes, trial, &mean_error, error) && keep_values(trial, profile, changes, error);
    mw_profile_free(trial);
    mw_point_free(first);
    mw_probes_release(&all.probes);
    return ok;
}
