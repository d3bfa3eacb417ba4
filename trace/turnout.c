/* One group stands for each run of groups that are proven alike, so a bounds check costs three groups and
 * gives an exact count. After a few runs, the rest of the launch is sampled. */
#include "trace/turnout.h"

#include "base/alloc.h"
#include "trace/walk.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RUNS = 16, SAMPLED_GROUPS = 64, GROUP_EVENTS = 1 << 14 };

typedef struct {
    const mw_workload *workload;
    uint64_t *busy_lanes; /* of each warp */
    unsigned busy_items, events;
} roll;

static bool note_lanes(void *context, unsigned warp, const mw_event *event, bool *stop, mw_error *error)
{
    (void)error;
    roll *r = context;
    if (event->kind == MW_REQUEST && r->workload->sites[event->site].space <= MW_CONSTANT) {
        r->busy_items += (unsigned)__builtin_popcountll(event->mask & ~r->busy_lanes[warp]);
        r->busy_lanes[warp] |= event->mask;
    }
    if (++r->events == GROUP_EVENTS) /* the others may yet have their turn */
        r->busy_items = r->workload->group_items;
    *stop = r->busy_items >= r->workload->group_items;
    return true;
}

static bool add_group(mw_workload *workload, uint64_t group, double weight, mw_turnout *turnout,
                      mw_error *error)
{
    roll r = {.workload = workload, .busy_lanes = mw_alloc(workload->group_warps, sizeof(uint64_t), error)};
    const bool ok = r.busy_lanes && mw_walk_group(workload, group, note_lanes, &r, error);
    turnout->busy_items += weight * r.busy_items;
    free(r.busy_lanes);
    return ok;
}

bool mw_count_turnout(mw_workload *workload, mw_turnout *turnout, mw_error *error)
{
    const uint64_t groups = workload->group_count;
    *turnout = (mw_turnout){.items = (double)groups * workload->group_items};
    workload->ops->rewind(workload);
    mw_sample_loops(workload, INFINITY); /* so that a long loop with no access takes no time */
    bool ok = true;
    uint64_t done = 0;
    for (unsigned run = 0; ok && run < MOST_RUNS && done < groups; run++) {
        const uint64_t alike = mw_count_alike(workload, done);
        ok = add_group(workload, done, (double)alike, turnout, error);
        done += alike;
    }
    const uint64_t left = groups - done, samples = left < SAMPLED_GROUPS ? left : SAMPLED_GROUPS;
    for (uint64_t k = 0; ok && k < samples; k++)
        ok = add_group(workload, done + mw_sample_group(left, samples, k), (double)left / (double)samples,
                       turnout, error);
    turnout->is_exact = samples == left;
    mw_sample_loops(workload, 0);
    workload->ops->rewind(workload);
    return ok;
}

typedef struct {
    char text[32];
} count_text;

static count_text spell(double count, bool is_exact)
{
    static const char *const units[] = {"", " Ki", " Mi", " Gi"};
    size_t unit = 0;
    for (; unit + 1 < MW_COUNT(units) && (is_exact ? count > 0 && fmod(count, 1024) == 0 : count >= 10240);
         unit++)
        count /= 1024;
    count_text spelt;
    snprintf(spelt.text, sizeof spelt.text, "%s%.0f%s", is_exact ? "" : "about ", count, units[unit]);
    return spelt;
}

mw_sentence mw_describe_turnout(const mw_turnout *turnout, bool is_cuda)
{
    mw_sentence said;
    const char *none = turnout->is_exact ? "none" : "few or none";
    mw_phrase(said.text, sizeof said.text, is_cuda, "%s%s of %s work-items touch%s memory",
              turnout->busy_items > 0 ? "only " : none,
              turnout->busy_items > 0 ? spell(turnout->busy_items, turnout->is_exact).text : "",
              spell(turnout->items, true).text, turnout->busy_items == 1 ? "es" : "");
    return said;
}
