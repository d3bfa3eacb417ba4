/* The survey goes through the groups in order. One group serves for all those that are proven to be like it.
 * Once a sixteenth of its budget is spent, the survey takes one group at random from each stride, and makes
 * the stride as long as the rest of the budget needs.
 *
 * Where groups steer each other through memory, as with a work queue or a loop of compare-and-swap, a wave of
 * them takes turns. Strides are then of whole waves, so that neighbours still meet.
 *
 * Each stride's length depends on what all earlier groups cost, but it seldom changes. So with several
 * threads, scouts skim the groups that would be chosen if it stayed as it is. The survey goes on choosing as
 * it would alone, and takes their results for as long as its choices agree. */
#include "model/sampling/survey.h"

#include "base/alloc.h"
#include "model/memory/mapping.h"
#include "model/sampling/budget.h"
#include "model/sampling/scouts.h"

#include <math.h>
#include <stdlib.h>

/* In the steps of mw_sampling, of which a hundred million take about a third of a second. The first two are
 * the budgets if a loop depends on data, and if groups steer each other, which keeps the survey to one
 * thread. */
#define IRREGULAR_STEPS 400e6
#define STEERING_STEPS 300e6
#define REPORTED_STEPS 8e6
#define OVERDUE_STEPS 1200e6
#define SAMPLED_LOOP_ERROR 0.01
#define PROOF_STEPS 50.0
#define REQUEST_STEPS 16.0
#define LONG_GROUP_STEPS (OVERDUE_STEPS / 2 / FEWEST_STRIDES)

/* What makes it worth opening the scouts' outlines, and worth starting their threads. */
#define SCOUTED_LAUNCH_STEPS 500e3
#define SCOUTED_BATCH_STEPS 50e3

/* However dear its groups, a launch gets this many. */
enum { FEWEST_STRIDES = 16, REMEMBERED_GROUPS = 256, MOST_SCOUTS = 16 };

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
    bool may_cut_budget;
    double budget, spent, group_steps; /* the last is a running mean */
    double proof_steps, skim_steps;    /* of what is spent; apart, so that the second is exact in any order */
    double size, last_size, variance, known_groups;
    bool has_guess;

    mw_scouts scouts;
    uint64_t streak;               /* of strides in a row that were sampled, and as long as this one */
    mw_scouted *ahead, *ahead_end; /* the scouted ones that would continue it */
} survey;

static uint64_t affordable_stride(survey *s)
{
    const double left = (double)(s->outline->group_count - s->next);
    if (s->spent < s->budget / 16)
        return 1;
    /* A sample of a third is hardly more use than a smaller one. */
    if (s->may_cut_budget && left * s->group_steps > 3 * s->budget) {
        s->budget /= 4;
        s->may_cut_budget = false;
    }
    const double wanted = ceil(left * s->group_steps / fmax(s->budget - s->spent, s->budget / 16));
    const double batches = s->place_count > 1 ? (double)s->place_count : FEWEST_STRIDES;
    return (uint64_t)fmax(
        fmin(wanted, fmin((double)s->outline->group_count / batches, left / (double)s->place_count)), 1);
}

static void spend(survey *s, double proof_steps, double skim_steps)
{
    s->proof_steps += proof_steps;
    s->skim_steps += skim_steps;
    s->spent = s->proof_steps + s->skim_steps;
}

static uint64_t pick_in_stride(const survey *s, uint64_t first)
{
    return first + mw_scramble(mw_scramble((uint32_t)first + 1)) % s->stride * s->place_count;
}

/* They go as far as the streak has lasted, so at most half of their work is wasted. */
static bool send_scouts(survey *s, mw_error *error)
{
    const uint64_t left = (s->outline->group_count - s->next) / s->stride;
    uint64_t count = s->streak < left ? s->streak : left;
    if (s->scouts.threads < 2 || s->spent < SCOUTED_LAUNCH_STEPS || count < 2 ||
        (double)count * s->group_steps < SCOUTED_BATCH_STEPS || s->group_steps > LONG_GROUP_STEPS / 2)
        return true;
    if (!mw_scouts_prepare(&s->scouts, error))
        return false;
    count = count < s->scouts.capacity ? count : s->scouts.capacity;
    s->ahead = s->scouts.strides;
    s->ahead_end = s->ahead + count;
    for (uint64_t k = 0, first = s->next; k < count; k++, first += s->stride)
        s->ahead[k] = (mw_scouted){.first = first, .index = pick_in_stride(s, first)};
    mw_scouts_run(&s->scouts, count, s->stride);
    return true;
}

