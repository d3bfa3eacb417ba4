#include "cli/progress.h"

#include "base/clock.h"
#include "base/text.h"
#include "plots/figure/label.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

unsigned mw_terminal_columns(void)
{
    const char *kind = getenv("TERM");
    struct winsize size = {0};
    if (!isatty(STDERR_FILENO) || (kind && strcmp(kind, "dumb") == 0))
        return 0;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void mw_progress_clear(mw_progress *progress)
{
    if (progress->bar_is_shown)
        fputs("\r\033[K", stderr);
    progress->bar_is_shown = false;
}

static mw_label time_left(const mw_progress *progress, const mw_batch_progress *now)
{
    if (now->done == 0 || now->done == now->total)
        return (mw_label){""};
    const double each = (mw_clock_seconds() - progress->stage_start_seconds) / (double)now->done;
    const unsigned long seconds = (unsigned long)(each * (double)(now->total - now->done)) + 1;
    if (seconds >= 3600)
        return mw_label_of(", %lu h %lu min left", seconds / 3600, seconds / 60 % 60);
    return seconds >= 60 ? mw_label_of(", %lu min %lu s left", seconds / 60, seconds % 60)
                         : mw_label_of(", %lu s left", seconds);
}

static void announce_stage(const mw_batch_progress *now)
{
    fprintf(stderr, "%s %zu point%s",
            now->device_name   ? "Measuring"
            : now->is_advising ? "Seeking fixes for"
                               : "Predicting",
            now->total, now->total == 1 ? "" : "s");
    if (now->device_name)
        fprintf(stderr, " on %s", now->device_name);
    if (now->saved > 0)
        fprintf(stderr, " (%zu already done)", now->saved);
    fputc('\n', stderr);
}

static void draw_bar(mw_progress *progress, const mw_batch_progress *now, unsigned columns)
{
    enum { BAR_CELLS = 24 };
    char bar[BAR_CELLS + 1] = "";
    for (size_t k = 0; k < BAR_CELLS; k++)
        bar[k] = k * now->total < now->done * BAR_CELLS ? '#' : '-';
    const mw_label line =
        mw_label_of("[%s] %zu/%zu%s", bar, now->done, now->total, time_left(progress, now).text);
    fprintf(stderr, "%.*s", (int)columns - 1, line.text);
    progress->bar_is_shown = true;
}

static void log_point(const mw_progress *progress, const mw_batch_progress *now)
{
    const bool names_profile = !now->device_name;
    fprintf(stderr, "[%zu/%zu%s] %s%s%s%s%s: ", now->done, now->total, time_left(progress, now).text,
            now->case_name, *now->params ? " " : "", now->params, names_profile ? " on " : "",
            names_profile ? now->profile : "");
    if (*now->failure)
        fprintf(stderr, "failed: %s\n", now->failure);
    else if (now->is_advising)
        fputs("advised\n", stderr);
    else
        fprintf(stderr, "%s %s%s\n", now->device_name ? "measured" : "predicted",
                mw_seconds_text(now->seconds).text, now->noisy ? " (noisy)" : "");
}

void mw_progress_show(void *context, const mw_batch_progress *now)
{
    mw_progress *progress = context;
    const unsigned columns = mw_terminal_columns();
    mw_progress_clear(progress);
    if (now->done == 0) {
        progress->stage_start_seconds = mw_clock_seconds();
        announce_stage(now);
    } else if (columns == 0 || *now->failure) {
        log_point(progress, now);
    }
    if (columns > 0 && now->done < now->total)
        draw_bar(progress, now, columns);
}
