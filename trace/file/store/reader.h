/* Serves workloads from a file in memwall's own trace format. */
#ifndef MEMWALL_TRACE_FILE_STORE_READER_H
#define MEMWALL_TRACE_FILE_STORE_READER_H

#include "trace/file/store/format.h"
#include "trace/file/trace.h"

#include <stdio.h>

/* An unnamed file under $TMPDIR or /tmp, which is gone once it is closed. */
FILE *mw_trace_scratch_file(mw_error *error);

/* Takes ownership of `file`, even on failure. `path` is for messages. */
mw_trace *mw_trace_from_file(FILE *file, const char *path, mw_error *error);

/* The number that an open group of a trace's workload was written with. */
uint64_t mw_trace_group_number(const mw_group *group);

/* For the two halves of the reader. */
typedef struct {
    mw_trace_kernel about;
    unsigned flags;
    uint64_t index_offset, shape_offset, shape_bytes;
    mw_byte_reader code; /* within the directory */
} mw_stored_kernel;

struct mw_trace {
    FILE *file;
    char *path;
    uint64_t bytes;
    unsigned version;
    uint64_t codes_offset; /* where the part of the directory that version 1 lacks begins */
    bool is_imported;
    unsigned char *directory; /* holds the kernels' texts */
    mw_stored_kernel *kernels;
    size_t kernel_count;
    _Atomic uint64_t checksum; /* 0 until it is asked for */
};

bool mw_trace_read_at(const mw_trace *trace, uint64_t offset, size_t bytes, void *out, mw_error *error);

#define mw_trace_damaged(trace, offset, what, error)                                       \
    mw_fail_at(error, (trace)->path, 0, "the trace is damaged: bad %s at byte %llu", what, \
               (unsigned long long)(offset))

#endif
