#include "base/cache_key.h"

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

static bool key_if_program(mw_cache_key *key, const char *path)
{
    if (access(path, X_OK) != 0)
        return false;
    mw_key_file(key, path);
    char start[SELFMAG];
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    key->is_unsure |=
        file < 0 || read(file, start, SELFMAG) != SELFMAG || memcmp(start, ELFMAG, SELFMAG) != 0;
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
