/* The rows of a capture while it is being made, and their files. */
#ifndef MEMWALL_ENGINE_CAPTURE_LEDGER_H
#define MEMWALL_ENGINE_CAPTURE_LEDGER_H

#include "engine/capture/recorder.h"

/* A distinct launch, or all of a kernel's launches that were not stored for one reason. */
typedef struct {
    const mw_seen_kernel *kernel;
    char *name, *device;
    char *reason; /* NULL if it has a case */
    const char *note;

    char *body;        /* the case, from its first key */
    char *history;     /* NULL where it follows itself */
    bool is_saved;     /* as it now is */
    mw_reach *reaches; /* NULL if they are unknown */

    /* Its buffers, whose offsets count from their first arguments. One with no users ends the list. */
    mw_part *parts;

    size_t begun, launches;
    double *times;
    size_t time_count, time_capacity;
} mw_row;

typedef struct {
    mw_vault vault;
    mw_row *rows;
    size_t count, capacity;
} mw_ledger;

/* NULL after a failure. The pointer lasts until the next row is added. */
mw_row *mw_ledger_add(mw_ledger *ledger, const mw_seen_kernel *kernel, const char *device, const char *reason,
                      mw_error *error);

/* Writes launches.csv, and the cases that have changed. A row that never ran is left out, unless it is
 * `kept`: the launch in which the program died. */
bool mw_ledger_save(mw_ledger *ledger, size_t kept, mw_capture_outcome *outcome, mw_error *error);
void mw_ledger_release(mw_ledger *ledger);

#endif
