/* What a buffer holds before the launch: a pure function of the scalar's index, or bytes that the host holds.
 * Reading is safe from several threads. */
#ifndef MEMWALL_CASE_CONTENTS_H
#define MEMWALL_CASE_CONTENTS_H

#include "base/error.h"
#include "base/types.h"

#include <stddef.h>
#include <stdint.h>

typedef struct mw_contents mw_contents;

/* bits[k] becomes the bit pattern of scalar indices[k], zero-extended. At most 64 at a time: this is the
 * tracer's hot path, called once for a warp's load. */
bool mw_contents_gather(const mw_contents *contents, const uint64_t *indices, size_t count, uint64_t *bits,
                        mw_error *error);

/* Any range of the buffer's bytes. */
bool mw_contents_read(const mw_contents *contents, uint64_t offset, size_t bytes, void *out, mw_error *error);

/* The bytes that came from a file or that only the host can compute; NULL if a formula gives them. */
const void *mw_contents_data(const mw_contents *contents);

/* For computed contents, OpenCL C that gives the same bits as mw_contents_gather. It defines
 * `ulong mw_element(long i, global const long *constants, global int *fault)`, which sets *fault to 1 where
 * the host would fail. The numbers are in mw_contents_constants, so one build serves a whole sweep. */
char *mw_contents_opencl(const mw_contents *contents, mw_error *error);
const int64_t *mw_contents_constants(const mw_contents *contents, size_t *count);

/* The same as a PTX kernel, `mw_fill(words, first, end, constants, fault)`. Its thread k stores the scalar
 * first + k, if that is below `end`. */
char *mw_contents_ptx(const mw_contents *contents, mw_error *error);

#endif
