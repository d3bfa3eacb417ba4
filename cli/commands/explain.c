/* memwall explain: where one launch's bandwidth goes and what to change, or how two launches differ. */
#include "cli/program.h"

#include "explain/explain.h"

#include <string.h>

static const mw_option option_draw = {"draw", 0, NULL, "also draw which lanes touch which sectors and banks"};
static const mw_option option_fixes = {"fixes", 0, NULL,
                                       "print only a table of the performance issues and their fixes"};
static const mw_option option_no_advice = {"no-advice", 0, NULL, "do not look for fixes, which is quicker"};

/* What was asked for. */
typedef struct {
    const mw_arguments *arguments;
    bool draws, advises, lists_fixes;
} wishes;

/* With every --set, so that a what-if is never taken for the real hardware. */
static void print_title(const char *prefix, const mw_point *point, const wishes *want)
{
    const char *kernel = point->trace ? mw_trace_describe(point->trace, point->trace_kernel)->name : "";
    printf("%s%s%s%s", prefix, point->case_name, *point->label ? " " : "", point->label);
    const char *setting;
    for (size_t k = 0; (setting = mw_argument_at(want->arguments, &mw_option_set, k)); k++)
        if (!mw_cli_is_in_label(setting, point->label))
            printf(" %s", setting);
    if (*kernel)
        printf(" (%.60s)", kernel);
    printf(" on %s\n", mw_profile_name(point->profile));
}

static void print_details(const mw_point *point, const wishes *want)
{
    mw_explain_stalls(point->analysis.workload, &point->analysis.prediction, stdout);
    mw_explain_accesses(point->analysis.workload, point->analysis.rows, point->analysis.row_count, stdout);
    putchar('\n');
    if (want->advises) {
        mw_explain_fixes(point->analysis.workload, &point->analysis.advice, &point->analysis.prediction,
                         stdout);
        putchar('\n');
    }
    mw_explain_footnote(point->analysis.workload, &point->analysis.prediction, stdout);
    if (want->draws) {
        putchar('\n');
        mw_draw_accesses(point->analysis.workload, &point->analysis.specimens, point->profile,
                         point->analysis.rows, point->analysis.row_count, stdout);
    }
}

static void print_one(const mw_point *point, const wishes *want)
{
    print_title("", point, want);
    putchar('\n');
    mw_explain_summary(point->analysis.workload, &point->analysis.prediction, stdout);
    putchar('\n');
    print_details(point, want);
}

static void print_pair(mw_point *const *pair, const wishes *want)
{
    print_title("A: ", pair[0], want);
    print_title("B: ", pair[1], want);
    putchar('\n');
    mw_explain_difference(&pair[0]->analysis.prediction, &pair[1]->analysis.prediction,
                          pair[0]->analysis.workload->is_cuda, stdout);
    for (size_t k = 0; k < 2; k++) {
        print_title(k ? "\nB: " : "\nA: ", pair[k], want);
        print_details(pair[k], want);
    }
}

static bool print_table(mw_point *const *points, size_t count, const wishes *want, mw_error *error)
{
    mw_table *table = want->arguments->table;
    for (size_t k = 0; k < count; k++) {
        const mw_analysis *found = &points[k]->analysis;
        const char *name = points[k]->case_name, *profile = mw_profile_name(points[k]->profile);
        if (want->lists_fixes)
            mw_tabulate_fixes(found->workload, &found->advice, &found->prediction, name, points[k]->label,
                              profile, table);
        else
            mw_tabulate_accesses(found->workload, found->rows, found->row_count, &found->prediction, name,
                                 points[k]->label, profile, table);
    }
    if (want->lists_fixes && !mw_table_rows(table))
        fputs("None of the usual performance issues was found.\n", stderr);
    return mw_print_table(want->arguments, error);
}

static bool read_wishes(const mw_arguments *arguments, wishes *want, mw_error *error)
{
    const bool declines = mw_argument(arguments, &option_no_advice);
    want->arguments = arguments;

    want->draws = mw_argument(arguments, &option_draw);
    want->lists_fixes = mw_argument(arguments, &option_fixes);

    if (want->lists_fixes && declines)
        return mw_fail_usage(error, "--fixes and --no-advice contradict each other");
    if (want->draws && (want->lists_fixes || arguments->format != MW_FORMAT_TABLE))
        return mw_fail_usage(error, "--draw goes with the plain explanation, not with --fixes or --format");
    want->advises = want->lists_fixes || (!declines && arguments->format == MW_FORMAT_TABLE);
    return true;
}

