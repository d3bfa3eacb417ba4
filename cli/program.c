#include "cli/program.h"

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
    const mw_arguments *arguments;
    const mw_points *points;
    size_t first;
    mw_program_launch *launches;
    char **labels;
    double observed_seconds;
    bool advises;
} program;

/* The length of the label before `launch=`, or SIZE_MAX. */
static size_t before_launch(const char *label)
{
    mw_param_span param;
    return label && mw_find_param(label, "launch", &param) ? (size_t)(param.name - label) : SIZE_MAX;
}

bool mw_cli_is_program(const mw_points *points, size_t *first)
{
    const size_t count = mw_points_count(points);
    *first = 0;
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
        p->advises && !(launch->observed_total_seconds < LEAST_ADVISED_SHARE * p->observed_seconds);
    mw_point *point = mw_cli_analyse(
        p->points, p->first + index,
        mw_cli_exactness(p->arguments) | (advises ? MW_ANALYSE_ADVICE | MW_ANALYSE_FUSION : 0), error);
    if (!point) {
        snprintf(launch->remark, sizeof launch->remark, "%.*s", (int)strcspn(error->message, "\n"),
                 error->message);
        return captured != NULL;
    }
    const mw_analysis *found = &point->analysis;
    mw_program_launch_take(launch, found->workload, &found->prediction, &found->advice);
    launch->fusion = found->fusion;
    snprintf(launch->remark, sizeof launch->remark, "%s", found->prediction.warning);
    mw_point_free(point);
    return true;
}

static bool print(const program *p, size_t count, mw_error *error)
{
    const mw_arguments *arguments = p->arguments;
    const mw_captured *captured = mw_points_captured(p->points, 0);
    const char *profile = mw_points_profile_name(p->points, 0), *name, *setting;
    if (arguments->format != MW_FORMAT_TABLE) {
        mw_tabulate_program(p->launches, count, profile, arguments->table);
        return mw_print_table(arguments, error);
    }
    char *label = mw_points_label(p->points, p->first, &name, error);
    if (!label)
        return false;
    printf("%s %.*s", captured ? arguments->inputs[0] : name, captured ? 0 : (int)before_launch(label),
           label);
    for (size_t k = 0; (setting = mw_argument_at(arguments, &mw_option_set, k)); k++)
        if (!mw_cli_is_in_label(setting, label))
            printf("%s ", setting);
    printf("on %s\n\n", profile);
    free(label);
    mw_explain_program(p->launches, count, captured ? captured->device : "", profile, stdout);
    const mw_program_launch *first = p->launches;
    while (first < p->launches + count && isnan(first->seconds))
        first++;
    if (first == p->launches + count)
        return true;
    if (captured)
        printf("\nTimes are for one launch. For a launch's accesses and all its fixes, explain its case:\n"
               "  memwall explain %s/%s.ini -p %s\n",
               arguments->inputs[0], first->name, profile);
    else
        printf("\nFor a launch's accesses and all its fixes, add --set launch=%s\n", first->name);
    return true;
}

bool mw_cli_explain_program(const mw_arguments *arguments, const mw_points *points, size_t first,
                            bool advises, mw_error *error)
{
    const size_t count = mw_points_count(points) - first;
    program p = {arguments,
                 points,
                 first,
                 mw_alloc(count, sizeof *p.launches, error),
                 (char **)mw_alloc(count, sizeof *p.labels, error),
                 0,
                 advises};
    bool ok = p.launches && p.labels;
    for (size_t k = 0; ok && k < count; k++) {
        ok = describe(&p, k, error);
        p.observed_seconds +=
            isnan(p.launches[k].observed_total_seconds) ? 0 : p.launches[k].observed_total_seconds;
    }
    ok = ok && mw_parallel_for(count, 0, analyse, &p, error);
    if (ok)
        mw_find_fusions(p.launches, count);
    ok = ok && print(&p, count, error);
    for (size_t k = 0; p.labels && k < count; k++)
        free(p.labels[k]);
    free((void *)p.labels);
    free(p.launches);
    return ok;
}
