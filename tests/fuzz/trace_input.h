/* For the targets whose parser reads a path. */
#ifndef MEMWALL_TESTS_FUZZ_TRACE_INPUT_H
#define MEMWALL_TESTS_FUZZ_TRACE_INPUT_H

#include "tests/fuzz/fuzz.h"
#include "trace/file/import/import.h"
#include "trace/file/store/reader.h"
#include "trace/walk.h"

#include <stdlib.h>
#include <unistd.h>

/* The path of a file that holds the data, until the next call. */
static inline const char *fuzz_path_of(const uint8_t *data, size_t size)
{
    static FILE *file;
    static char path[32];
    mw_error error;
    file = file ? file : mw_trace_scratch_file(&error);
    if (!file || ftruncate(fileno(file), 0) != 0 || pwrite(fileno(file), data, size, 0) != (ssize_t)size)
        abort();
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    return path;
}

/* Reads the data and walks its events. A trace that an importer accepts must read back without fault. With
 * no importer, the format is told from the data. */
static inline int fuzz_trace(const uint8_t *data, size_t size, mw_importer import)
{
    mw_error error;
    mw_trace *trace = mw_trace_import(fuzz_path_of(data, size), import, &error);
    for (size_t k = 0; trace && k < mw_trace_kernel_count(trace); k++) {
        mw_workload *workload = mw_trace_workload(trace, k, &error);
        if (!(workload && mw_try_groups(workload, &error)) && import)
            abort();
        mw_workload_close(workload);
    }
    mw_trace_close(trace);
    return 0;
}

#endif
