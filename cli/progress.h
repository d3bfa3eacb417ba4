/* Tells the user how a batch is going, on stderr: a bar on a terminal, and a line for each point in a log. */
#ifndef MEMWALL_CLI_PROGRESS_H
#define MEMWALL_CLI_PROGRESS_H

#include "engine/batch/batch.h"

/* Starts zeroed. */
typedef struct {
    double stage_start_seconds;
    bool bar_is_shown;
} mw_progress;

/* For mw_batch.progress, with an mw_progress as its context. */
void mw_progress_show(void *context, const mw_batch_progress *now);

/* Clears the bar, so that other text can follow. */
void mw_progress_clear(mw_progress *progress);

/* 0 unless stderr is a terminal that can redraw a line. */
unsigned mw_terminal_columns(void);

#endif
