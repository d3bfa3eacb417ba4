/* What a command works on: every point of every input, on every variant of every profile. */
#ifndef MEMWALL_ENGINE_POINTS_H
#define MEMWALL_ENGINE_POINTS_H

#include "base/table.h"
#include "case/case.h"
#include "engine/analysis.h"
#include "engine/capture/folder.h"
#include "measure/measure.h"
#include "trace/file/trace.h"

/* What a program may add to an input that is a case or a kernel. */
typedef struct {
    const char *label; /* or NULL. Labelled inputs that follow one another are the variants of one input */
    mw_case_edits edits;
} mw_input_extras;

typedef struct {
    const char *const *inputs; /* case files, built-in names, Spatter files, traces or captures */
    size_t input_count;
    const char *const
        *settings; /* "name=values" for a case's parameter, "section.key=values" for a profile's */
    size_t setting_count;
    const char *const *profiles; /* none when only measuring */
    size_t profile_count;
    const mw_case_flags *flags; /* how to launch each input that is a kernel, or NULL; its path is unused */
    const char *const *constraints; /* for every case */
    size_t constraint_count;
    const mw_input_extras *extras; /* one for each input, or NULL */
} mw_points_request;

typedef struct mw_points mw_points;

mw_points *mw_points_open(const mw_points_request *request, mw_error *error);
void mw_points_close(mw_points *points);
size_t mw_points_count(const mw_points *points);
size_t mw_points_input_count(const mw_points *points);
size_t mw_points_profile_count(const mw_points *points);

/* What a device must run to measure them, for mw_device_open. */
unsigned mw_points_languages(const mw_points *points);

/* Writes a line for each constraint that leaves points out. */
void mw_points_tell_constraints(const mw_points *points, FILE *out);

typedef struct {
    const mw_points *owner;
    struct mw_tracer *tracer; /* the owner's */
    const char *case_name;
    char *label;     /* the launch's label, then any swept profile values */
    mw_param *swept; /* the same, one by one */
    size_t swept_count;
    mw_launch *launch;      /* NULL for a trace */
    const char *trace_path; /* NULL for a case */
    mw_trace *trace;        /* the same, open; it belongs to the owner */
    size_t trace_kernel;
    const mw_captured *captured; /* its row, if it is from a capture; otherwise NULL */
    mw_profile *profile;         /* NULL when only measuring */
    uint64_t useful_bytes;       /* the user's own count, or 0 */
    double
        replay_seconds; /* once a trace is measured, the time of walking its addresses without the accesses */
    mw_listener listener; /* the caller may set it before mw_point_analyse */
    mw_analysis analysis; /* from mw_points_analyse */
} mw_point;

/* A point's label and case, even if the point itself cannot be built. Free the label with free(). */
char *mw_points_label(const mw_points *points, size_t index, const char **case_name, mw_error *error);

/* These too answer for a point that cannot be built. The first is as in mw_point. */
const mw_captured *mw_points_captured(const mw_points *points, size_t index);
bool mw_points_is_sequence(const mw_points *points, size_t index);
const char *mw_points_profile_name(const mw_points *points, size_t index); /* "" if there is none */

/* The index of the last point that one input has on one profile. */
size_t mw_points_last(const mw_points *points, size_t input, size_t profile);

/* These are safe from several threads, each on its own point. */
mw_point *mw_points_get(const mw_points *points, size_t index, mw_error *error);
void mw_point_free(mw_point *point);
/* Runs the launches before it, as far as they steer it, and lists what they touch. The caller frees the list.
 * It comes before the next, once. */
bool mw_point_reach(mw_point *point, mw_footprints *earlier, mw_error *error);
mw_workload *mw_point_workload(const mw_point *point, mw_error *error);
/* Runs mw_analyse on it. `driver_ptx` is what mw_take_driver_ptx gave when it was measured, or NULL. */
bool mw_point_analyse(mw_point *point, const char *driver_ptx, unsigned flags, mw_error *error);
/* Gets a point that was not measured, and analyses it. */
mw_point *mw_points_analyse(const mw_points *points, size_t index, unsigned flags, mw_error *error);

/* Finds the buffers to restore if there is a tracer, and replays a trace. *useful_bytes is the declared
 * count, else the tracer's, else 0. */
bool mw_point_measure(mw_point *point, mw_device *device, mw_measurement *measurement, double *useful_bytes,
                      mw_error *error);

/* For a profiler that runs this process: prepares the point as for measuring, and shows it one launch. */
bool mw_point_launch_for_profiler(mw_point *point, mw_device *device, mw_error *error);

#endif
