/* What the rewrites of single requests share with the workload that applies them. */
#ifndef MEMWALL_EXPLAIN_ADVICE_CHANGES_REWRITING_H
#define MEMWALL_EXPLAIN_ADVICE_CHANGES_REWRITING_H

#include "explain/advice/changes/change.h"

/* An event that the original does not have. A request is made `repeats` times, `step` bytes apart. */
typedef struct {
    mw_event_kind kind;
    uint32_t site, depth, repeats;
    uint64_t mask, address;
    int32_t stride, step;
    float weight;
} mw_insertion;

enum { MW_MOST_INSERTIONS = 2 * MW_MOST_STAGED + 4, MW_TILE_LINES = 256 };

/* The lines that a group has touched lately, and those of them that no warp has yet fetched for its tiles. */
typedef struct {
    uint64_t seen[MW_TILE_LINES], unfetched[MW_TILE_LINES];
    unsigned first, count;
} mw_tile_lines;

typedef struct {
    uint64_t requests;
    uint32_t depth, depth_shift; /* the highest so far, and how far the original's have been put off */
    uint32_t fold, rounds;
    double credit;         /* instructions that are saved, and not yet taken off */
    unsigned first, count; /* of the insertions */
    mw_insertion *insertions;
    double *slots; /* which hold addresses exactly */
} mw_rewritten_warp;

typedef struct {
    const mw_workload *inner;
    const mw_change *change;
    uint64_t index;
    uint32_t rounds;      /* of MW_AGGREGATE, that some warp has begun */
    mw_tile_lines *tiles; /* parallel to the staged arrays */
    unsigned warp;        /* whose turn it is */
    mw_rewritten_warp *own;
} mw_rewriting;

/* It comes after the event that is being rewritten. */
void mw_insert(const mw_rewriting *r, mw_insertion insertion);

static inline uint64_t mw_first_lanes(uint64_t count)
{
    return count < MW_MAX_LANES ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

/* Writes out the address of each active lane. */
static inline void mw_list_addresses(mw_event *request)
{
    for (uint64_t lanes = request->is_affine ? request->mask & ~UINT64_C(1) : 0; lanes; lanes &= lanes - 1)
        request->address[__builtin_ctzll(lanes)] = mw_lane_address(request, (unsigned)__builtin_ctzll(lanes));
    request->is_affine = false;
}

/* A request stands for `weight` like it. These return how many the rewritten one does: 0 drops it. */
double mw_move_lanes(mw_rewriting *r, const mw_site_change *how, mw_event *request, double weight);
double mw_thin_request(mw_rewriting *r, const mw_site_change *how, mw_event *request, double weight);
double mw_stage_request(mw_rewriting *r, const mw_site_change *how, mw_event *request, double weight);

/* Keeps one request in `factor`, by the count in `slot`. */
double mw_one_in(double factor, double *slot, double weight);

/* What a warp does for the staged arrays before its first event, and before its end. */
void mw_start_staging(mw_rewriting *r);
void mw_end_staging(mw_rewriting *r);
void mw_describe_staging(const mw_workload *inner, const mw_change *change, mw_site *added);

#endif
