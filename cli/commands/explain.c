/* memwall explain: where one launch's bandwidth goes and what to change, or how two launches differ. */
#include "cli/inputs.h"

#include "explain/compare.h"
#include "explain/draw.h"
#include "explain/explain.h"
#include "explain/fixes.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const mw_option option_draw = {"draw", 0, NULL, "also draw which lanes touch which sectors and banks"};
static const mw_option option_fixes = {"fixes", 0, NULL,
                                       "print only a table of the performance issues and their fixes"};
static const mw_option option_no_advice = {"no-advice", 0, NULL, "do not look for fixes, which is quicker"};

/* What was asked for. */
typedef struct {
    const mw_arguments *arguments;
    mw_format_kind format;
    bool exact, draws, advises, lists_fixes;
} wishes;

/* One launch on one profile, and all that is found out about it. */
typedef struct {
    mw_point *point;
    mw_analysis found;
} subject;

static bool study(const mw_points *points, size_t index, const wishes *want, subject *s, mw_error *error)
{
    const unsigned flags = MW_ANALYSE_ACCESSES | (want->exact ? MW_ANALYSE_EXACT : 0) |
                           (want->draws ? MW_ANALYSE_SURVEY : 0) | (want->advises ? MW_ANALYSE_ADVICE : 0);
    s->point = mw_points_get(points, index, error);
    return s->point && mw_point_analyse(s->point, flags, &s->found, error);
}

static void release(subject *s)
{
    mw_analysis_release(&s->found);
    mw_point_free(s->point);
}

/* Whether the label, "a=1 b=2", has the name of this setting, "b=2,3". */
static bool is_in_label(const char *setting, const char *label)
{
    const size_t length = strcspn(setting, "=");
    for (const char *at = label; *at; at += strcspn(at, " "), at += *at == ' ')
        if (strncasecmp(at, setting, length) == 0 && at[length] == '=')
            return true;
    return false;
}

/* With every --set, so that a what-if is never taken for the real hardware. */
static void print_title(const char *prefix, const mw_point *point, const wishes *want)
{
    const char *kernel = point->trace ? mw_trace_describe(point->trace, point->trace_kernel)->name : "";
    printf("%s%s%s%s", prefix, point->case_name, *point->label ? " " : "", point->label);
    const char *setting;
    for (size_t k = 0; (setting = mw_argument_at(want->arguments, &mw_option_set, k)); k++)
        if (!is_in_label(setting, point->label))
            printf(" %s", setting);
    if (*kernel)
        printf(" (%.60s)", kernel);
    printf(" on %s\n", mw_profile_name(point->profile));
}

static void print_details(const subject *s, const wishes *want)
{
    mw_explain_accesses(s->found.rows, s->found.row_count, stdout);
    putchar('\n');
    if (want->advises) {
        mw_explain_fixes(&s->found.advice, &s->found.prediction, stdout);
        putchar('\n');
    }
    mw_explain_footnote(&s->found.prediction, stdout);
    if (want->draws) {
        putchar('\n');
        mw_draw_accesses(s->found.workload, &s->found.survey, s->point->profile, s->found.rows,
                         s->found.row_count, stdout);
    }
}

static void print_one(const subject *s, const wishes *want)
{
    print_title("", s->point, want);
    putchar('\n');
    mw_explain_summary(&s->found.prediction, stdout);
    putchar('\n');
    print_details(s, want);
}

static void print_pair(const subject *pair, const wishes *want)
{
    print_title("A: ", pair[0].point, want);
    print_title("B: ", pair[1].point, want);
    putchar('\n');
    mw_explain_difference(&pair[0].found.prediction, &pair[1].found.prediction, stdout);
    for (size_t k = 0; k < 2; k++) {
        print_title(k ? "\nB: " : "\nA: ", pair[k].point, want);
        print_details(&pair[k], want);
    }
}

static bool print_table(const subject *subjects, size_t count, const wishes *want, mw_error *error)
{
    mw_table *table = mw_table_new(error);
    for (const subject *s = subjects; table && s < subjects + count; s++) {
        const mw_point *point = s->point;
        const char *profile = mw_profile_name(point->profile);
        if (want->lists_fixes)
            mw_tabulate_fixes(&s->found.advice, &s->found.prediction, point->case_name, point->label, profile,
                              table);
        else
            mw_tabulate_accesses(s->found.rows, s->found.row_count, point->case_name, point->label, profile,
                                 table);
    }
    if (table && want->lists_fixes && !mw_table_rows(table))
        fputs("None of the usual performance issues was found.\n", stderr);
    const bool ok = table && mw_table_write(table, want->format, stdout, error);
    mw_table_free(table);
    return ok;
}

static bool read_wishes(const mw_arguments *arguments, wishes *want, mw_error *error)
{
    const bool declines = mw_argument(arguments, &option_no_advice);
    want->arguments = arguments;
    want->exact = mw_argument(arguments, &mw_option_exact);
    want->draws = mw_argument(arguments, &option_draw);
    want->lists_fixes = mw_argument(arguments, &option_fixes);
    if (!mw_argument_format(arguments, &want->format, error))
        return false;
    if (want->lists_fixes && declines)
        return mw_fail_usage(error, "--fixes and --no-advice contradict each other");
    if (want->draws && (want->lists_fixes || want->format != MW_FORMAT_TABLE))
        return mw_fail_usage(error, "--draw goes with the plain explanation, not with --fixes or --format");
    want->advises = want->lists_fixes || (!declines && want->format == MW_FORMAT_TABLE);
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

static bool run(const mw_arguments *arguments, mw_error *error)
{
    if (mw_argument_at(arguments, &mw_option_profile, 2))
        return mw_fail_usage(error, "explain compares two profiles; predict takes any number");
    wishes want;
    mw_points *points = read_wishes(arguments, &want, error) ? mw_cli_points(arguments, true, error) : NULL;
    if (!points)
        return false;
    size_t chosen[2];
    const size_t count = choose_points(arguments, points, chosen);
    want.advises &= count == 1 || want.lists_fixes;
    subject subjects[2] = {{0}};
    bool ok = true;
    for (size_t k = 0; ok && k < count; k++)
        ok = study(points, chosen[k], &want, &subjects[k], error);
    if (ok && (want.lists_fixes || want.format != MW_FORMAT_TABLE))
        ok = print_table(subjects, count, &want, error);
    else if (ok)
        (count > 1 ? print_pair : print_one)(subjects, &want);
    release(&subjects[0]);
    release(&subjects[1]);
    mw_points_close(points);
    return ok;
}

static const mw_option *const options[] = {
    &mw_option_profile, MW_INPUT_OPTIONS, &option_draw,      &option_fixes,
    &option_no_advice,  &mw_option_exact, &mw_option_format, NULL};

const mw_command mw_command_explain = {
    .name = "explain",
    .inputs = "INPUT [INPUT]",
    .min_inputs = 1,
    .max_inputs = 2,
    .summary = "say where the bandwidth goes and what to change, or compare two inputs, profiles or values",
    .options = options,
    .run = run,
};
