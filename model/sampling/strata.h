/* Sorts a launch's groups into strata: by their phase, by their length to within a factor of two, and by how
 * many of their atomics go to hot words. */
#ifndef MEMWALL_MODEL_SAMPLING_STRATA_H
#define MEMWALL_MODEL_SAMPLING_STRATA_H

#include "model/sampling/phases.h"
#include "model/sampling/skim.h"

typedef struct {
    unsigned phase, heat;
    int octave;
    double groups;
    mw_work work; /* of them all */
} mw_surveyed_stratum;

/* Consecutive groups that are taken to be like one of them. */
typedef struct {
    uint64_t first;
    uint64_t surveyed;
    uint32_t stratum;
} mw_run;

typedef struct {
    const mw_hardware *hardware;
    mw_phases phases;
    uint64_t group_count;
    size_t site_count;
    bool steers_itself; /* the outline does */

    mw_surveyed_stratum *strata;
    mw_run *runs;   /* in order, once finished */
    mw_cell *cells; /* likewise complete only then */
    size_t count, run_count, cell_count;

    struct mw_cell_key *cell_keys;
    size_t capacity, run_capacity, cell_capacity, key_capacity;
    uint64_t end;        /* of the groups added last */
    double first_cycles; /* lengths are relative to the first group's, so that equal ones stay together */
} mw_strata;

/* The groups from `first` are each taken to do the work of the one `surveyed`. */
bool mw_strata_add(mw_strata *strata, uint64_t first, uint64_t count, uint64_t surveyed, const mw_work *work,
                   mw_error *error);
bool mw_strata_finish(mw_strata *strata, mw_error *error);
void mw_strata_release(mw_strata *strata);

size_t mw_run_of(const mw_strata *strata, uint64_t group);

static inline size_t mw_stratum_of(const mw_strata *strata, uint64_t group)
{
    return strata->runs[mw_run_of(strata, group)].stratum;
}

static inline uint64_t mw_run_end(const mw_strata *strata, size_t run)
{
    return run + 1 < strata->run_count ? strata->runs[run + 1].first : strata->group_count;
}

#endif
