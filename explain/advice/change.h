/* A kernel as it would be after a fix: a workload that wraps the real one, and rewrites its accesses or its
 * launch. */
#ifndef MEMWALL_EXPLAIN_ADVICE_CHANGE_H
#define MEMWALL_EXPLAIN_ADVICE_CHANGE_H

#include "trace/workload.h"

/* In each, `offset` is the address less `base`. */
typedef enum {
    MW_KEEP,
    MW_TRANSPOSE, /* `count` records of `pitch` bytes become an array for each field */
    MW_PACK,      /* a warp's requests follow one another without gaps; `count` numbers the array */
    MW_ALIGN,     /* each warp's run moves down to a multiple of `pitch` */
    MW_FILL,      /* offsets grow `count` times, and each store covers all its sector of `pitch` bytes */
    MW_PAD,       /* `count` bytes are added after every `pitch` */
    MW_REPLICATE, /* group g uses copy g % `count`, and the copies are `pitch` apart */
    MW_WIDEN,     /* offsets and widths grow `count` times */
    MW_DROP,      /* the access is not made */
    MW_GLOBALISE, /* constant memory is read as global memory is */
    MW_SHARE      /* a private array moves to local memory at `count`, with a column for each work-item */
} mw_rewrite_kind;

enum { MW_MOST_PACKED_ARRAYS = 4 };

typedef struct {
    mw_rewrite_kind kind;
    uint64_t base, bytes; /* of the array */
    uint64_t pitch, count;

    /* When the launch is split: how far each part's addresses are from the last's, wrapping within the
     * array. */
    int64_t part_shift;
    uint64_t part_base, part_bytes;
} mw_site_change;

/* Factors of 0 change nothing. */
typedef struct {
    mw_site_change *sites; /* parallel to the workload's */
    uint64_t extra_local_bytes;
    unsigned extra_registers;
    uint64_t widening;      /* a work-item does the work of this many, so there are fewer groups */
    uint64_t parts;         /* each group's loop is shared among this many groups... */
    uint64_t part_requests; /* ...whose warps each stop after this many requests */
    unsigned merging;       /* this many groups become one */
} mw_change;

/* Takes ownership of `inner`, even on failure; it may be NULL after a failure. `change` must outlive the
 * result. */
mw_workload *mw_changed_workload(mw_workload *inner, const mw_change *change, mw_error *error);

/* The two layers of that, with the same rules. */
mw_workload *mw_rewritten_workload(mw_workload *inner, const mw_change *change, mw_error *error);
mw_workload *mw_merged_workload(mw_workload *inner, unsigned merging, mw_error *error);

#endif
