/* The baseline's file, which users commit and review. See docs/check.md. */
#ifndef MEMWALL_ENGINE_CHECK_BASELINE_H
#define MEMWALL_ENGINE_CHECK_BASELINE_H

#include "engine/check/snapshot.h"

/* A zeroed one is empty. */
typedef struct {
    mw_snapshot *points;
    size_t count, capacity;
} mw_baseline;

/* Both leave the points settled. The baseline is to be released even after a failure. A blank text has no
 * points, and so has a missing file `for_update`. */
bool mw_baseline_parse(const char *text, const char *path, mw_baseline *baseline, mw_error *error);
bool mw_baseline_read(const char *path, bool for_update, mw_baseline *baseline, mw_error *error);
void mw_baseline_release(mw_baseline *baseline);

/* Sorts the points and drops repeats. Fails if two of one name differ. */
bool mw_baseline_settle(mw_baseline *baseline, mw_error *error);

/* The point of that name in a settled baseline, or NULL. */
const mw_snapshot *mw_baseline_find(const mw_baseline *baseline, const mw_snapshot *like);

char *mw_baseline_text(const mw_baseline *baseline, mw_error *error);

/* Puts the fresh points into the file. Unless it `prunes`, the file keeps its other points, and its entry for
 * any that no longer runs. Several processes may update one file at once. */
bool mw_baseline_update(const char *path, const mw_baseline *fresh, bool prunes, mw_error *error);

#endif
