/* Names and writes the files of a capture. */
#include "engine/capture/recorder.h"

#include "base/alloc.h"
#include "base/files.h"
#include "base/hash.h"

#include <ctype.h>
#include <stdlib.h>

enum { STEM_BYTES = 64 };

/* The stem comes from the program, so only what is safe in a path, a shell and a case file is kept. */
const char *mw_vault_new_name(mw_vault *vault, const char *folder, const char *stem, const char *ending,
                              mw_error *error)
{
    char plain[STEM_BYTES] = "kernel", name[4 * STEM_BYTES];
    for (size_t k = 0; stem[k] && k + 1 < sizeof plain && !strchr("<(", stem[k]); k++) {
        plain[k] = isalnum((unsigned char)stem[k]) ? stem[k] : '_';
        plain[k + 1] = '\0';
    }
    snprintf(name, sizeof name, "%s%s%s", folder, plain, ending);
    for (size_t copy = 2; mw_names_find(&vault->names, name, NULL); copy++)
        snprintf(name, sizeof name, "%s%s-%zu%s", folder, plain, copy, ending);
    size_t number;
    return mw_names_add(&vault->names, name, &number, error) ? vault->names.names[number] : NULL;
}

bool mw_vault_write(mw_vault *vault, const char *name, const void *data, size_t bytes, mw_error *error)
{
    const uint64_t most = vault->request->most_disk_bytes;
    if (bytes > most - vault->bytes)
        return mw_fail(error, "its %s would take the folder past %s (--max-disk)",
                       mw_bytes_text((double)bytes).text, mw_bytes_text((double)most).text);
    char *path = mw_format(error, "%s/%s", vault->request->directory, name);
    char *folder = path ? mw_format(error, "%.*s", (int)(mw_file_name_of(path) - path), path) : NULL;
    const bool ok = folder && mw_make_directory(folder, error) && mw_write_file(path, data, bytes, error);
    vault->bytes += ok ? bytes : 0;
    free(path);
    free(folder);
    return ok;
}

const char *mw_vault_keep(mw_vault *vault, const char *folder, const char *stem, const char *ending,
                          const void *data, size_t bytes, mw_error *error)
{
    uint64_t hash = 0;
    mw_hash_text(&hash, ending);
    mw_hash_bytes(&hash, data, bytes);
    const uint64_t known = mw_id_map_get(&vault->saved, hash);
    if (known)
        return vault->names.names[known - 1];
    const char *name = mw_vault_new_name(vault, folder, stem, ending, error);
    return name && mw_vault_write(vault, name, data, bytes, error) &&
                   mw_id_map_put(&vault->saved, hash, vault->names.count, error)
               ? name
               : NULL;
}

void mw_vault_release(mw_vault *vault)
{
    mw_names_free(&vault->names);
    mw_id_map_free(&vault->saved);
}
