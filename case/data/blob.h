/* Bytes that several launches, or several cases, share. */
#ifndef MEMWALL_CASE_DATA_BLOB_H
#define MEMWALL_CASE_DATA_BLOB_H

#include "base/error.h"

#include <stdatomic.h>
#include <stddef.h>

typedef struct {
    atomic_size_t users;
    size_t size;
    unsigned char *bytes;
} mw_blob;

/* Zeroed, with one user. */
mw_blob *mw_blob_new(size_t size, mw_error *error);
/* With a NUL after the bytes, as a file that was read has. */
mw_blob *mw_blob_copy(const void *data, size_t size, mw_error *error);
/* Takes over `bytes`, even on failure. They are NULL after one. */
mw_blob *mw_blob_wrap(void *bytes, size_t size, mw_error *error);
void mw_blob_release(mw_blob *blob);

/* A file that exists only in memory. Its contents have a NUL after them, and never change. */
typedef struct {
    const char *name;
    mw_blob *contents;
} mw_memory_file;

#endif
