/* Tells the user what a slow prediction is doing: one rewritten line on a terminal, and a few lines in a log.
 * Several threads may report at once. */
#ifndef MEMWALL_CLI_ACTIVITY_H
#define MEMWALL_CLI_ACTIVITY_H

#include "plots/figure/label.h"

/* One point's work. Set the first four members, and zero the rest. */
typedef struct {
    FILE *out;
    unsigned columns; /* of the terminal, or 0 for a log */
    mw_label name;
    double start_seconds;
    double due_seconds; /* after the start, when it next has something to say */
} mw_activity;

/* Shows nothing in a point's first two seconds. An activity whose share is NaN is reported only as it starts,
 * so that is shown without waiting for its turn. */
void mw_activity_report(mw_activity *activity, double now_seconds, const char *doing, double share);

/* Erases its line from a terminal, so that another point's or other text can follow. */
void mw_activity_end(const mw_activity *activity);

#endif
