/* The survey goes through the groups in order. One group serves for all those that are proven to be like it.
 * Once a sixteenth of its budget is spent, the survey takes one group at random from each stride, and makes
 * the stride as long as the rest of the budget needs.
 *
 * Where groups steer each other through memory, as with a work queue or a loop of compare-and-swap, a wave of
 * them takes turns. Strides are then of whole waves, so that neighbours still meet. */
#include "model/sampling/survey.h"

#include "base/alloc.h"
#include "model/memory/mapping.h"

#include <math.h>
#include <stdlib.h>

/* Budgets, in the steps of mw_sampling. A hundred million take about a second. */
#define REGULAR_STEPS 8e6
#define IRREGULAR_STEPS 600e6
#define SAMPLED_LOOP_ERROR 0.01
#define PROOF_STEPS 50.0
#define REQUEST_STEPS 16.0

/* However dear its groups, a launch gets this many. */
enum { FEWEST_STRIDES = 16, REMEMBERED_GROUPS = 256 };

/* The groups for which one stands. */
typedef struct {
    mw_skimmed *skimmed; /* NULL if the place is empty */
    uint64_t first, count, index;
    bool is_proven;
} place;

typedef struct {
    mw_workload *outline;
    const mw_predict_options *options;
    mw_skimmer *skimmer;
    mw_strata *strata;
    mw_doubt *doubt;
    place *places;
    size_t place_count;

    uint64_t next;                /* the first group for which none stands yet */
    uint64_t stride, batch_index; /* of the groups that are being started together */
    size_t batch_left;
    double budget, spent, group_steps; /* the last is a running mean */
    double size, last_size, variance, known_groups;
    bool has_guess;
} survey;

static uint64_t affordable_stride(survey *s)
{
    const double left = (double)(s->outline->group_count - s->next);
    if (s->spent < s->budget / 16)
        return 1;
    /* A sample of a third is hardly more use than a smaller one. */
    if (s->budget == IRREGULAR_STEPS && left * s->group_steps > 3 * s->budget)
        s->budget /= 4;
    const double wanted = ceil(left * s->group_steps / fmax(s->budget - s->spent, s->budget / 16));
    const double batches = s->place_count > 1 ? (double)s->place_count : FEWEST_STRIDES;
    return (uint64_t)fmax(
        fmin(wanted, fmin((double)s->outline->group_count / batches, left / (double)s->place_count)), 1);
}

static place choose_group(survey *s)
{
    if (s->batch_left == 0) {
        s->batch_left = s->place_count;
        s->stride = affordable_stride(s);
        s->batch_index =
            s->next + mw_scramble(mw_scramble((uint32_t)s->next + 1)) % s->stride * s->place_count;
        const uint64_t alike = s->place_count == 1 ? mw_count_alike(s->outline, s->next) : 1;
        s->spent += PROOF_STEPS * (1 + log2((double)alike));
        if (alike >= s->stride && alike > 1) {
            s->batch_left = 0;
            return (place){NULL, s->next, alike, s->next + alike / 2, true};
        }
    }
    s->batch_left--;
    return (place){NULL, s->next, s->stride, s->batch_index++, s->stride == 1};
}

/* The variance is that of systematic sampling, by successive differences (Wolter, 1984). */
static bool finish_group(survey *s, place *p, mw_error *error)
{
    const mw_skimmed *group = p->skimmed;
    const double count = (double)p->count, size = group->work.events + group->work.work[MW_PIPE_ISSUE];
    const double memory = fmin(fmax(1.0 / REMEMBERED_GROUPS, 64 * group->steps / s->budget), 0.25);
    s->group_steps += (s->group_steps > 0 ? memory : 1) * (group->steps + PROOF_STEPS - s->group_steps);
    if (!p->is_proven && s->size > 0)
        s->variance += count * (count - 1) * (size - s->last_size) * (size - s->last_size) / 2;
    s->size += count * size;
    s->last_size = size;
    s->known_groups += p->is_proven ? count : 1;
    s->has_guess |= group->has_guess;
    p->skimmed = NULL;
    return mw_strata_add(s->strata, p->first, p->count, p->index, &group->work, error);
}

