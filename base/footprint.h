/* What launches and copies touch, coarsely. It is all that one of them passes on to the next through the L2.
 */
#ifndef MEMWALL_BASE_FOOTPRINT_H
#define MEMWALL_BASE_FOOTPRINT_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

/* The last is for data that is touched again and again from the start to the end, such as a small table. */
typedef enum { MW_FORWARDS, MW_BACKWARDS, MW_ANY_ORDER, MW_THROUGHOUT } mw_order;

/* One launch's or copy's use of one range of addresses. */
typedef struct {
    uint64_t low, high; /* `high` is past the end */
    double density;     /* the share of its lines that are touched */
    mw_order order;
    bool is_read, is_written; /* neither: uploaded by the host, which leaves it in the L2 but clean */
    unsigned step;            /* the footprints of one step are touched side by side */
} mw_footprint;

/* The earliest step first. A zeroed list is empty; free its items with free(). */
typedef struct {
    mw_footprint *items;
    size_t count, capacity;
} mw_footprints;

static inline double mw_touched_bytes(const mw_footprint *footprint)
{
    return (double)(footprint->high - footprint->low) * footprint->density;
}

bool mw_footprints_add(mw_footprints *list, mw_footprint footprint, mw_error *error);

/* Where the step that starts at `first` ends, and how much it touches. */
size_t mw_step_end(const mw_footprints *list, size_t first, double *bytes);

#endif
