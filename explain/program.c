#include "explain/program.h"

#include "base/dialect.h"
#include "base/text.h"
#include "explain/explain.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_COLUMNS = 28, MOST_ROWS = 20, MOST_FIXES = 3, MOST_REMARKS = 6 };

#define LEAST_GAIN 1.01 /* of the whole program, for a fix to be shown */

void mw_program_launch_take(mw_program_launch *launch, const mw_workload *workload,
                            const mw_prediction *prediction, const mw_advice *advice)
{
    launch->seconds = prediction->seconds;
    launch->low_seconds = prediction->low_seconds;
    launch->high_seconds = prediction->high_seconds;
    launch->limiter = prediction->limiter;
    launch->is_cuda = workload->is_cuda;
    if (advice->count > 0 && advice->fixes->seconds < prediction->seconds / MW_WORTHWHILE_GAIN)
        launch->fix = advice->fixes[0];
    launch->fix.file = NULL; /* it goes with the workload */
}

/* The time that all its launches took, or else would take. */
static double total_of(const mw_program_launch *launch)
{
    const double total = isnan(launch->observed_total_seconds) ? launch->launches * launch->seconds
                                                               : launch->observed_total_seconds;
    return isnan(total) ? 0 : total;
}

static int by_total(const void *left, const void *right)
{
    const mw_program_launch *a = left, *b = right;
    return total_of(a) != total_of(b) ? (total_of(a) < total_of(b)) - (total_of(a) > total_of(b))
                                      : strcmp(a->name, b->name);
}

/* Returns the program's time. */
static double rank(mw_program_launch *launches, size_t count)
{
    qsort(launches, count, sizeof *launches, by_total);
    double total = 0;
    for (size_t k = 0; k < count; k++)
        total += total_of(&launches[k]);
    return total;
}

static double saving_of(const mw_program_launch *launch)
{
    return launch->fix.seconds > 0 ? total_of(launch) * (1 - launch->fix.seconds / launch->seconds) : 0;
}

void mw_find_fusions(mw_program_launch *launches, size_t count)
{
    for (mw_program_launch *second = launches + 1; second < launches + count; second++) {
        mw_program_launch *first = second - 1;
        const double share =
            mw_fused_seconds(&first->fusion, &second->fusion) / (first->seconds + second->seconds);
        if (first->producer || first->launches != second->launches || !(share > 0) ||
            share * MW_WORTHWHILE_GAIN > 1 ||
            (1 - share) * (total_of(first) + total_of(second)) <= saving_of(first) + saving_of(second))
            continue;
        for (mw_program_launch *l = first; l <= second; l++) {
            l->fix = second->fusion.fix;
            l->fix.seconds = share * l->seconds;
            l->producer = first->name;
        }
    }
}

static bool shares_fix(const mw_program_launch *a, const mw_program_launch *b)
{
    if (a->producer || b->producer)
        return a->producer == b->producer;
    return a->fix.seconds > 0 && b->fix.seconds > 0 && a->fix.issue == b->fix.issue &&
           strcmp(a->entry, b->entry) == 0;
}

/* A change to a kernel reaches every launch of it that has the same fault. NaN with no fix. */
static double program_gain(const mw_program_launch *launches, size_t count, size_t index, double total)
{
    double saving = 0;
    for (size_t k = 0; k < count; k++)
        saving += shares_fix(&launches[k], &launches[index]) ? saving_of(&launches[k]) : 0;
    return saving > 0 ? total / (total - saving) : NAN;
}

static mw_short_text time_text(double seconds)
{
    return isnan(seconds) ? (mw_short_text){"-"} : mw_seconds_text(seconds);
}

/* "µ" is two bytes and one column. */
static void print_time(double seconds, FILE *out)
{
    const mw_short_text time = time_text(seconds);
    fprintf(out, " %*s", strstr(time.text, "µ") ? 10 : 9, time.text);
}

static void print_totals(const mw_program_launch *launches, size_t count, const char *device,
                         const char *profile, double total, FILE *out)
{
    double number = 0, predicted = 0, modelled = 0;
    for (const mw_program_launch *l = launches; l < launches + count; l++) {
        number += l->launches;
        predicted += isnan(l->seconds) ? 0 : l->launches * l->seconds;
        modelled += isnan(l->seconds) ? 0 : total_of(l);
    }
    char text[512];
    const int length = snprintf(text, sizeof text, "%.0f launch%s %s %s%s%.200s.", number,
                                number == 1 ? "" : "es", *device ? "took" : "should take",
                                mw_seconds_text(total).text, *device ? " on " : "", device);
    if (*device && modelled >= total && total > 0)
        snprintf(text + length, sizeof text - (size_t)length, " On %.60s the model predicts %s.", profile,
                 mw_seconds_text(predicted).text);
    else if (*device && modelled > 0)
        snprintf(text + length, sizeof text - (size_t)length,
                 " The model covers %s of that (%.0f%%), and predicts %s for it on %.60s.",
                 mw_seconds_text(modelled).text, floor(100 * modelled / total),
                 mw_seconds_text(predicted).text, profile);
    mw_print_wrapped(0, 0, text, out);
}

