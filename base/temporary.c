#include "base/temporary.h"

#include "base/alloc.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPEN_FOLDERS = 8 };

const char *mw_temporary_root(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

char *mw_temporary_folder(mw_error *error)
{
    char *name = mw_format(error, "%s/memwall-XXXXXX", mw_temporary_root());
    char *folder = name && mkdtemp(name) ? realpath(name, NULL) : NULL;
    if (name && !folder)
        mw_error_set(error, false,
                     "cannot make a temporary folder in %s: %s; set TMPDIR to a folder with room",
                     mw_temporary_root(), strerror(errno));
    free(name);
    return folder;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void mw_temporary_folder_remove(char *folder)
{
    if (folder)
        nftw(folder, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    free(folder);
}
