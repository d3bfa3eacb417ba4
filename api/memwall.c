/* Errors, profiles and predictions, as the API shows them. */
#include "api/launch.h"

#include "base/alloc.h"
#include "base/number.h"
#include "engine/analysis.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>

struct memwall_prediction {
    mw_analysis analysis; /* its workload is only ever closed: the user may have freed the launch */
};

const char *memwall_version(void)
{
    return MEMWALL_VERSION;
}

mw_error *mw_api_error(void)
{
    static _Thread_local mw_error error;
    return &error;
}

const char *memwall_error(void)
{
    return mw_api_error()->message;
}

memwall_profile *memwall_profile_open(const char *name_or_path)
{
    memwall_profile *profile = mw_alloc(1, sizeof *profile, mw_api_error());
    if (!profile)
        return NULL;
    const locale_t callers = mw_use_c_locale();
    profile->inner = mw_profile_open(name_or_path, mw_api_error());
    uselocale(callers);
    if (profile->inner)
        return profile;
    free(profile);
    return NULL;
}

void memwall_profile_free(memwall_profile *profile)
{
    if (profile)
        mw_profile_free(profile->inner);
    free(profile);
}

int memwall_profile_set(memwall_profile *profile, const char *key, const char *value)
{
    const locale_t callers = mw_use_c_locale();
    const bool ok = mw_profile_set(profile->inner, key, value, mw_api_error());
    uselocale(callers);
    return ok ? 0 : -1;
}

unsigned memwall_profile_warp_lanes(const memwall_profile *profile)
{
    return mw_profile_codegen(profile->inner).warp_lanes;
}

memwall_prediction *memwall_predict(const memwall_profile *profile, const memwall_launch *launch,
                                    memwall_feed feed, void *user, unsigned flags)
{
    mw_error *error = mw_api_error();
    if (flags & ~(unsigned)MEMWALL_EXACT)
        return mw_fail_null(error, "unknown prediction flags %#x", flags);
    const mw_api_source source = {launch, memwall_profile_warp_lanes(profile), feed, user};
    const mw_subject subject = {
        .open = mw_api_workload, .source = &source, .profile = profile->inner, .keeps_to_thread = true};
    memwall_prediction *prediction = mw_alloc(1, sizeof *prediction, error);
    if (prediction &&
        mw_analyse(&subject, flags & MEMWALL_EXACT ? MW_ANALYSE_EXACT : 0, &prediction->analysis, error))
        return prediction;
    memwall_prediction_free(prediction);
    return NULL;
}

void memwall_prediction_free(memwall_prediction *prediction)
{
    if (prediction)
        mw_analysis_release(&prediction->analysis);
    free(prediction);
}

double memwall_prediction_get(const memwall_prediction *prediction, memwall_figure figure)
{
    const mw_prediction *inner = &prediction->analysis.prediction;
    const double figures[] = {[MEMWALL_SECONDS] = inner->seconds,
                              [MEMWALL_USEFUL_BYTES] = inner->useful_bytes,
                              [MEMWALL_GBPS] = inner->useful_bytes / inner->seconds / 1e9,
                              [MEMWALL_PEAK_GBPS] = inner->peak_gbps,
                              [MEMWALL_DRAM_READ_BYTES] = inner->dram_read_bytes,
                              [MEMWALL_DRAM_WRITE_BYTES] = inner->dram_write_bytes,
                              [MEMWALL_L2_HIT_RATE] = inner->l2_hit_rate,
                              [MEMWALL_SAMPLED_SHARE] = inner->sampled_share,
                              [MEMWALL_LOW_SECONDS] = inner->low_seconds,
                              [MEMWALL_HIGH_SECONDS] = inner->high_seconds};
    return (size_t)figure < MW_COUNT(figures) ? figures[figure] : NAN;
}

double memwall_prediction_site_share(const memwall_prediction *prediction, int site)
{
    const mw_prediction *inner = &prediction->analysis.prediction;
    return site >= 0 && (size_t)site < inner->site_count ? inner->sites[site].time_share : NAN;
}

const char *memwall_prediction_limiter(const memwall_prediction *prediction)
{
    return prediction->analysis.prediction.limiter;
}

const char *memwall_prediction_warning(const memwall_prediction *prediction)
{
    return prediction->analysis.prediction.warning;
}
