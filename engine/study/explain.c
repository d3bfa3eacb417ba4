/* Where one launch's bandwidth goes and what to change, or how two launches differ. */
#include "engine/study/study.h"

#include "explain/explain.h"

#include <string.h>
#include <strings.h>

/* Whether the label, "a=1 b=2", has the name of this setting, "b=2,3". */
static bool is_in_label(const char *setting, const char *label)
{
    const size_t length = strcspn(setting, "=");
    for (const char *at = label; *at; at += strcspn(at, " "), at += *at == ' ')
        if (strncasecmp(at, setting, length) == 0 && at[length] == '=')
            return true;
    return false;
}

void mw_write_settings(const mw_explain_request *request, const char *label, FILE *out)
{
    for (const char *const *setting = request->settings; *setting; setting++)
        if (!is_in_label(*setting, label))
            fprintf(out, " %s", *setting);
}

static void print_title(const char *prefix, const mw_point *point, const mw_explain_request *request)
{
    const char *kernel = point->trace ? mw_trace_describe(point->trace, point->trace_kernel)->name : "";
    fprintf(request->text, "%s%s%s%s", prefix, point->case_name, *point->label ? " " : "", point->label);
    mw_write_settings(request, point->label, request->text);
    if (*kernel)
        fprintf(request->text, " (%.60s)", kernel);
    fprintf(request->text, " on %s\n", mw_profile_name(point->profile));
}

static void print_details(const mw_point *point, const mw_explain_request *request)
{
    const mw_analysis *found = &point->analysis;
    FILE *out = request->text;
    mw_explain_stalls(found->workload, &found->prediction, out);
    mw_explain_accesses(found->workload, found->rows, found->row_count, out);
    fputc('\n', out);
    if (request->advises) {
        mw_explain_fixes(found->workload, &found->advice, &found->prediction, out);
        fputc('\n', out);
    }
    mw_explain_footnote(found->workload, &found->prediction, out);
    if (request->draws) {
        fputc('\n', out);
        mw_draw_accesses(found->workload, &found->specimens, point->profile, found->rows, found->row_count,
                         out);
    }
}

static void print_one(const mw_point *point, const mw_explain_request *request)
{
    print_title("", point, request);
    fputc('\n', request->text);
    mw_explain_summary(point->analysis.workload, &point->analysis.prediction, request->text);
    fputc('\n', request->text);
    print_details(point, request);
}

static void print_pair(mw_point *const *pair, const mw_explain_request *request)
{
    print_title("A: ", pair[0], request);
    print_title("B: ", pair[1], request);
    fputc('\n', request->text);
    mw_explain_difference(&pair[0]->analysis.prediction, &pair[1]->analysis.prediction,
                          pair[0]->analysis.workload->is_cuda, request->text);
    for (size_t k = 0; k < 2; k++) {
        print_title(k ? "\nB: " : "\nA: ", pair[k], request);
        print_details(pair[k], request);
    }
}

static void tabulate(const mw_point *point, const mw_explain_request *request)
{
    const mw_analysis *found = &point->analysis;
    const char *name = point->case_name, *profile = mw_profile_name(point->profile);
    if (request->fixes && request->advises)
        mw_tabulate_fixes(found->workload, &found->advice, &found->prediction, name, point->label, profile,
                          request->fixes);
    if (request->accesses)
        mw_tabulate_accesses(found->workload, found->rows, found->row_count, &found->prediction, name,
                             point->label, profile, request->accesses);
}

static bool sets_a_list(const mw_explain_request *request)
{
    for (const char *const *setting = request->settings; *setting; setting++)
        if (strchr(*setting, ','))
            return true;
    return false;
}

/* Two inputs, two profiles or the two values of one setting are compared. Returns how many were chosen. */
static size_t choose_points(const mw_study *study, const mw_explain_request *request, size_t chosen[2])
{
    const mw_points *points = study->points;
    const bool two_inputs = mw_points_input_count(points) > 1,
               two_profiles = mw_points_profile_count(points) > 1;
    const size_t count = two_inputs || two_profiles ? 2 : 1, all = mw_points_count(points);
    if (count == 1 && all == 2 && sets_a_list(request)) {
        chosen[0] = 0;
        chosen[1] = 1;
        return 2;
    }
    if (all > (two_inputs && two_profiles ? 4 : count))
        fprintf(study->notes, "Explaining the last %s %zu points; --set NAME=VALUE picks another.\n",
                count > 1 ? "on each side, of" : "of", all);
    for (size_t k = 0; k < count; k++)
        chosen[k] = mw_points_last(points, two_inputs ? k : 0, two_profiles ? k : 0);
    return count;
}

/* If one of a pair fails, the other is explained alone. */
static bool explain_launches(mw_study *study, mw_explain_request request, mw_error *error)
{
    size_t chosen[2], found = 0;
    const size_t count = choose_points(study, &request, chosen);
    request.advises &= count == 1 || request.fixes;
    const unsigned flags = study->flags | MW_ANALYSE_ACCESSES | (request.draws ? MW_ANALYSE_SPECIMENS : 0) |
                           (request.advises ? MW_ANALYSE_ADVICE : 0);
    mw_point *pair[2] = {NULL, NULL};
    bool ok = true;
    for (size_t k = 0; ok && k < count; k++) {
        mw_error cause = {0};
        mw_point *point = study->analyse(study->points, chosen[k], flags, &cause);
        ok = point ? mw_tabulate_prediction(study, chosen[k], &point->analysis, "", study->rows, error)
                   : mw_study_record_failure(study, chosen[k], &cause, error);
        if (point)
            tabulate(pair[found++] = point, &request);
    }
    if (ok && request.text && found == 2)
        print_pair(pair, &request);
    else if (ok && request.text && found == 1)
        print_one(pair[0], &request);
    mw_point_free(pair[0]);
    mw_point_free(pair[1]);
    return ok;
}

bool mw_study_explain(mw_study *study, const mw_explain_request *request, mw_error *error)
{
    const mw_points *points = study->points;
    const size_t inputs = mw_points_input_count(points), profiles = mw_points_profile_count(points);
    if (inputs > 2 || profiles > 2)
        return mw_fail_usage(error, "explain compares two %s; predict takes any number",
                             inputs > 2 ? "inputs" : "profiles");
    const bool has_capture =
        mw_points_captured(points, 0) || mw_points_captured(points, mw_points_count(points) - 1);
    if (has_capture && (inputs > 1 || profiles > 1 || request->draws || sets_a_list(request)))
        return mw_fail_usage(error,
                             "a capture is explained alone, on one profile. To compare or draw, give one "
                             "of its case files; predict takes several profiles");
    size_t first;
    if (!mw_explains_program(study, request, &first))
        return explain_launches(study, *request, error);
    if (first > 0)
        fputs("Explaining the sweep's last point; --set NAME=VALUE picks another.\n", study->notes);
    return mw_study_explain_program(study, request, first, error);
}
