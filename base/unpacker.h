/* A file's bytes as a stream, unpacked if it is gzip, xz, zstd or bzip2. Pipes work too. */
#ifndef MEMWALL_BASE_UNPACKER_H
#define MEMWALL_BASE_UNPACKER_H

#include "base/error.h"

#include <stddef.h>

typedef struct mw_unpacker mw_unpacker;

/* `path` must outlive it. Messages do not name the file: the caller adds it, with the line. */
mw_unpacker *mw_unpacker_open(const char *path, mw_error *error);
void mw_unpacker_close(mw_unpacker *unpacker);

/* The next block, which lasts until the next call. It is empty only at the end. */
bool mw_unpacker_next(mw_unpacker *unpacker, const char **start, const char **end, mw_error *error);

/* An uncompressed regular file, which can be read in place. */
bool mw_unpacker_is_plain_file(const mw_unpacker *unpacker);

/* The last is NULL. */
extern const char *const mw_packed_endings[];
/* Where the path has one of those endings, and otherwise its end. */
const char *mw_packed_ending(const char *path);

#endif
