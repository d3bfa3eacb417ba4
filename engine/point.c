/* What can be done with one point: tracing, analysing and measuring it. */
#include "engine/points.h"

#include "base/alloc.h"
#include "base/text.h"
#include "engine/history.h"
#include "engine/inputs/replay.h"
#include "model/sampling/useful_bytes.h"
#include "trace/kernel/sequence.h"
#include "trace/walk.h"

#include <stdlib.h>
#include <string.h>

static mw_codegen codegen_of(const mw_point *point)
{
    return point->profile ? mw_profile_codegen(point->profile) : (mw_codegen)MW_USUAL_CODEGEN;
}

bool mw_point_reach(mw_point *point, mw_footprints *earlier, mw_error *error)
{
    const mw_codegen codegen = codegen_of(point);
    return point->trace ? mw_trace_history(point->trace, point->trace_kernel, earlier, error)
                        : mw_tracer_reach_launch(point->tracer, point->launch, &codegen, earlier, error);
}

mw_workload *mw_point_workload(const mw_point *point, mw_error *error)
{
    const mw_codegen codegen = codegen_of(point);
    mw_workload *workload = point->trace ? mw_trace_workload(point->trace, point->trace_kernel, error)
                                         : mw_tracer_open(point->tracer, point->launch, &codegen, error);
    /* A captured launch ran, perhaps under a -maxrregcount that its PTX does not show. */
    if (workload && point->captured)
        workload->demands.registers = 0;
    return workload;
}

static mw_workload *open_point(const void *point, mw_error *error)
{
    return mw_point_workload(point, error);
}

static mw_workload *open_variant(const void *source, const mw_launch *launch, mw_error *error)
{
    const mw_point *point = source;
    const mw_codegen codegen = codegen_of(point);
    return mw_tracer_open(point->tracer, launch, &codegen, error);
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
    const mw_subject subject = {open_point,          point,           point->profile,
                                point->useful_bytes, point->listener, &earlier,
                                point->launch,       open_variant,    false};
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
    const mw_codegen codegen = codegen_of(point);
    mw_error untraceable;
    *useful_bytes = (double)point->useful_bytes;
    if (!mw_tracer_mark_restores(point->tracer, point->launch, &codegen, &untraceable) || *useful_bytes > 0)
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
