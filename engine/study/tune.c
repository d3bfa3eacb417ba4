/* Ranks a case's variants by their predicted times, and measures the best few. See docs/tune.md. */
#include "engine/study/study.h"

#include "base/alloc.h"
#include "base/params.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A variant is tied with a better one unless it is predicted to take this much longer. The predictions' own
 * intervals would tie nearly all, but most of that error is common to the variants of one kernel. */
#define TIE_FACTOR 1.05

/* Variants may differ in their padding and scratch space. Beyond this they work on different problems. */
#define SAME_PROBLEM_FACTOR 1.25

/* More variants than this are screened with rough samples. The best are then predicted in full, in rounds,
 * until all of a round's times are within this factor of their rough ones. */
enum { MOST_UNSCREENED = 24, ROUND_VARIANTS = 4, MOST_ROUNDS = 3 };
#define AGREEING_FACTOR 1.03

typedef struct {
    mw_study *study;
    mw_outcome *outcomes;
    size_t *order; /* the valid points, the best first */
    size_t count;
    double *observed; /* parallel to `order`: 0 if it was not measured, and NaN if it failed on the device */
} ranking;

/* Such as launch=scan in a sequence of several. */
static bool has_other_launch(const mw_points *points, size_t index, const char *first_label, mw_error *error)
{
    const char *name;
    char *label = mw_points_label(points, index, &name, error);
    mw_param_span first, own;
    const bool differs = label && mw_find_param(first_label, "launch", &first) &&
                         mw_find_param(label, "launch", &own) && strcmp(first.value, own.value) != 0;
    free(label);
    return differs;
}

static bool check_variants(const mw_points *points, mw_error *error)
{
    const size_t count = mw_points_count(points);
    if (mw_points_profile_count(points) != 1)
        return mw_fail_usage(error, "variants are ranked on one profile");
    for (size_t k = 0; k < count; k++)
        if (mw_points_captured(points, k))
            return mw_fail_usage(error,
                                 "a capture's launches are not variants of one kernel: tune one of its "
                                 "case files, with the parameters to try");
    const char *name;
    char *first = mw_points_label(points, 0, &name, error);
    bool ok = first != NULL;
    for (size_t k = 1; ok && k < count; k++)
        if (mw_points_is_sequence(points, k) && has_other_launch(points, k, first, error))
            ok = mw_fail_usage(error, "%s is a sequence: pick the launch to tune with --set launch=NAME",
                               name);
    free(first);
    return ok;
}

static int by_time(const void *a, const void *b, void *outcomes)
{
    const size_t first = *(const size_t *)a, second = *(const size_t *)b;
    const double gap =
        ((const mw_outcome *)outcomes)[first].seconds - ((const mw_outcome *)outcomes)[second].seconds;
    return gap < 0 || (gap == 0 && first < second) ? -1 : 1;
}

static const char *label_at(const ranking *r, size_t place)
{
    return mw_table_text(r->outcomes[r->order[place]].row, 0, "params");
}

static bool has_remark(const ranking *r, size_t place, const char *remark)
{
    const char *own = r->outcomes[r->order[place]].remark;
    return own && strcmp(own, remark) == 0;
}

/* Variants mostly share their cautions, so each is told once, with the best variant that has it. */
static void tell_remarks(const ranking *r)
{
    for (size_t k = 0; k < r->count; k++) {
        const mw_outcome *outcome = &r->outcomes[r->order[k]];
        size_t first = 0, others = 0;
        while (outcome->remark && !has_remark(r, first, outcome->remark))
            first++;
        if (!outcome->remark || first < k)
            continue;
        for (size_t later = k + 1; later < r->count; later++)
            others += has_remark(r, later, outcome->remark);
        fputs("memwall: ", r->study->notes);
        mw_write_point_name(outcome->row, 0, r->study->notes);
        if (others)
            fprintf(r->study->notes, " and %zu more", others);
        fprintf(r->study->notes, ": %s\n", outcome->remark);
    }
}

/* The smallest problem would win, whatever its variant. */
static void caution_about_sizes(const ranking *r)
{
    size_t least = 0, most = 0;
    for (size_t k = 0; k < r->count; k++) {
        const double bytes = r->outcomes[r->order[k]].buffer_bytes;
        least = bytes < r->outcomes[r->order[least]].buffer_bytes ? k : least;
        most = bytes > r->outcomes[r->order[most]].buffer_bytes ? k : most;
    }
    const double low = r->outcomes[r->order[least]].buffer_bytes,
                 high = r->outcomes[r->order[most]].buffer_bytes;
    if (high > SAME_PROBLEM_FACTOR * low)
        fprintf(
            r->study->notes,
            "These variants may not do the same work: their buffers take from %s (%s) to %s (%s). The ranks "
            "go by time alone, so give a size one value with --set.\n",
            mw_bytes_text(low).text, label_at(r, least), mw_bytes_text(high).text, label_at(r, most));
}

static void add_observed(const ranking *r, size_t place)
{
    const double seconds = r->observed[place] > 0 ? r->observed[place] : NAN;
    size_t faster = 0;
    for (size_t k = 0; seconds > 0 && k < r->count; k++)
        faster += r->observed[k] > 0 && r->observed[k] < seconds;
    if (r->study->is_brief)
        mw_table_set_text(r->study->rows, "observed", seconds > 0 ? mw_seconds_text(seconds).text : "");
    else
        mw_table_set_number(r->study->rows, "observed_seconds", seconds);
    mw_table_set_number(r->study->rows, r->study->is_brief ? "observed rank" : "observed_rank",
                        seconds > 0 ? (double)faster + 1 : NAN);
}

