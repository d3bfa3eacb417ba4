/* Skims groups ahead of the survey, on several threads. Each has an outline of its own, so this serves only
 * where no group's work depends on the groups before it. */
#ifndef MEMWALL_MODEL_SAMPLING_SCOUTS_H
#define MEMWALL_MODEL_SAMPLING_SCOUTS_H

#include "model/sampling/skim.h"

/* A stride of groups, of which one is to be skimmed. */
typedef struct {
    uint64_t first, index;

    uint64_t alike; /* mw_count_alike of the first */
    bool has_ended; /* otherwise it failed, ran too long or was not needed, and is left to the survey */
    mw_skimmed skimmed;
} mw_scouted;

typedef struct {
    mw_workload *workload;
    const mw_hardware *hardware;
    unsigned threads;
    double allowance;  /* for sampling the outlines' loops */
    double most_steps; /* for a group */

    /* The rest starts as zeros. */
    struct mw_scout *scouts;
    mw_scouted *strides;
    mw_site_work *sites;
    size_t capacity, count;
    uint64_t stride;
    _Atomic size_t taken;
} mw_scouts;

bool mw_can_scout(const mw_workload *workload, const mw_workload *outline);

/* Makes room for `capacity` strides, unless it has. */
bool mw_scouts_prepare(mw_scouts *scouts, mw_error *error);

/* Visits `count` strides, whose `first` and `index` are set, as far as the first that does not end. */
void mw_scouts_run(mw_scouts *scouts, size_t count, uint64_t stride);
void mw_scouts_release(mw_scouts *scouts);

/* Whether a proof serves for a stride better than a sample does. */
static inline bool mw_proof_covers(uint64_t alike, uint64_t stride)
{
    return alike >= stride && alike > 1;
}

#endif
