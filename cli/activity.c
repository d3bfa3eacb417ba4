#include "cli/activity.h"

#include <math.h>
#include <pthread.h>

#define QUIET_SECONDS 2.0
#define REDRAW_SECONDS 0.2
#define LONGEST_SILENCE_SECONDS 60.0

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* A terminal has one line. The first slow point keeps it until it ends, or the line would flicker. */
static const mw_activity *line_owner;

/* The name comes last, as a narrow terminal cuts the line. */
static mw_label line_for(const mw_activity *activity, double seconds, const char *doing, double share)
{
    return mw_label_of("[%.0f s] %s, %.0f%%: %s", floor(seconds), doing, floor(100 * fmin(fmax(share, 0), 1)),
                       activity->name.text);
}

static void show(mw_activity *activity, double seconds, const char *line)
{
    if (activity->columns == 0) {
        fprintf(activity->out, "%s\n", line);
        activity->due_seconds = seconds + fmin(seconds, LONGEST_SILENCE_SECONDS);
        return;
    }
    line_owner = line_owner ? line_owner : activity;
    if (line_owner == activity)
        fprintf(activity->out, "\r\033[K%.*s", (int)activity->columns - 1, line);
    activity->due_seconds = seconds + REDRAW_SECONDS;
}

void mw_activity_report(mw_activity *activity, double now_seconds, const char *doing, double share)
{
    const double seconds = now_seconds - activity->start_seconds;
    if (seconds < QUIET_SECONDS)
        return;
    pthread_mutex_lock(&lock);
    if (seconds >= activity->due_seconds)
        show(activity, seconds, line_for(activity, seconds, doing, share).text);
    pthread_mutex_unlock(&lock);
}

void mw_activity_end(const mw_activity *activity)
{
    pthread_mutex_lock(&lock);
    if (line_owner == activity) {
        fputs("\r\033[K", activity->out);
        line_owner = NULL;
    }
    pthread_mutex_unlock(&lock);
}
