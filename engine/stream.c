#include "engine/stream.h"

#include "base/alloc.h"
#include "engine/points.h"

#include <stdlib.h>

/* Point k is kernel k. */
static mw_points *open_points(const mw_stream_request *request, const char *profile,
                              const char *const *overrides, size_t override_count, mw_error *error)
{
    const char **settings = mw_alloc(override_count + 2, sizeof *settings, error);
    if (!settings)
        return NULL;
    char size[32];
    snprintf(size, sizeof size, "n=%llu", (unsigned long long)request->elements);
    settings[0] = size;
    settings[1] = request->is_float ? "T=float" : "T=double";
    for (size_t k = 0; k < override_count; k++)
        settings[k + 2] = overrides[k];
    const mw_points_request wanted = {.inputs = mw_stream_cases(request),
                                      .input_count = MW_STREAM_KERNELS,
                                      .settings = settings,
                                      .setting_count = override_count + 2,
                                      .profiles = &profile,
                                      .profile_count = 1};
    mw_points *points = mw_points_open(&wanted, error);
    free(settings);
    return points;
}

static bool predict_one(const mw_points *points, mw_stream_kernel kernel, unsigned rounds,
                        mw_stream_result *result, mw_error *error)
{
    mw_point *point = mw_points_analyse(points, kernel, 0, error);
    if (!point)
        return false;
    const mw_prediction *found = &point->analysis.prediction;
    result->kernels[kernel] =
        (mw_stream_times){found->seconds, found->seconds, found->seconds, found->seconds * rounds};
    if (*found->warning)
        snprintf(result->warning, sizeof result->warning, "%.*s", (int)sizeof result->warning - 1,
                 found->warning);
    mw_point_free(point);
    return true;
}

bool mw_stream_predict(const char *profile, const char *const *settings, size_t setting_count,
                       const mw_stream_request *request, mw_stream_result *result, mw_error *error)
{
    *result = (mw_stream_result){0};
    mw_points *points = open_points(request, profile, settings, setting_count, error);
    bool ok = points && (mw_points_count(points) == MW_STREAM_KERNELS ||
                         mw_fail_usage(error, "stream takes one value for each setting; sweep with "
                                              "'memwall predict stream/triad'"));
    for (mw_stream_kernel k = request->first; ok && k <= request->last; k++)
        ok = predict_one(points, k, request->rounds, result, error);
    mw_points_close(points);
    return ok;
}