static void print_ranking(const mw_program_launch *launches, size_t count, double total, FILE *out)
{
    fprintf(out, "\n%-*s %8s %5s %9s %9s  %-18s %s\n", NAME_COLUMNS, "Launch", "times", "share", "observed",
            "predicted", "limiter", "best fix: program's gain");
    double hidden = 0;
    for (size_t k = 0; k < count; k++) {
        const mw_program_launch *l = &launches[k];
        hidden += k < MOST_ROWS ? 0 : total_of(l);
        if (k >= MOST_ROWS)
            continue;
        const double gain = program_gain(launches, count, k, total);
        fprintf(out, strlen(l->name) > NAME_COLUMNS ? "%s\n%*s" : "%s%*s", l->name,
                NAME_COLUMNS - (strlen(l->name) > NAME_COLUMNS ? 0 : (int)strlen(l->name)), "");
        fprintf(out, " %8.0f %4.0f%%", l->launches, total > 0 ? 100 * total_of(l) / total : 0);
        print_time(l->observed_seconds, out);
        print_time(l->seconds, out);
        fprintf(out, "  %-*s", gain > LEAST_GAIN ? 18 : 0,
                *l->limiter ? mw_reword(l->is_cuda, l->limiter).text : "not modelled");
        if (gain > LEAST_GAIN)
            fprintf(out, " %s: x %.2f", mw_reword(l->is_cuda, mw_issue_name(l->fix.issue)).text, gain);
        fputc('\n', out);
    }
    if (count > MOST_ROWS)
        fprintf(out, "%zu more take %.0f%% of the time; --format csv lists them all.\n", count - MOST_ROWS,
                100 * hidden / total);
}

/* The launch with the next largest gain below `above`, or `count`. */
static size_t next_fix(const mw_program_launch *launches, size_t count, double total, double above)
{
    size_t best = count;
    double most = LEAST_GAIN;
    for (size_t k = 0; k < count; k++) {
        const double gain = program_gain(launches, count, k, total);
        if (gain > most && gain < above && launches[k].producer != launches[k].name) {
            best = k;
            most = gain;
        }
    }
    return best;
}

static void print_fixes(const mw_program_launch *launches, size_t count, double total, FILE *out)
{
    double gain = INFINITY;
    for (size_t shown = 0, k; shown < MOST_FIXES && (k = next_fix(launches, count, total, gain)) < count;
         shown++) {
        const mw_program_launch *l = &launches[k];
        const double own = l->seconds / l->fix.seconds;
        char text[1024];
        gain = program_gain(launches, count, k, total);
        snprintf(text, sizeof text,
                 "%zu. %.100s%s%.100s: %s. %s. That makes %s %.*f times as fast, and all the launches "
                 "together %.2f times.",
                 shown + 1, l->name, l->producer ? ", after " : "", l->producer ? l->producer : "",
                 l->fix.evidence, l->fix.remedy, l->producer ? "the two" : "it", mw_gain_decimals(own), own,
                 gain);
        fputs(shown ? "" : "\nWhat to change\n", out);
        mw_print_wrapped(2, 5, text, out);
        mw_print_example(&l->fix, out);
    }
}

/* Each text once, under the costliest launch that has it. */
static void print_remarks(const mw_program_launch *launches, size_t count, bool are_predicted, FILE *out)
{
    size_t shown = 0;
    for (size_t k = 0; k < count && shown < MOST_REMARKS; k++) {
        const mw_program_launch *l = &launches[k];
        size_t first = k, others = 0;
        for (size_t other = count; other-- > 0;) {
            if (other != k && strcmp(launches[other].remark, l->remark) == 0) {
                first = other < first ? other : first;
                others++;
            }
        }
        if (!*l->remark || first < k || !isnan(l->seconds) != are_predicted)
            continue;
        char text[1024], more[48] = "";
        if (others)
            snprintf(more, sizeof more, " and %zu more", others);
        snprintf(text, sizeof text, "%.200s%s: %s.", l->name, more, l->remark);
        fputs(shown++ ? "" : are_predicted ? "\nCautions\n" : "\nNot modelled\n", out);
        mw_print_wrapped(2, 4, text, out);
    }
}

void mw_explain_program(mw_program_launch *launches, size_t count, const char *device, const char *profile,
                        FILE *out)
{
    const double total = rank(launches, count);
    print_totals(launches, count, device, profile, total, out);
    print_ranking(launches, count, total, out);
    print_fixes(launches, count, total, out);
    print_remarks(launches, count, false, out);
    print_remarks(launches, count, true, out);
}

void mw_tabulate_program(mw_program_launch *launches, size_t count, const char *profile, mw_table *table)
{
    const double total = rank(launches, count);
    for (size_t k = 0; k < count; k++) {
        const mw_program_launch *l = &launches[k];
        const bool has_fix = l->fix.seconds > 0;
        mw_table_add_row(table);
        mw_table_set_text(table, "case", l->name);
        mw_table_set_text(table, "entry", l->entry);
        mw_table_set_text(table, "profile", profile);
        mw_table_set_number(table, "launches", l->launches);
        mw_table_set_number(table, "time_share", total_of(l) / total);
        mw_table_set_number(table, "observed_seconds", l->observed_seconds);
        mw_table_set_number(table, "seconds", l->seconds);
        mw_table_set_number(table, "low_seconds", l->low_seconds);
        mw_table_set_number(table, "high_seconds", l->high_seconds);
        mw_table_set_text(table, "limiter", l->limiter);
        mw_table_set_text(table, "issue", has_fix ? mw_issue_name(l->fix.issue) : "");
        mw_table_set_text(table, "remedy", l->fix.remedy);
        mw_table_set_number(table, "gain", has_fix ? l->seconds / l->fix.seconds : NAN);
        mw_table_set_number(table, "program_gain", program_gain(launches, count, k, total));
        mw_table_set_text(table, "warning", isnan(l->seconds) ? "" : l->remark);
        mw_table_set_text(table, "reason", isnan(l->seconds) ? l->remark : "");
    }
}
