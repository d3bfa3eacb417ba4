/* Finds the row that a launch belongs to, and makes one if it is new. */
#ifndef MEMWALL_ENGINE_CAPTURE_IDENTIFY_H
#define MEMWALL_ENGINE_CAPTURE_IDENTIFY_H

#include "engine/capture/ledger.h"

typedef struct mw_known_kernel mw_known_kernel;
typedef struct mw_shape mw_shape;

/* All zeros but for the ledger's request and the tracer. */
typedef struct {
    mw_ledger ledger;
    mw_tracer *tracer;
    mw_layout layout; /* of the present launch; its pointers are all null if the kernel's slots are unknown */
    mw_id_map versions; /* of each allocation that has been written: a number that changes when it is again */

    mw_known_kernel **kernels;
    mw_shape *shapes;
    size_t kernel_count, kernel_capacity, shape_count, shape_capacity;
    mw_id_map kernel_keys, shape_keys, row_keys, stored_counts;
} mw_identifier;

/* Sets *row, and *reaches to those of the launch or of one like it, or to NULL. It fails only for lack of
 * memory: a launch that cannot be stored gets a row with the reason. */
bool mw_identify(mw_identifier *known, const mw_seen_launch *seen, mw_launcher_process *process, size_t *row,
                 const mw_reach **reaches, mw_error *error);
void mw_identifier_release(mw_identifier *known);

#endif
