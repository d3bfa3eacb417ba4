/* Runs a program, and writes its launches into a folder as case files. */
#ifndef MEMWALL_ENGINE_CAPTURE_CAPTURE_H
#define MEMWALL_ENGINE_CAPTURE_CAPTURE_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *directory;
    const char *const *command; /* ends with NULL */
    bool replaces;              /* an earlier capture in the folder */

    /* Shell patterns of kernels' names; each list ends with NULL. With none chosen, all are. */
    const char *const *chosen, *const *skipped;
    size_t most_distinct; /* launches that are stored of one kernel */
    uint64_t most_buffer_bytes, most_disk_bytes;

    void (*warn)(const char *message);
} mw_capture_request;

typedef struct {
    bool has_run;
    int wait_status; /* the program's, as waitpid gives it */
    size_t launches, rows, cases;
    uint64_t disk_bytes;
} mw_capture_outcome;

/* The program runs to its end even if the folder cannot be written; the outcome is then set as well. */
bool mw_capture(const mw_capture_request *request, mw_capture_outcome *outcome, mw_error *error);

#endif