/* A tie is measured from its first member, so that small steps cannot chain it to any length. As in sport,
 * the rank after three firsts is 4. Returns how many share the first. */
static size_t add_rows(const ranking *r, bool was_measured)
{
    size_t rank = 0, ranked = 0, firsts = 0;
    double tied_until = -1;
    for (size_t k = 0; k < r->count; k++) {
        const mw_outcome *outcome = &r->outcomes[r->order[k]];
        if (isnan(r->observed[k]))
            continue;
        ranked++;
        if (outcome->seconds > tied_until) {
            rank = ranked;
            tied_until = TIE_FACTOR * outcome->seconds;
        }
        firsts += rank == 1;
        mw_table_copy_row(r->study->rows, outcome->row, 0);
        mw_table_set_number(r->study->rows, "rank", (double)rank);
        if (was_measured)
            add_observed(r, k);
        if (!r->study->is_brief)
            mw_table_set_text(r->study->rows, "sample", outcome->is_rough ? "rough" : "full");
    }
    return firsts;
}

static void conclude(const ranking *r, size_t firsts)
{
    size_t best = 0, measured = 0;
    for (size_t k = 0; k < r->count; k++) {
        best =
            r->observed[k] > 0 && !(r->observed[best] > 0 && r->observed[best] <= r->observed[k]) ? k : best;
        measured += r->observed[k] > 0;
    }
    FILE *out = r->study->notes;
    size_t rough = 0;
    for (size_t k = 0; k < r->count; k++)
        rough += r->outcomes[r->order[k]].is_rough;
    if (rough && r->study->is_brief)
        fprintf(
            out,
            "%zu of the %zu variants were predicted from rough samples. --thorough predicts all in full.\n",
            rough, r->count);
    if (measured) {
        fprintf(out, "The fastest of the %zu measured is ", measured);
        mw_write_point_name(r->outcomes[r->order[best]].row, 0, out);
        fprintf(out, ", at %s.\n", mw_seconds_text(r->observed[best]).text);
    }
    if (firsts > 1 && firsts > measured)
        fprintf(out, "The model cannot tell the first %zu variants apart. Measuring them would.\n", firsts);
}

static bool measure_the_best(const ranking *r, size_t wanted, mw_error *error)
{
    const mw_shortlist list = {r->order, r->count, wanted, mw_table_new(error), r->observed};
    const bool ok = list.rows && mw_study_measure_some(r->study, &list, error);
    mw_table_free(list.rows);
    return ok;
}

static void sort_outcomes(ranking *r)
{
    r->count = 0;
    for (size_t k = 0; k < mw_points_count(r->study->points); k++)
        if (r->outcomes[k].row)
            r->order[r->count++] = k;
    qsort_r(r->order, r->count, sizeof *r->order, by_time, r->outcomes);
}

static bool refine_the_best(ranking *r, mw_error *error)
{
    bool agrees = false;
    for (unsigned round = 0; round < MOST_ROUNDS && !agrees; round++) {
        size_t list[ROUND_VARIANTS], count = 0;
        double rough[ROUND_VARIANTS];
        for (size_t k = 0; k < r->count && count < ROUND_VARIANTS; k++)
            if (r->outcomes[r->order[k]].is_rough) {
                rough[count] = r->outcomes[r->order[k]].seconds;
                list[count++] = r->order[k];
            }
        if (!mw_study_refine(r->study, r->outcomes, list, count, error))
            return false;
        agrees = true;
        for (size_t k = 0; k < count; k++)
            agrees &= fabs(log(r->outcomes[list[k]].seconds / rough[k])) < log(AGREEING_FACTOR);
        sort_outcomes(r);
    }
    return true;
}

static bool rank_outcomes(ranking *r, size_t measured, mw_error *error)
{
    sort_outcomes(r);
    if (!refine_the_best(r, error))
        return false;
    if (r->count == 0)
        return true;
    if (measured && !measure_the_best(r, measured, error))
        return false;
    const size_t firsts = add_rows(r, measured > 0);
    mw_points_tell_constraints(r->study->points, r->study->notes);
    tell_remarks(r);
    caution_about_sizes(r);
    conclude(r, firsts);
    return true;
}

bool mw_study_tune(mw_study *study, size_t measured, mw_error *error)
{
    const size_t count = mw_points_count(study->points);
    /* A device that cannot be opened is found before the predictions, and not after them. */
    const bool is_ready = check_variants(study->points, error) &&
                          (!measured || mw_study_measure_some(study, &(mw_shortlist){0}, error));
    mw_outcome *outcomes =
        is_ready ? mw_study_outcomes(
                       study, count > MOST_UNSCREENED && !study->is_thorough ? MW_ANALYSE_ROUGH : 0, error)
                 : NULL;
    if (!outcomes)
        return false;
    ranking r = {study, outcomes, mw_alloc(count, sizeof *r.order, error), 0,
                 mw_alloc(count, sizeof *r.observed, error)};
    const bool ok = r.order && r.observed && rank_outcomes(&r, measured, error);
    free(r.order);
    free(r.observed);
    mw_outcomes_free(outcomes, count);
    return ok;
}