/* A group that is still running long after the budget is spent may never end. */
static bool is_overdue(const survey *s, const mw_skimmed *group)
{
    return !s->options->exact && s->spent > 2 * IRREGULAR_STEPS &&
           group->steps * (double)s->place_count > IRREGULAR_STEPS / FEWEST_STRIDES;
}

static bool advance(survey *s, place *p, mw_error *error)
{
    const double before = p->skimmed ? p->skimmed->steps : 0;
    if (!p->skimmed) {
        *p = choose_group(s);
        s->next += p->count;
        p->skimmed = mw_skimmer_open(s->skimmer, (size_t)(p - s->places), p->index, error);
    }
    if (!p->skimmed || !mw_skim(s->skimmer, p->skimmed, error))
        return false;
    s->spent += p->skimmed->steps - before;
    if (p->skimmed->group && is_overdue(s, p->skimmed)) {
        mw_skimmer_cut(s->skimmer, p->skimmed);
        s->doubt->is_cut_short = true;
    }
    return p->skimmed->group || finish_group(s, p, error);
}

static bool visit_groups(survey *s, mw_error *error)
{
    const uint64_t count = s->outline->group_count;
    double reported = 0;
    for (bool is_busy = true; is_busy;) {
        is_busy = false;
        for (place *p = s->places; p < s->places + s->place_count; p++) {
            if (!p->skimmed && s->next == count)
                continue;
            is_busy = true;
            if (!advance(s, p, error))
                return false;
        }
        mw_skimmer_end_round(s->skimmer);
        if (s->spent > reported + REGULAR_STEPS) {
            reported = s->spent;
            mw_report_progress(s->options, "surveying",
                               count > s->place_count ? (double)s->next / (double)count
                                                      : s->spent / (2 * IRREGULAR_STEPS));
        }
    }
    return true;
}

static bool survey_outline(survey *s, uint64_t wave_groups, mw_error *error)
{
    mw_workload *outline = s->outline;
    const double groups = (double)outline->group_count;
    const bool is_regular = outline->is_regular && !outline->steers_itself;
    s->budget = s->options->exact ? INFINITY : is_regular ? REGULAR_STEPS : IRREGULAR_STEPS;
    s->strata->steers_itself = outline->steers_itself;
    s->place_count = outline->steers_itself ? wave_groups : 1;
    s->places = mw_alloc(s->place_count, sizeof *s->places, error);
    s->skimmer = mw_skimmer_new(outline, s->strata->hardware, s->place_count, error);
    outline->ops->rewind(outline);
    mw_sample_loops(outline, s->budget / REQUEST_STEPS / groups / outline->group_warps);
    if (!s->places || !s->skimmer || !visit_groups(s, error) || !mw_strata_finish(s->strata, error))
        return false;
    s->doubt->error = hypot(sqrt(s->variance) / s->size, s->has_guess ? SAMPLED_LOOP_ERROR : 0);
    s->doubt->surveyed = s->known_groups / groups;
    s->doubt->may_miss_tail = !outline->is_regular && s->known_groups < groups;
    s->doubt->misses_history = outline->steers_itself && s->known_groups < groups;
    return true;
}

bool mw_survey_launch(mw_workload *workload, const mw_predict_options *options, uint64_t wave_groups,
                      mw_strata *strata, mw_doubt *doubt, mw_error *error)
{
    survey s = {.outline =
                    workload->ops->open_outline ? workload->ops->open_outline(workload, error) : workload,
                .options = options,
                .strata = strata,
                .doubt = doubt};
    strata->group_count = workload->group_count;
    strata->site_count = workload->site_count;
    const bool ok = s.outline && survey_outline(&s, wave_groups, error);
    mw_skimmer_free(s.skimmer);
    free(s.places);
    if (s.outline != workload)
        mw_workload_close(s.outline);
    return ok;
}
