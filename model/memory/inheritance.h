/* What a launch finds in the L2 when others ran before it. */
#ifndef MEMWALL_MODEL_MEMORY_INHERITANCE_H
#define MEMWALL_MODEL_MEMORY_INHERITANCE_H

#include "base/footprint.h"
#include "model/hardware.h"

/* The shares of one range's lines that are still there when the launch first reaches them. */
typedef struct {
    uint64_t low, high;
    double home, near, dirty; /* in their home partition; in the reader's, if that is another; and dirty */
} mw_inherited;

typedef struct {
    mw_inherited *ranges; /* free them with free() */
    size_t count;
    double share; /* of all that the launch touches */

    /* The dirty bytes that it finds, less those that it leaves. A store is charged its write-back when it is
     * made, which is right only if these are equal, as they are in a launch that follows itself. */
    double debt_bytes;
} mw_inheritance;

/* `own` is the launch's one step. */
bool mw_find_inheritance(const mw_hardware *hardware, const mw_workload *workload,
                         const mw_footprints *earlier, const mw_footprints *own, mw_inheritance *inheritance,
                         mw_error *error);

#endif