static void end_streak(survey *s)
{
    s->streak = 0;
    s->ahead = s->ahead_end;
}

/* Its group may be skimmed already. */
static bool choose_group(survey *s, place *p, mw_error *error)
{
    mw_scouted *scouted = NULL;
    if (s->batch_left == 0) {
        const uint64_t stride = affordable_stride(s);
        if (stride != s->stride)
            end_streak(s);
        s->stride = stride;
        if (s->ahead == s->ahead_end && !send_scouts(s, error))
            return false;
        scouted = s->ahead == s->ahead_end ? NULL : s->ahead++;
        const uint64_t alike = scouted               ? scouted->alike
                               : s->place_count == 1 ? mw_count_alike(s->outline, s->next)
                                                     : 1;
        spend(s, PROOF_STEPS * (1 + log2((double)alike)), 0);
        s->streak++;
        if (mw_proof_covers(alike, stride) || (scouted && !scouted->has_ended))
            end_streak(s);
        if (mw_proof_covers(alike, stride)) {
            *p = (place){NULL, s->next, alike, s->next + alike / 2, true};
            return true;
        }
        s->batch_left = s->place_count;
        s->batch_index = pick_in_stride(s, s->next);
    }
    s->batch_left--;
    *p = (place){scouted && scouted->has_ended ? &scouted->skimmed : NULL, s->next, s->stride,
                 s->batch_index++, s->stride == 1};
    return true;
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
    return !s->options->exact && s->spent > OVERDUE_STEPS &&
           group->steps * (double)s->place_count > LONG_GROUP_STEPS;
}

static bool advance(survey *s, place *p, mw_error *error)
{
    const double before = p->skimmed ? p->skimmed->steps : 0;
    if (!p->skimmed) {
        if (!choose_group(s, p, error))
            return false;
        s->next += p->count;
        if (!p->skimmed)
            p->skimmed = mw_skimmer_open(s->skimmer, (size_t)(p - s->places), p->index, error);
    }
    if (!p->skimmed || (p->skimmed->group && !mw_skim(s->skimmer, p->skimmed, error)))
        return false;
    spend(s, 0, p->skimmed->steps - before);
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
        if (s->spent > reported + REPORTED_STEPS) {
            reported = s->spent;
            mw_report_progress(s->options, "surveying",
                               count > s->place_count ? (double)s->next / (double)count
                                                      : s->spent / OVERDUE_STEPS);
        }
    }
    return true;
}

static bool survey_outline(survey *s, uint64_t wave_groups, mw_error *error)
{
    mw_workload *outline = s->outline;
    const mw_budget *budget = mw_budget_of(s->scouts.workload, s->options);
    const double groups = (double)outline->group_count;
    const bool is_regular = outline->is_regular && !outline->steers_itself;
    s->budget = s->options->exact        ? INFINITY
                : is_regular             ? budget->regular_steps
                : outline->steers_itself ? STEERING_STEPS
                                         : IRREGULAR_STEPS;
    s->may_cut_budget = !is_regular;
    s->strata->steers_itself = outline->steers_itself;
    s->place_count = outline->steers_itself ? wave_groups : 1;
    s->places = mw_alloc(s->place_count, sizeof *s->places, error);
    s->skimmer = mw_skimmer_new(outline, s->strata->hardware, s->place_count, error);
    outline->ops->rewind(outline);
    s->scouts.allowance = s->budget / REQUEST_STEPS / groups / outline->group_warps;
    mw_sample_loops(outline, s->scouts.allowance);
    if (mw_can_scout(s->scouts.workload, outline))
        s->scouts.threads = s->options->threads < MOST_SCOUTS ? s->options->threads : MOST_SCOUTS;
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
    survey s = {
        .outline = workload->ops->open_outline ? workload->ops->open_outline(workload, error) : workload,
        .options = options,
        .strata = strata,
        .doubt = doubt,
        .scouts = {.workload = workload, .hardware = strata->hardware, .most_steps = LONG_GROUP_STEPS}};
    strata->group_count = workload->group_count;
    strata->site_count = workload->site_count;
    const bool ok = s.outline && survey_outline(&s, wave_groups, error);
    mw_scouts_release(&s.scouts);
    mw_skimmer_free(s.skimmer);
    free(s.places);
    if (s.outline != workload)
        mw_workload_close(s.outline);
    return ok;
}
