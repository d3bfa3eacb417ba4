/* Whole files, in and out. */
#ifndef MEMWALL_BASE_FILES_H
#define MEMWALL_BASE_FILES_H

#include "base/error.h"

#include <stddef.h>

/* The file's bytes with a NUL after them. `bytes` may be NULL. */
char *mw_read_file(const char *path, size_t *bytes, mw_error *error);
/* The same for the rest of an open file. `path` is for messages. */
char *mw_read_descriptor(int file, const char *path, size_t *bytes, mw_error *error);

/* The file as UTF-8 with "\n" line ends and no byte-order mark, however it was saved. */
char *mw_read_text(const char *path, mw_error *error);

/* Replaces the file in one step: after a kill or a full disk it is either the old one or the new one. */
bool mw_write_file(const char *path, const void *data, size_t bytes, mw_error *error);

/* Like `mkdir -p`. */
bool mw_make_directory(const char *path, mw_error *error);

bool mw_path_exists(const char *path);
bool mw_is_folder(const char *path);
/* False if either is missing. */
bool mw_is_same_file(const char *first, const char *second);

/* What follows the last "/". */
const char *mw_file_name_of(const char *path);

#endif
