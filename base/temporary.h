/* Folders for the files that other programs insist on. */
#ifndef MEMWALL_BASE_TEMPORARY_H
#define MEMWALL_BASE_TEMPORARY_H

#include "base/error.h"

/* TMPDIR, or /tmp. */
const char *mw_temporary_root(void);

/* The absolute path of a new folder that only this user can enter. */
char *mw_temporary_folder(mw_error *error);

/* Deletes the folder with all that is in it, and frees the path. Accepts NULL. */
void mw_temporary_folder_remove(char *folder);

#endif
