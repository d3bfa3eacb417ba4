#include "model/sampling/scouts.h"

#include "base/alloc.h"
#include "base/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { ROOM_BYTES = 1 << 20, FEWEST_STRIDES = 8 };

typedef struct mw_scout {
    mw_workload *outline;
    mw_skimmer *skimmer;
} scout;

/* An atomic's heat depends on the words that earlier groups updated. */
bool mw_can_scout(const mw_workload *workload, const mw_workload *outline)
{
    for (size_t k = 0; k < outline->site_count; k++)
        if (outline->sites[k].access == MW_ATOMIC && outline->sites[k].space == MW_GLOBAL)
            return false;
    return workload->ops->open_outline && !outline->steers_itself;
}

bool mw_scouts_prepare(mw_scouts *scouts, mw_error *error)
{
    if (scouts->scouts)
        return true;
    mw_workload *workload = scouts->workload;
    scouts->capacity =
        FEWEST_STRIDES + ROOM_BYTES / (sizeof(mw_scouted) + workload->site_count * sizeof(mw_site_work));
    scouts->scouts = mw_alloc(scouts->threads, sizeof(scout), error);
    scouts->strides = mw_alloc(scouts->capacity, sizeof(mw_scouted), error);
    scouts->sites = mw_alloc(scouts->capacity * workload->site_count, sizeof(mw_site_work), error);
    if (!scouts->scouts || !scouts->strides || !scouts->sites)
        return false;
    for (scout *own = scouts->scouts; own < scouts->scouts + scouts->threads; own++) {
        if (!(own->outline = workload->ops->open_outline(workload, error)) ||
            !(own->skimmer = mw_skimmer_new(own->outline, scouts->hardware, 1, error)))
            return false;
        mw_sample_loops(own->outline, scouts->allowance);
    }
    return true;
}

/* The survey meets a failure again when it runs the group itself, and so reports the same one as it would
 * alone. */
static void visit(const mw_scouts *scouts, const scout *own, size_t place, mw_error *ignored)
{
    mw_scouted *found = &scouts->strides[place];
    found->alike = mw_count_alike(own->outline, found->first);
    found->has_ended = false;
    mw_skimmed *group = mw_proof_covers(found->alike, scouts->stride)
                            ? NULL
                            : mw_skimmer_open(own->skimmer, 0, found->index, ignored);
    if (!group)
        return;
    while (group->group && group->steps <= scouts->most_steps && mw_skim(own->skimmer, group, ignored))
        continue;
    if (group->group) {
        mw_skimmer_cut(own->skimmer, group);
        return;
    }
    const size_t sites = scouts->workload->site_count;
    found->has_ended = true;
    found->skimmed = *group;
    found->skimmed.work.sites =
        memcpy(scouts->sites + place * sites, group->work.sites, sites * sizeof(mw_site_work));
}

/* After a stride that is left to the survey, the rest may never be wanted, and may all be endless. */
static bool run_scout(void *context, size_t index, mw_error *error)
{
    mw_scouts *scouts = context;
    for (size_t place; (place = atomic_fetch_add(&scouts->taken, 1)) < scouts->count;) {
        visit(scouts, &scouts->scouts[index], place, error);
        if (!scouts->strides[place].has_ended)
            atomic_store(&scouts->taken, scouts->count);
    }
    return true;
}

void mw_scouts_run(mw_scouts *scouts, size_t count, uint64_t stride)
{
    mw_error unused;
    scouts->count = count;
    scouts->stride = stride;
    scouts->taken = 0;
    (void)mw_parallel_for(scouts->threads, scouts->threads, run_scout, scouts, &unused);
}

void mw_scouts_release(mw_scouts *scouts)
{
    for (unsigned k = 0; scouts->scouts && k < scouts->threads; k++) {
        mw_skimmer_free(scouts->scouts[k].skimmer);
        mw_workload_close(scouts->scouts[k].outline);
    }
    free(scouts->scouts);
    free(scouts->strides);
    free(scouts->sites);
}
