/* A file's bytes as a stream, unpacked if it is gzip or xz. Pipes work too. */
#ifndef MEMWALL_BASE_UNPACKER_H
#define MEMWALL_BASE_UNPACKER_H

#include "base/error.h"

#include <stddef.h>

typedef struct mw_unpacker mw_unpacker;

/* Messages do not name the file: the caller adds it, with the line. */
mw_unpacker *mw_unpacker_open(const char *path, mw_error *error);
void mw_unpacker_close(mw_unpacker *unpacker);

/* Reads up to `room` bytes. *bytes is 0 only at the end. */
bool mw_unpacker_read(mw_unpacker *unpacker, void *out, size_t room, size_t *bytes, mw_error *error);

/* An uncompressed regular file, which can be read in place. */
bool mw_unpacker_is_plain_file(const mw_unpacker *unpacker);

#endif
