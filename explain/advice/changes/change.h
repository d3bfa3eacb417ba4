/* A kernel as it would be after a fix. Where the fix is a small edit, the edited launch is compiled and run.
 * Otherwise a workload wraps the real one, and rewrites its requests. */
#ifndef MEMWALL_EXPLAIN_ADVICE_CHANGES_CHANGE_H
#define MEMWALL_EXPLAIN_ADVICE_CHANGES_CHANGE_H

#include "base/id_map.h"
#include "case/launch.h"
#include "trace/workload.h"

/* In each, `offset` is the address less `base`. */
typedef enum {
    MW_KEEP,

    /* addresses.c: each lane goes to another address. */
    MW_TRANSPOSE, /* `count` records of `pitch` bytes become an array for each field */
    MW_PACK,      /* a warp's requests follow one another without gaps */
    MW_ALIGN,     /* each warp's run moves down to a multiple of `pitch` */
    MW_FILL,      /* offsets grow `count` times, and each store covers all its sector of `pitch` bytes */
    MW_PAD,       /* `count` bytes are added after every `pitch` */
    MW_SWIZZLE,   /* pieces of `skip` bytes are XORed with the bits `count` of their row of `pitch` bytes */
    MW_REPLICATE, /* group g uses copy g % `count`, `pitch` apart; of the hot lines alone, if any are listed
                   */
    MW_WIDEN,     /* offsets, less `skip`, grow `count` times; it is made `pitch` times, side by side */
    MW_GLOBALISE, /* constant memory is read as global memory is */
    MW_SHARE,     /* a private array moves to local memory at `count`, with a column for each work-item */
    MW_LOOK_UP,   /* a private array is read from the table at `count`, in buffer `pitch` */
    MW_SORT,      /* lanes go to the entry, of `pitch` bytes, that their index's rank would give */

    /* requests.c: there are fewer requests or lanes. */
    MW_SORT_KEY, /* the load of those indices, which tells the rank */
    MW_DROP,
    MW_VECTORISE, /* one trip does the work of `count`, in a loop whose trips are `pitch` bytes apart */
    MW_COMBINE,   /* of neighbouring lanes with one address, the first acts for all */
    MW_FIRST_TRY, /* a compare-and-swap becomes an atomic that cannot fail */

    /* staging.c: the group goes through local memory at `count`. */
    MW_PRIVATISE, /* updates go to the group's own copy, which is added to the array at the end */
    MW_AGGREGATE, /* the group takes its positions from a counter all at once */
    MW_TILE       /* lanes read tile `slot`, `skip` apart; `pitch` loads in a row make one vector */
} mw_rewrite_kind;

typedef struct {
    mw_rewrite_kind kind;
    uint64_t base, bytes; /* of the array */
    uint64_t pitch, count, skip;
    unsigned width_bytes; /* its new width, or 0 */
    unsigned slot;        /* the first of each warp's numbers that it may use */
    unsigned saved;       /* the instructions that go with each request that is not made */
    unsigned simpler;     /* those that each request's address no longer needs */
    unsigned added;       /* and those that come with each that is */

    /* When the launch is split: how far each part's addresses are from the last's, within the array. */
    int64_t part_shift;
} mw_site_change;

static inline uint64_t mw_swizzled(const mw_site_change *how, uint64_t address)
{
    const uint64_t offset = address - how->base;
    return how->base + (offset ^ (offset / how->pitch & how->count) * how->skip);
}

enum { MW_MOST_STAGED = 4, MW_QUANTILES = 64, MW_ALL_INSTRUCTIONS = 1 << 30 };

/* An array that passes through local memory. Two sites are added for it: a local store, and a global access.
 */
typedef struct {
    size_t site;  /* one of those that use it */
    double lines; /* of a tile: those that are fetched for each request that it serves */
} mw_staged_array;

/* Factors of 0 change nothing. */
typedef struct {
    /* A launch to open in place of the original, if `case_name` is set. It owns only `source` and `options`.
     */
    mw_launch launch;
    char *source, *options;

    mw_site_change *sites; /* parallel to the original's; all MW_KEEP if the source is edited */
    size_t site_count;
    unsigned slot_count;
    uint64_t extra_local_bytes;
    unsigned extra_registers;
    bool reschedules;            /* so that no instruction waits for another */
    unsigned final_instructions; /* that each warp runs before it ends, each waiting for the last */

    uint64_t widening;      /* a work-item does the work of this many, so there are fewer groups */
    uint64_t folding;       /* a group loops over the work of this many */
    uint64_t parts;         /* each group's loop is shared among this many groups... */
    uint64_t part_requests; /* ...whose warps each stop after this many requests */
    bool leaves_work;       /* what they leave undone is taken to cost as much as the rest, byte for byte */
    unsigned merging;       /* this many groups become one */
    uint64_t band, row;     /* rows of `row` groups are walked `band` at a time, column by column */

    mw_staged_array staged[MW_MOST_STAGED];
    size_t staged_count;
    unsigned tile_requests; /* that a warp makes of one set of tiles */
    uint64_t line_bytes;
    mw_id_map hot_lines;
    uint64_t quantiles[MW_QUANTILES + 1]; /* of the offsets that MW_SORT sorts */
} mw_change;

/* Takes ownership of `inner`, even on failure; it may be NULL after a failure. `change` must outlive the
 * result. Changes can be laid one over another. */
mw_workload *mw_changed_workload(mw_workload *inner, const mw_change *change, mw_error *error);

/* A layer of that, with the same rules. */
mw_workload *mw_merged_workload(mw_workload *inner, unsigned merging, mw_error *error);

#endif
