/* A capture on disk: capture.json holds the format's version, launches.csv has a row for each distinct
 * launch, and most rows have a case file beside them. See docs/capture.md. */
#ifndef MEMWALL_ENGINE_CAPTURE_FOLDER_H
#define MEMWALL_ENGINE_CAPTURE_FOLDER_H

#include "base/table.h"

#define MW_LAUNCHES_FILE "launches.csv"

/* One row. Its texts are never NULL. */
typedef struct {
    const char *name;  /* NAME.ini is its case, unless there is a reason */
    const char *entry; /* the kernel, as its author would write it */
    const char *device;
    const char *reason; /* why it has no case, or "" */
    const char *note;   /* how its case falls short of it, or "" */
    double launches;
    double seconds, total_seconds; /* the median launch, and all of them; NaN if none was timed */
} mw_captured;

bool mw_is_capture_folder(const char *path);

/* Makes the folder and its capture.json. It must be new or empty, unless it is a capture and `replaces`. */
bool mw_capture_folder_start(const char *path, const char *const *command, bool replaces, mw_error *error);

void mw_captured_tabulate(const mw_captured *row, mw_table *table);

/* Reads launches.csv, once the version is known to be one that this memwall reads. */
mw_table *mw_capture_folder_read(const char *path, mw_error *error);

/* The texts are the table's. `path` is for messages. */
bool mw_captured_of(const mw_table *table, size_t index, const char *path, mw_captured *row, mw_error *error);

#endif
