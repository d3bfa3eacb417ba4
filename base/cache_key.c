#include "base/cache_key.h"

#include "base/process.h"
#include "base/text.h"

#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

void mw_key_bytes(mw_cache_key *key, const void *data, size_t bytes)
{
    const XXH128_hash_t part = XXH3_128bits(data, bytes);
    const uint64_t both[] = {key->hash[0], key->hash[1], part.low64, part.high64};
    const XXH128_hash_t whole = XXH3_128bits(both, sizeof both);
    key->hash[0] = whole.low64;
    key->hash[1] = whole.high64;
}

void mw_key_number(mw_cache_key *key, uint64_t number)
{
    mw_key_bytes(key, &number, sizeof number);
}

void mw_key_text(mw_cache_key *key, const char *text)
{
    mw_key_bytes(key, text, text ? strlen(text) + 1 : 0);
}

void mw_key_merge(mw_cache_key *key, const mw_cache_key *part)
{
    mw_key_bytes(key, part->hash, sizeof part->hash);
    key->is_unsure |= part->is_unsure;
}

/* Unlike the time of modification, that of the last change cannot be set back. */
void mw_key_file(mw_cache_key *key, const char *path)
{
    struct stat s;
    if (stat(path, &s) != 0)
        s = (struct stat){0};
    const int64_t facts[] = {(int64_t)s.st_ino, s.st_size,        s.st_mtim.tv_sec,
                             s.st_mtim.tv_nsec, s.st_ctim.tv_sec, s.st_ctim.tv_nsec};
    mw_key_text(key, path);
    mw_key_bytes(key, facts, sizeof facts);
}

enum { PATIENCE_SECONDS = 20 };

static bool is_set_by_the_shell(const char *variable)
{
    static const char *const names[] = {"_=", "PWD=", "OLDPWD=", "SHLVL=", NULL};
    for (const char *const *name = names; *name; name++)
        if (mw_starts_with(variable, *name))
            return true;
    return false;
}

/* The program behind a script shows only in its version, and the script may read any variable. */
static void key_script(mw_cache_key *key, const char *path)
{
    mw_error ignored;
    char *version = mw_process_run(&(mw_process){.argv = (const char *[]){path, "--version", NULL},
                                                 .patience_seconds = PATIENCE_SECONDS},
                                   &ignored);
    key->is_unsure |= !version || !*version;
    mw_key_text(key, version);
    free(version);
    for (char *const *variable = environ; *variable; variable++)
        if (!is_set_by_the_shell(*variable))
            mw_key_text(key, *variable);
}

static bool key_if_program(mw_cache_key *key, const char *path)
{
    if (access(path, X_OK) != 0)
        return false;
    mw_key_file(key, path);
    char start[SELFMAG];
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0 || read(file, start, SELFMAG) != SELFMAG || memcmp(start, ELFMAG, SELFMAG) != 0)
        key_script(key, path);
    if (file >= 0)
        close(file);
    return true;
}

void mw_key_program(mw_cache_key *key, const char *name)
{
    mw_key_text(key, name);
    if (strchr(name, '/')) {
        key_if_program(key, name);
        return;
    }
    const char *folders = getenv("PATH");
    for (const char *rest = folders ? folders : "/bin:/usr/bin";; rest++) {
        char path[PATH_MAX];
        const int length = (int)strcspn(rest, ":");
        snprintf(path, sizeof path, "%.*s%s%s", length, rest, length ? "/" : "", name);
        rest += length;
        if (key_if_program(key, path) || !*rest)
            return;
    }
}

void mw_key_environment(mw_cache_key *key, const char *const *names)
{
    for (; *names; names++)
        mw_key_text(key, getenv(*names));
}
