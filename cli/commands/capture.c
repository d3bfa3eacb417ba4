/* memwall capture: runs a program, and writes its launches as case files. */
#include "cli/command.h"

#include "base/text.h"
#include "engine/capture/capture.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum { DEFAULT_DISTINCT = 16, SHELL_SIGNAL_STATUS = 128 };

static const mw_option option_output = {"output", 'o', "DIR", "the folder to write"};
static const mw_option option_kernel = {"kernel", 'k', "PATTERN", "store only these kernels, as in 'spmv*'"};
static const mw_option option_skip = {"skip", 0, "PATTERN", "do not store these kernels"};
static const mw_option option_distinct = {"max-distinct", 0, "N",
                                          "store at most N distinct launches of a kernel (default: 16)"};
static const mw_option option_buffer = {"max-buffer", 0, "BYTES", "store no larger buffer (default: 256Mi)"};
static const mw_option option_disk = {"max-disk", 0, "BYTES", "store no more code and data (default: 2Gi)"};
static const mw_option option_force = {"force", 0, NULL, "replace an earlier capture in the folder"};

static bool read_bytes(const mw_arguments *arguments, const mw_option *option, uint64_t *bytes,
                       mw_error *error)
{
    const char *text = mw_argument(arguments, option);
    double value;
    if (!text)
        return true;
    if (!mw_parse_number(text, &value, error) || value < 1024 || value > 0x1p50)
        return mw_fail_usage(error, "--%s takes a size of at least 1Ki, such as 64Mi, not '%s'", option->name,
                             text);
    *bytes = (uint64_t)value;
    return true;
}

static void warn(const char *message)
{
    fprintf(stderr, "memwall: %s\n", message);
}

static void report(const char *directory, const mw_capture_outcome *outcome)
{
    if (outcome->rows == 0) {
        warn(outcome->wait_status != 0
                 ? "the program failed before it launched any kernel"
                 : "the program launched no kernel that could be seen. If it brings its own OpenCL loader, "
                   "that must have layers, as ocl-icd 2.3 has");
        return;
    }
    fprintf(stderr, "memwall: captured %zu launch%s in %s: %zu case%s, with %s of code and data",
            outcome->launches, outcome->launches == 1 ? "" : "es", directory, outcome->cases,
            outcome->cases == 1 ? "" : "s", mw_bytes_text((double)outcome->disk_bytes).text);
    if (outcome->rows > outcome->cases)
        fprintf(stderr, ", and %zu more row%s with only a time", outcome->rows - outcome->cases,
                outcome->rows - outcome->cases == 1 ? "" : "s");
    fputs(".\n", stderr);
}

/* By the same signal, so that a shell or a scheduler sees what it would have seen. */
static void end_as_program_did(int status)
{
    if (WIFSIGNALED(status)) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
        _Exit(SHELL_SIGNAL_STATUS + WTERMSIG(status));
    }
    if (WEXITSTATUS(status) != 0)
        _Exit(WEXITSTATUS(status));
}

static bool run(const mw_arguments *arguments, mw_error *error)
{
    unsigned long long distinct = DEFAULT_DISTINCT;
    mw_capture_request request = {.directory = mw_argument(arguments, &option_output),
                                  .command = arguments->inputs,
                                  .replaces = mw_argument(arguments, &option_force),
                                  .most_buffer_bytes = (uint64_t)256 << 20,
                                  .most_disk_bytes = (uint64_t)2 << 30,
                                  .warn = warn};
    if (!request.directory || !*request.directory)
        return mw_fail_usage(error, "name a folder for the capture with -o DIR");
    if (!mw_argument_integer(arguments, &option_distinct, 1, 100000, &distinct, error) ||
        !read_bytes(arguments, &option_buffer, &request.most_buffer_bytes, error) ||
        !read_bytes(arguments, &option_disk, &request.most_disk_bytes, error))
        return false;
    const char **chosen = mw_argument_list(arguments, &option_kernel, NULL, error),
               **skipped = mw_argument_list(arguments, &option_skip, NULL, error);
    request.chosen = chosen;
    request.skipped = skipped;
    request.most_distinct = distinct;
    mw_capture_outcome outcome = {0};
    const bool ok = chosen && skipped && mw_capture(&request, &outcome, error);
    free((void *)chosen);
    free((void *)skipped);
    if (ok)
        report(request.directory, &outcome);
    else if (outcome.wait_status != 0)
        warn(error->message);
    end_as_program_did(outcome.wait_status);
    return ok;
}

MW_COMMAND(capture, "-o DIR -- PROGRAM ARGS...", 1, SIZE_MAX,
           "run a program, and record its launches as cases", &option_output, &option_kernel, &option_skip,
           &option_distinct, &option_buffer, &option_disk, &option_force);
