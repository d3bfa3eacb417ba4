/* Runs a program under mw_watch, and writes all that is heard as lines of text, for a test to compare. */
#ifndef MEMWALL_TESTS_MEASURE_CAPTURE_HEARD_H
#define MEMWALL_TESTS_MEASURE_CAPTURE_HEARD_H

#include "base/text.h"
#include "measure/capture/watch.h"
#include "tests/support/cases.h"

#include <inttypes.h>
#include <math.h>
#include <sys/wait.h>

static struct {
    char *text;
    size_t bytes, launches;
    FILE *out;
    int status;
    double seconds; /* of the last launch */
} heard;

/* A test's own look at each launch, or NULL. It serves for one run. */
static void (*inspect)(const mw_seen_launch *launch, mw_launcher_process *process);

static inline void write_pointer(mw_pointer p)
{
    static const char *const placements[] = {"", " host", " coarse", " fine"};
    fprintf(heard.out, "#%" PRIu64 "+%" PRIu64 "/%" PRIu64 "%s", p.allocation, p.offset, p.allocation_bytes,
            placements[p.placement]);
}

/* With the first int that it points to. */
static inline void write_target(mw_pointer p, mw_launcher_process *process)
{
    int first;
    write_pointer(p);
    if (mw_watch_read(process, p.allocation, p.offset, sizeof first, &first, &test_error))
        fprintf(heard.out, "->%d", first);
}

static inline void write_arg(const mw_seen_arg *arg, mw_launcher_process *process)
{
    fprintf(heard.out, "%s%s%s=", arg->type_name, *arg->name ? " " : "", arg->name);
    if (arg->kind == MW_SEEN_VALUE && arg->bytes == sizeof(int))
        fprintf(heard.out, "%d", *(const int *)arg->value);
    else if (arg->kind != MW_SEEN_BUFFER)
        fprintf(heard.out, "%zu %s", arg->bytes, arg->kind == MW_SEEN_LOCAL ? "local" : "bytes");
    for (size_t k = 0; k < arg->pointer_count; k++) {
        if (arg->kind == MW_SEEN_VALUE)
            fprintf(heard.out, " @%zu", arg->pointers[k].at);
        write_target(arg->pointers[k].to, process);
    }
}

static inline size_t hear_launch(void *context, const mw_seen_launch *launch, mw_launcher_process *process)
{
    (void)context;
    fprintf(heard.out, "%s%s", launch->entry, launch->code->text ? "" : " (no text)");
    for (unsigned axis = 0; axis < launch->dimensions; axis++)
        fprintf(heard.out, " %" PRIu64 "+%" PRIu64 "/%" PRIu64, launch->offset[axis], launch->global[axis],
                launch->local[axis]);
    for (size_t k = 0; k < launch->arg_count; k++) {
        fputs(k ? ", " : ": ", heard.out);
        write_arg(&launch->args[k], process);
    }
    fprintf(heard.out, "%s%s\n", launch->obstacle ? "; " : "", launch->obstacle ? launch->obstacle : "");
    if (inspect)
        inspect(launch, process);
    return ++heard.launches;
}

static inline void hear_time(void *context, size_t ticket, double seconds)
{
    (void)context;
    CU_ASSERT_EQUAL(ticket, heard.launches);
    heard.seconds = seconds;
    fputs(isnan(seconds) ? "untimed\n" : "timed\n", heard.out);
}

static inline void hear_copy(void *context, mw_pointer start, uint64_t bytes, mw_copy_kind kind)
{
    (void)context;
    fprintf(heard.out, "%s %" PRIu64 " at ",
            (const char *[]){"read", "wrote", "uploaded", "downloaded"}[kind], bytes);
    write_pointer(start);
    fputc('\n', heard.out);
}

static inline void hear_warning(void *context, const char *message)
{
    (void)context;
    fprintf(heard.out, "warning: %s\n", message);
}

/* The text lasts until the next run. NULL if the watch failed. */
static inline const char *listen_to(const char *const *argv)
{
    free(heard.text);
    heard.launches = 0;
    heard.out = open_memstream(&heard.text, &heard.bytes);
    REQUIRE(heard.out);
    const mw_watcher watcher = {hear_launch, hear_time, hear_copy, hear_warning, NULL};
    const bool ok = mw_watch(argv, &watcher, &heard.status, &test_error);
    fclose(heard.out);
    inspect = NULL;
    return ok ? heard.text : NULL;
}

#define HEAR(...) listen_to((const char *[]){__VA_ARGS__, NULL})

#endif
