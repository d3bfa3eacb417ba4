/* Circular binary segmentation (Olshen and others, 2004): the run whose mean differs most surely from the
 * rest's is taken out as a phase, and then the rest is searched again. */
#include "model/sampling/phases.h"

#include <math.h>
#include <stdlib.h>

/* Student's t of the difference. It is high because every run is tried. */
#define LEAST_SCORE 7.0

enum { FEWEST_GLIMPSES = 3 };

/* Smaller differences are not worth a window: a fifth more passes, or a range three times as wide. */
static const double least_change[MW_TRAIT_COUNT] = {0.18, 1.1};

typedef struct {
    size_t first, end;
    double score;
} run;

typedef struct {
    double count, sum, squares;
} moments;

static void add(moments *m, double value)
{
    if (!isnan(value))
        *m = (moments){m->count + 1, m->sum + value, m->squares + value * value};
}

static void find_best_run(const mw_glimpse *glimpses, size_t count, mw_trait trait, run *best)
{
    moments all = {0};
    for (size_t k = 0; k < count; k++)
        add(&all, glimpses[k].traits[trait]);
    const double scatter = all.squares - all.sum * all.sum / all.count, least = least_change[trait];
    for (size_t first = 0; scatter > least * least && first < count; first++) {
        moments in = {0};
        for (size_t end = first + 1; end <= count && 2 * in.count < all.count; end++) {
            add(&in, glimpses[end - 1].traits[trait]);
            const double out = all.count - in.count;
            if (in.count < FEWEST_GLIMPSES || out < FEWEST_GLIMPSES)
                continue;
            const double change = in.sum / in.count - (all.sum - in.sum) / out;
            if (fabs(change) < least)
                continue;
            const double explained = change * change * in.count * out / all.count;
            const double score =
                sqrt(explained * (all.count - 2) / fmax(scatter - explained, least * least / 16));
            if (score > best->score)
                *best = (run){first, end, score};
        }
    }
}

static int by_group(const void *left, const void *right)
{
    const mw_glimpse *a = left, *b = right;
    return (a->group > b->group) - (a->group < b->group);
}

static uint64_t halfway_before(const mw_glimpse *glimpse)
{
    return glimpse->group - (glimpse->group - glimpse[-1].group) / 2;
}

mw_phases mw_find_phases(mw_glimpse *glimpses, size_t count)
{
    mw_phases phases = {.count = 1};
    qsort(glimpses, count, sizeof *glimpses, by_group);
    for (; phases.count < MW_MOST_PHASES; phases.count++) {
        run best = {.score = LEAST_SCORE};
        for (mw_trait trait = 0; trait < MW_TRAIT_COUNT; trait++)
            find_best_run(glimpses, count, trait, &best);
        if (best.end == 0)
            break;
        phases.first[phases.count] = best.first > 0 ? halfway_before(&glimpses[best.first]) : 0;
        phases.end[phases.count] = best.end < count ? halfway_before(&glimpses[best.end]) : UINT64_MAX;
        for (size_t k = best.first; k < best.end; k++)
            for (mw_trait trait = 0; trait < MW_TRAIT_COUNT; trait++)
                glimpses[k].traits[trait] = NAN;
    }
    return phases;
}

unsigned mw_phase_of(const mw_phases *phases, uint64_t group)
{
    for (unsigned k = 1; k < phases->count; k++)
        if (group >= phases->first[k] && group < phases->end[k])
            return k;
    return 0;
}

uint64_t mw_next_phase_change(const mw_phases *phases, uint64_t group)
{
    uint64_t next = UINT64_MAX;
    for (unsigned k = 1; k < phases->count; k++) {
        const uint64_t change = phases->first[k] > group ? phases->first[k] : phases->end[k];
        next = change > group && change < next ? change : next;
    }
    return next;
}
