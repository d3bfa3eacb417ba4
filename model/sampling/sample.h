/* What the sampler knows of a launch, shared by its steps. sampler.c tells how they fit together. */
#ifndef MEMWALL_MODEL_SAMPLING_SAMPLE_H
#define MEMWALL_MODEL_SAMPLING_SAMPLE_H

#include "model/sampling/budget.h"
#include "model/sampling/pilot.h"
#include "model/sampling/strata.h"

typedef struct {
    mw_tally running;    /* in the present window */
    mw_tally kept;       /* from the windows that speak for it */
    double group_effort; /* a guess, for a group that is run in full */
    double importance;   /* a guess at the share of the launch's time that it decides */
    bool had_window;
    bool is_settled; /* it needs no further window */
} mw_stratum_sample;

typedef struct {
    mw_workload *workload;
    const mw_hardware *hardware;
    const mw_predict_options *options;
    const mw_budget *budget;
    mw_hierarchy *memory;
    mw_scheduler *scheduler;
    uint64_t wave_groups;
    mw_inheritance inheritance; /* if the options give earlier launches */

    mw_pilot pilot;
    mw_strata strata;
    mw_stratum_sample *samples; /* parallel to the strata */
    mw_tally pooled;            /* all that the windows measured */
    mw_tally warming;           /* and what they ran before that */
    mw_tally batch;             /* the latest part of that */
    double simulated_requests;
    bool is_whole; /* the launch was run from its start to its end */

    double *l3_misses; /* by site, once known: the share of its simulated misses of the L3 that stand */

    mw_tally *followed; /* one for each group of the first wave; see queues.c */
    size_t followed_count;
    bool has_moved_work; /* the groups of a whole run did not get the tasks that they got in the survey */
} mw_sample;

/* footprint.c: the room that the launch's data takes in the L2. */
double mw_footprint_bytes(const mw_sample *sample);

/* Whether that is at most this share of the L2, so that no set overflows. */
#define MW_EASY_FIT 0.7
bool mw_fits_easily(const mw_sample *sample);

/* The room that one copy of a buffer's part of it takes. Buffer -1 includes private memory. */
double mw_buffer_bytes(const mw_sample *sample, int buffer);

/* Whether, going by the tally, each byte crosses the bus once or not at all. */
bool mw_streams_once(const mw_sample *sample, const mw_tally *tally);

/* A small buffer that many groups read, and that therefore stays in the L2. */
bool mw_is_common(const mw_sample *sample, int buffer);

/* How far a site's cost rests on what other SMs do, apart from their keeping common buffers in the L2. */
typedef enum { MW_UNSHARED, MW_SHARED_BY_NEIGHBOURS, MW_SHARED_BY_MANY } mw_sharing;
mw_sharing mw_sharing_of(const mw_sample *sample, size_t site);
mw_sharing mw_widest_sharing(const mw_sample *sample); /* of any site */

/* Whether the launch goes all over its data, and its other accesses come back to nothing. Unless the data
 * stays in the L2, a group must not come back to its own either. */
bool mw_is_scattered(const mw_sample *sample);

/* `sms` of the `units` that are in use, with their share of the L2 and of DRAM. */
mw_hardware mw_miniature_of(const mw_sample *sample, double sms, double units);

/* layout.c. Efforts are those of mw_stratum_sample. */
double mw_effort_between(const mw_sample *sample, uint64_t first, uint64_t end, size_t stratum);
#define MW_ALL_STRATA SIZE_MAX

/* The latest group from which those before `end` take this effort, or 0. */
uint64_t mw_group_before(const mw_sample *sample, uint64_t end, double effort);
uint64_t mw_median_member(const mw_sample *sample, size_t stratum);

/* Whether it has a fair part of the work both early and late in the launch. */
bool mw_is_everywhere(const mw_sample *sample, size_t stratum);

/* The first group of a wave that has this one as near its middle as can be. */
uint64_t mw_wave_around(const mw_sample *sample, uint64_t group);

/* Up to `most` of a stratum's groups, spread over it. Returns how many. */
size_t mw_list_members(const mw_sample *sample, size_t stratum, size_t most, uint64_t *groups);

/* queues.c: whether groups that steer each other do most of the work in one wave, and unevenly. */
bool mw_may_be_uneven_queue(const mw_sample *sample);

/* Before and after a whole run. The second leaves the groups' counts in their strata's `running`. */
bool mw_follow_groups(mw_sample *sample, mw_error *error);
void mw_sort_followed_groups(mw_sample *sample);
void mw_release_followed_groups(mw_sample *sample);

/* extrapolate.c: the largest sample of an atomic site in the other strata that are as hot, or NULL. The pool
 * would spread a hot band's crowding over the rest. */
const mw_counts *mw_sample_as_hot(const mw_sample *sample, size_t stratum, size_t site);

/* debt.c: adds the write-backs that the launch takes over from earlier ones, or takes off those that it
 * leaves to later ones. */
void mw_settle_debt(const mw_sample *sample, mw_traffic *traffic);

/* residency.c, for a device with an L3. The first sets `l3_misses` from the launch's traffic, and the second
 * corrects a site's counts by it. */
bool mw_find_residency(mw_sample *sample, const mw_traffic *traffic, mw_error *error);
void mw_apply_residency(const mw_sample *sample, size_t site, mw_counts *counts);

/* Fills in the traffic's counts, for which it must have room. */
void mw_extrapolate(const mw_sample *sample, mw_traffic *traffic);

#endif
