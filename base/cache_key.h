/* A hash of everything that decides a cached result. What cannot be pinned down makes the key unsure, and
 * the cache then stands aside. */
#ifndef MEMWALL_BASE_CACHE_KEY_H
#define MEMWALL_BASE_CACHE_KEY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A zeroed one is empty. */
typedef struct {
    uint64_t hash[2];
    bool is_unsure;
} mw_cache_key;

void mw_key_bytes(mw_cache_key *key, const void *data, size_t bytes);
void mw_key_number(mw_cache_key *key, uint64_t number);
void mw_key_text(mw_cache_key *key, const char *text); /* NULL differs from "" */
void mw_key_merge(mw_cache_key *key, const mw_cache_key *part);

/* A file or a folder by its name, inode, size and times, or its absence. It is not read. */
void mw_key_file(mw_cache_key *key, const char *path);

/* The same for a program, which is looked for on PATH unless it has a "/". A script also adds the
 * environment and what it prints for --version, and makes the key unsure if that is nothing. */
void mw_key_program(mw_cache_key *key, const char *name);

/* The values of environment variables. The list ends with NULL. */
void mw_key_environment(mw_cache_key *key, const char *const *names);

#endif
