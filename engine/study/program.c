/* The explanation of a capture or a sequence: every launch, ranked by time. */
#include "engine/study/study.h"

#include "base/alloc.h"
#include "base/parallel.h"
#include "base/params.h"
#include "explain/program.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Looking for fixes costs several predictions, and a launch with less of the time can gain the program
 * little.
 */
#define LEAST_ADVISED_SHARE 0.01

typedef struct {
    const mw_study *study;
    const mw_explain_request *request;
    const mw_points *points;
    size_t first;
    mw_program_launch *launches;
    char **labels;
    mw_error **failures; /* a capture is expected to have launches that cannot be modelled, and has none */
    double observed_seconds;
} program;

/* The length of the label before `launch=`, or SIZE_MAX. */
static size_t before_launch(const char *label)
{
    mw_param_span param;
    return label && mw_find_param(label, "launch", &param) ? (size_t)(param.name - label) : SIZE_MAX;
}

bool mw_explains_program(const mw_study *study, const mw_explain_request *request, size_t *first)
{
    const mw_points *points = study->points;
    const size_t count = mw_points_count(points);
    *first = 0;
    if (request->draws || mw_points_input_count(points) > 1 || mw_points_profile_count(points) > 1)
        return false;
    if (mw_points_captured(points, 0))
        return true;
    mw_error ignored;
    const char *name;
    char *last =
        mw_points_is_sequence(points, count - 1) ? mw_points_label(points, count - 1, &name, &ignored) : NULL;
    const size_t length = before_launch(last);
    bool is_same = length != SIZE_MAX;
    for (*first = count - 1; is_same && *first > 0; *first -= is_same) {
        char *label = mw_points_label(points, *first - 1, &name, &ignored);
        is_same = before_launch(label) == length && strncmp(label, last, length) == 0;
        free(label);
    }
    free(last);
    return *first < count - 1;
}

static bool describe(const program *p, size_t index, mw_error *error)
{
    mw_program_launch *launch = &p->launches[index];
    const mw_captured *captured = mw_points_captured(p->points, p->first + index);
    const char *name;
    char *label = mw_points_label(p->points, p->first + index, &name, error);
    if (!label)
        return false;
    p->labels[index] = captured ? mw_format(error, "%s%s%s", name, *label ? " " : "", label)
                                : mw_format(error, "%s", label + before_launch(label) + strlen("launch="));
    free(label);
    *launch = (mw_program_launch){.name = p->labels[index],
                                  .entry = captured ? captured->entry : p->labels[index],
                                  .launches = captured ? captured->launches : 1,
                                  .observed_seconds = captured ? captured->seconds : NAN,
                                  .observed_total_seconds = captured ? captured->total_seconds : NAN,
                                  .seconds = NAN,
                                  .low_seconds = NAN,
                                  .high_seconds = NAN,
                                  .limiter = ""};
    return launch->name != NULL;
}

static bool analyse(void *context, size_t index, mw_error *error)
{
    const program *p = context;
    mw_program_launch *launch = &p->launches[index];
    const mw_captured *captured = mw_points_captured(p->points, p->first + index);
    const bool advises =
        p->request->advises && !(launch->observed_total_seconds < LEAST_ADVISED_SHARE * p->observed_seconds);
    mw_point *point =
        p->study->analyse(p->points, p->first + index,
                          p->study->flags | (advises ? MW_ANALYSE_ADVICE | MW_ANALYSE_FUSION : 0), error);
    if (!point) {
        snprintf(launch->remark, sizeof launch->remark, "%.*s", (int)strcspn(error->message, "\n"),
                 error->message);
        if (!captured && (p->failures[index] = mw_alloc(1, sizeof *error, error)))
            *p->failures[index] = *error;
        return captured || p->failures[index];
    }
    const mw_analysis *found = &point->analysis;
    mw_program_launch_take(launch, found->workload, &found->prediction, &found->advice);
    launch->fusion = found->fusion;
    snprintf(launch->remark, sizeof launch->remark, "%s", found->prediction.warning);
    mw_point_free(point);
    return true;
}

static bool print(const program *p, size_t count, FILE *out, mw_error *error)
{
    const mw_captured *captured = mw_points_captured(p->points, 0);
    const char *profile = mw_points_profile_name(p->points, 0), *name;
    char *label = mw_points_label(p->points, p->first, &name, error);
    if (!label)
        return false;
    const int shown = captured ? 0 : (int)before_launch(label);
    fprintf(out, "%s%s%.*s", captured ? p->request->input : name, shown ? " " : "", shown ? shown - 1 : 0,
            label);
    mw_write_settings(p->request, label, out);
    fprintf(out, " on %s\n\n", profile);
    free(label);
    mw_explain_program(p->launches, count, captured ? captured->device : "", profile, out);
    const mw_program_launch *first = p->launches;
    while (first < p->launches + count && isnan(first->seconds))
        first++;
    if (first == p->launches + count)
        return true;
    if (captured)
        fprintf(out,
                "\nTimes are for one launch. For a launch's accesses and all its fixes, explain its case:\n"
                "  memwall explain %s/%s.ini -p %s\n",
                p->request->input, first->name, profile);
    else
        fprintf(out, "\nFor a launch's accesses and all its fixes, add --set launch=%s\n", first->name);
    return true;
}

bool mw_study_explain_program(mw_study *study, const mw_explain_request *request, size_t first,
                              mw_error *error)
{
    const size_t count = mw_points_count(study->points) - first;
    program p = {study,
                 request,
                 study->points,
                 first,
                 mw_alloc(count, sizeof *p.launches, error),
                 (char **)mw_alloc(count, sizeof *p.labels, error),
                 (mw_error **)mw_alloc(count, sizeof(mw_error *), error),
                 0};
    const bool has_room = p.launches && p.labels && p.failures;
    bool ok = has_room;
    for (size_t k = 0; ok && k < count; k++) {
        ok = describe(&p, k, error);
        p.observed_seconds +=
            isnan(p.launches[k].observed_total_seconds) ? 0 : p.launches[k].observed_total_seconds;
    }
    ok = ok && mw_parallel_for(count, study->threads, analyse, &p, error);
    for (size_t k = 0; ok && k < count; k++)
        ok = !p.failures[k] || mw_study_record_failure(study, first + k, p.failures[k], error);
    if (ok && mw_table_rows(study->failures) < count) {
        mw_find_fusions(p.launches, count);
        mw_tabulate_program(p.launches, count, mw_points_profile_name(p.points, 0), study->rows);
        ok = !request->text || print(&p, count, request->text, error);
    }
    for (size_t k = 0; has_room && k < count; k++) {
        free(p.labels[k]);
        free(p.failures[k]);
    }
    free((void *)p.labels);
    free((void *)p.failures);
    free(p.launches);
    return ok;
}
