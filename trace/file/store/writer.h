/* Writes memwall's own trace format from events that arrive in any order of groups and warps. It never seeks,
 * and holds a bounded number of events at a time. */
#ifndef MEMWALL_TRACE_FILE_STORE_WRITER_H
#define MEMWALL_TRACE_FILE_STORE_WRITER_H

#include "trace/file/store/format.h"
#include "trace/file/trace.h"

#include <stdio.h>

typedef struct mw_trace_writer mw_trace_writer;

/* `name` is for messages, and must outlive the writer. The caller closes `out`. */
mw_trace_writer *mw_trace_writer_new(FILE *out, const char *name, mw_error *error);
bool mw_trace_writer_finish(mw_trace_writer *writer, mw_error *error);
void mw_trace_writer_free(mw_trace_writer *writer);

/* Records the workload's first `groups` groups as one kernel. */
bool mw_trace_write_workload(mw_trace_writer *writer, mw_workload *workload, uint64_t groups,
                             const mw_trace_kernel *about, mw_error *error);

/* One kernel. Several may be open on a writer; the file lists them in the order they finish. */
typedef struct mw_kernel_writer mw_kernel_writer;

mw_kernel_writer *mw_kernel_writer_new(mw_trace_writer *writer, mw_error *error);
void mw_kernel_writer_free(mw_kernel_writer *kernel);

/* The site that has this key, or false if there is none yet. */
bool mw_kernel_find_site(const mw_kernel_writer *kernel, uint64_t key, uint32_t *index);

/* Copies the site and its texts, which may be NULL. */
bool mw_kernel_add_site(mw_kernel_writer *kernel, uint64_t key, const mw_site *site, uint32_t *index,
                        mw_error *error);

/* Each warp's events come in its program order. Groups keep the order of their numbers, and a number that
 * has no event is left out. A warp need not have an MW_WARP_END. */
bool mw_kernel_add_event(mw_kernel_writer *kernel, uint64_t group, unsigned warp, const mw_event *event,
                         mw_error *error);

/* Says that every group so far is complete, so that fewer events need be held. */
bool mw_kernel_end_groups(mw_kernel_writer *kernel, mw_error *error);

/* Writes out the events in hand and frees their room. */
bool mw_kernel_flush(mw_kernel_writer *kernel, mw_error *error);

/* The groups written so far. */
uint64_t mw_kernel_group_count(const mw_kernel_writer *kernel);

/* `shape` gives the sizes of a group and a warp, local memory, and what is known of the code. If its
 * `buffers` is NULL they are inferred from the addresses touched. `flags` is a set of mw_trace_flags. */
bool mw_kernel_finish(mw_kernel_writer *kernel, const mw_trace_kernel *about, const mw_workload *shape,
                      unsigned flags, mw_error *error);

#endif
