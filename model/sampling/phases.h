/* Runs of groups whose accesses differ in kind from the rest of the launch's, such as a sorted part of an
 * array of indices. */
#ifndef MEMWALL_MODEL_SAMPLING_PHASES_H
#define MEMWALL_MODEL_SAMPLING_PHASES_H

#include <stddef.h>
#include <stdint.h>

enum { MW_MOST_PHASES = 4 };

/* The logarithms of a group's passes for each request, and of the range of its addresses. */
typedef enum { MW_TRAIT_PASSES, MW_TRAIT_REACH, MW_TRAIT_COUNT } mw_trait;

typedef struct {
    uint64_t group;
    double traits[MW_TRAIT_COUNT]; /* NAN if it made no such request */
} mw_glimpse;

/* Phase 0 is what the others leave, and an earlier phase takes what it shares with a later one. */
typedef struct {
    unsigned count;
    uint64_t first[MW_MOST_PHASES], end[MW_MOST_PHASES];
} mw_phases;

/* Reorders and overwrites the glimpses. */
mw_phases mw_find_phases(mw_glimpse *glimpses, size_t count);

unsigned mw_phase_of(const mw_phases *phases, uint64_t group);

/* The first group after this one at which a phase starts or ends, or UINT64_MAX. */
uint64_t mw_next_phase_change(const mw_phases *phases, uint64_t group);

#endif
