/* The files and graphs that a case names, and the buffers that the host computes for it. Each is made once
 * for the whole sweep. Safe from several threads. */
#ifndef MEMWALL_CASE_DATA_STORE_H
#define MEMWALL_CASE_DATA_STORE_H

#include "case/data/source.h"

typedef struct mw_store mw_store;

/* Names are relative to the folder of `case_path`: on disk, or among the embedded files. */
mw_store *mw_store_new(const char *case_path, bool built_in, mw_error *error);
void mw_store_free(mw_store *store);

/* Shares the file's contents. Call it before any other use of the store. */
bool mw_store_add(mw_store *store, mw_memory_file file, mw_error *error);

bool mw_store_is_built_in(const mw_store *store);
char *mw_store_path(const mw_store *store, const char *file, mw_error *error);

/* A copy of a text file. */
char *mw_store_text(mw_store *store, const char *file, mw_error *error);

bool mw_store_extent(mw_store *store, const char *file, mw_extent extent, uint64_t *value, mw_error *error);

/* Release it with mw_blob_release. */
mw_blob *mw_store_data(mw_store *store, const mw_data_request *request, mw_error *error);

/* Fails if the host should not hold a computed buffer of this size. */
bool mw_store_check_size(uint64_t bytes, mw_error *error);

/* Fills zeroed bytes. It must not use the store. */
typedef bool (*mw_blob_filler)(const void *context, unsigned char *bytes, mw_error *error);

/* The blob that `identity` and `bytes` stand for, filled now unless the store has it. Release it with
 * mw_blob_release. */
mw_blob *mw_store_computed(mw_store *store, uint64_t identity, uint64_t bytes, mw_blob_filler fill,
                           const void *context, mw_error *error);

#endif