static bool sets_a_list(const mw_arguments *arguments)
{
    const char *setting;
    for (size_t k = 0; (setting = mw_argument_at(arguments, &mw_option_set, k)); k++)
        if (strchr(setting, ','))
            return true;
    return false;
}

/* Two inputs, two profiles or the two values of one --set are compared. Returns how many points were chosen.
 */
static size_t choose_points(const mw_arguments *arguments, const mw_points *points, size_t chosen[2])
{
    const bool two_inputs = arguments->input_count > 1,
               two_profiles = mw_argument_at(arguments, &mw_option_profile, 1);
    const size_t count = two_inputs || two_profiles ? 2 : 1, all = mw_points_count(points);
    if (count == 1 && all == 2 && sets_a_list(arguments)) {
        chosen[0] = 0;
        chosen[1] = 1;
        return 2;
    }
    if (all > (two_inputs && two_profiles ? 4 : count))
        fprintf(stderr, "Explaining the last %s %zu points; --set NAME=VALUE picks another.\n",
                count > 1 ? "on each side, of" : "of", all);
    for (size_t k = 0; k < count; k++)
        chosen[k] = mw_points_last(points, two_inputs ? k : 0, two_profiles ? k : 0);
    return count;
}

static bool explain_launches(const mw_arguments *arguments, const mw_points *points, wishes want,
                             mw_error *error)
{
    size_t chosen[2];
    const size_t count = choose_points(arguments, points, chosen);
    want.advises &= count == 1 || want.lists_fixes;
    const unsigned flags = mw_cli_exactness(arguments) | MW_ANALYSE_ACCESSES |
                           (want.draws ? MW_ANALYSE_SPECIMENS : 0) | (want.advises ? MW_ANALYSE_ADVICE : 0);
    mw_point *pair[2] = {mw_cli_analyse(points, chosen[0], flags, error)};
    pair[1] = pair[0] && count > 1 ? mw_cli_analyse(points, chosen[1], flags, error) : NULL;
    bool ok = pair[count - 1] != NULL;
    if (ok && (want.lists_fixes || arguments->format != MW_FORMAT_TABLE))
        ok = print_table(pair, count, &want, error);
    else if (ok && count > 1)
        print_pair(pair, &want);
    else if (ok)
        print_one(pair[0], &want);
    mw_point_free(pair[0]);
    mw_point_free(pair[1]);
    return ok;
}

static bool explain(const mw_arguments *arguments, const mw_points *points, wishes want, mw_error *error)
{
    const bool compares = arguments->input_count > 1 || mw_argument_at(arguments, &mw_option_profile, 1);
    const bool has_capture =
        mw_points_captured(points, 0) || mw_points_captured(points, mw_points_count(points) - 1);
    size_t first;
    if (has_capture && (compares || want.draws || sets_a_list(arguments)))
        return mw_fail_usage(error,
                             "a capture is explained alone, on one profile. To compare or draw, give one "
                             "of its case files; predict takes several profiles");
    if (compares || want.draws || !mw_cli_is_program(points, &first))
        return explain_launches(arguments, points, want, error);
    if (first > 0)
        fprintf(stderr, "Explaining the sweep's last point; --set NAME=VALUE picks another.\n");
    return mw_cli_explain_program(arguments, points, first, !mw_argument(arguments, &option_no_advice),
                                  error);
}

static bool run(const mw_arguments *arguments, mw_error *error)
{
    if (mw_argument_at(arguments, &mw_option_profile, 2))
        return mw_fail_usage(error, "explain compares two profiles; predict takes any number");
    wishes want;
    mw_points *points = read_wishes(arguments, &want, error) ? mw_cli_points(arguments, true, error) : NULL;
    const bool ok = points && explain(arguments, points, want, error);
    mw_points_close(points);
    return ok;
}

MW_COMMAND(explain, "INPUT [INPUT]", 1, 2,
           "say where the bandwidth goes and what to change, or compare two inputs, profiles or values",
           &mw_option_profile, MW_INPUT_OPTIONS, &option_draw, &option_fixes, &option_no_advice,
           &mw_option_exact, &mw_option_format);
