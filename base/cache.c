/* An entry is one file, named by its key: a header, the names of the watched files, and the data. It appears
 * by a rename, and is not synced, since the checksum exposes what a crash leaves. The key's first digit
 * chooses one of 16 shelves. Each is a folder that keeps to its share of the room by dropping the entries
 * that were used longest ago, so a store lists only a sixteenth of the cache.
 *
 * A maker holds a lock on one byte of the file `lock`, at an offset that comes from the key. The system frees
 * it if the maker dies, and nothing but time depends on it. */
#include "base/cache.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "base/document.h"
#include "base/files.h"
#include "base/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

extern const char mw_source_identity[];

enum { FORMAT = 1, SHELF_BYTES = 16 << 20, BLOCK_BYTES = 4096, PATIENCE_SECONDS = 30, POLL_MILLISECONDS = 2 };

typedef struct {
    uint64_t checksum; /* of all that follows it */
    uint64_t format, key[2];
    uint64_t watched[2]; /* the hash of those files' states */
    uint64_t name_bytes;
} header;

typedef struct {
    mw_cache_key key;
    char folder[PATH_MAX - 64], shelf[PATH_MAX - 48], path[PATH_MAX];
} entry;

static bool make_private_folder(char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
            *slash = '\0';
            mkdir(path, S_IRWXU);
        }
        mkdir(path, S_IRWXU);
    }
    return stat(path, &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
}

/* The entries get a folder of their own, because the one that the user names may hold other things. */
static bool find_place(entry *e)
{
    const char *base = mw_environment_value("MEMWALL_CACHE"), *below = "";
    if (base && strcmp(base, "none") == 0)
        return false;
    if (!base && (base = mw_environment_value("XDG_CACHE_HOME")))
        below = "/memwall";
    if (!base || (*below && *base != '/')) {
        base = mw_environment_value("HOME");
        below = "/.cache/memwall";
    }
    if (!base || snprintf(e->folder, sizeof e->folder, "%s%s/compiled", base, below) >= (int)sizeof e->folder)
        return false;
    snprintf(e->shelf, sizeof e->shelf, "%s/%x", e->folder, (unsigned)(e->key.hash[0] >> 60));
    snprintf(e->path, sizeof e->path, "%s/%016" PRIx64 "%016" PRIx64, e->shelf, e->key.hash[0],
             e->key.hash[1]);
    return make_private_folder(e->folder);
}

static header header_for(const entry *e, const char *names, size_t name_bytes)
{
    mw_cache_key states = {0};
    for (const char *name = names; name < names + name_bytes; name += strlen(name) + 1)
        mw_key_file(&states, name);
    return (header){
        0, FORMAT, {e->key.hash[0], e->key.hash[1]}, {states.hash[0], states.hash[1]}, name_bytes};
}

static uint64_t checksum_of(const char *file, size_t bytes)
{
    return XXH3_64bits(file + sizeof(uint64_t), bytes - sizeof(uint64_t));
}

/* Where the data starts, or 0 if the entry is damaged or stale. */
static size_t check(const entry *e, const char *file, size_t bytes)
{
    header found;
    if (bytes < sizeof found)
        return 0;
    memcpy(&found, file, sizeof found);
    if (found.checksum != checksum_of(file, bytes) || found.name_bytes > bytes - sizeof found)
        return 0;
    header wanted = header_for(e, file + sizeof found, found.name_bytes);
    wanted.checksum = found.checksum;
    return memcmp(&found, &wanted, sizeof found) == 0 ? sizeof found + found.name_bytes : 0;
}

static bool load(const entry *e, mw_product *product)
{
    const int file = open(e->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    mw_error ignored;
    size_t bytes = 0;
    char *all = lseek(file, 0, SEEK_END) <= SHELF_BYTES && lseek(file, 0, SEEK_SET) == 0
                    ? mw_read_descriptor(file, e->path, &bytes, &ignored)
                    : NULL;
    const size_t start = all ? check(e, all, bytes) : 0;
    if (start) {
        product->bytes = bytes - start;
        product->data = memmove(all, all + start, product->bytes + 1);
        futimens(file, NULL); /* it was used now */
    } else {
        free(all);
    }
    close(file);
    return start;
}

typedef struct {
    char name[64];
    int64_t used_nanoseconds, bytes;
} shelved;

static int64_t nanoseconds_of(struct timespec time)
{
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

static int newest_first(const void *first, const void *second)
{
    const shelved *a = first, *b = second;
    return (a->used_nanoseconds < b->used_nanoseconds) - (a->used_nanoseconds > b->used_nanoseconds);
}

static void make_room(const char *shelf, int64_t bytes)
{
    DIR *folder = opendir(shelf);
    if (!folder)
        return;
    mw_error ignored;
    shelved *all = NULL;
    size_t count = 0, capacity = 0;
    for (const struct dirent *d; (d = readdir(folder)) && mw_grow(all, capacity, count, &ignored);) {
        struct stat status;
        if (fstatat(dirfd(folder), d->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 || S_ISDIR(status.st_mode))
            continue;
        all[count] = (shelved){"", nanoseconds_of(status.st_mtim), status.st_size + BLOCK_BYTES};
        snprintf(all[count++].name, sizeof all->name, "%.63s", d->d_name);
    }
    if (count)
        qsort(all, count, sizeof *all, newest_first);
    for (size_t k = 0; k < count; k++)
        if ((bytes += all[k].bytes) > SHELF_BYTES)
            unlinkat(dirfd(folder), all[k].name, 0);
    free(all);
    closedir(folder);
}

static void write_entry(const entry *e, const char *all, size_t bytes)
{
    char temporary[PATH_MAX];
    snprintf(temporary, sizeof temporary, "%s/new-XXXXXX", e->shelf);
    mkdir(e->shelf, S_IRWXU);
    make_room(e->shelf, (int64_t)bytes + BLOCK_BYTES);
    const int file = mkostemp(temporary, O_CLOEXEC);
    if (file < 0)
        return;
    const bool is_whole = write(file, all, bytes) == (ssize_t)bytes;
    if (close(file) != 0 || !is_whole || rename(temporary, e->path) != 0)
        unlink(temporary);
}

static bool has_changed_since(const mw_names *files, struct timespec start)
{
    struct stat status;
    for (size_t k = 0; k < files->count; k++)
        if (stat(files->names[k], &status) == 0 && nanoseconds_of(status.st_ctim) >= nanoseconds_of(start))
            return true;
    return false;
}

static void store(const entry *e, const mw_product *product, struct timespec start)
{
    mw_error ignored;
    mw_document file;
    header h = {0};
    if (!mw_document_open(&file, &ignored))
        return;
    fwrite(&h, sizeof h, 1, file.out);
    for (size_t k = 0; k < product->watched.count; k++)
        fprintf(file.out, "%s%c", product->watched.names[k], '\0');
    const size_t name_bytes = (size_t)ftell(file.out) - sizeof h,
                 bytes = sizeof h + name_bytes + product->bytes;
    fwrite(product->data, 1, product->bytes, file.out);
    char *all = mw_document_finish(&file, bytes + BLOCK_BYTES <= SHELF_BYTES, &ignored);
    if (!all)
        return;
    h = header_for(e, all + sizeof h, name_bytes);
    memcpy(all, &h, sizeof h);
    h.checksum = checksum_of(all, bytes);
    memcpy(all, &h, sizeof h);
    if (!has_changed_since(&product->watched, start))
        write_entry(e, all, bytes);
    free(all);
}

static bool set_lock(int file, const entry *e, short kind)
{
    struct flock byte = {.l_type = kind, .l_start = (off_t)(e->key.hash[1] >> 34), .l_len = 1};
    return fcntl(file, F_OFD_SETLK, &byte) == 0;
}

/* The holder may have been suspended, so the wait has an end. */
static int lock(const entry *e)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/lock", e->folder);
    const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    const double end = mw_clock_seconds() + PATIENCE_SECONDS;
    while (file >= 0 && !set_lock(file, e, F_WRLCK) && errno == EAGAIN && mw_clock_seconds() < end)
        poll(NULL, 0, POLL_MILLISECONDS);
    return file;
}

/* Closing alone would leave the lock to a process that was forked meanwhile. */
static void unlock(int file, const entry *e)
{
    if (file >= 0) {
        set_lock(file, e, F_UNLCK);
        close(file);
    }
}

static mw_cache_key key_of(const mw_recipe *recipe, const void *job)
{
    mw_cache_key key = {0};
    mw_key_text(&key, mw_source_identity);
    mw_key_text(&key, MEMWALL_BUILD_SETTINGS);
    mw_key_text(&key, recipe->name);
    recipe->describe(job, &key);
    return key;
}

static bool make_and_store(const mw_recipe *recipe, void *job, const entry *e, mw_product *product,
                           mw_error *error)
{
    struct timespec start;
    clock_gettime(CLOCK_REALTIME_COARSE, &start); /* the clock of files' times */
    if (!recipe->make(job, product, error))
        return false;
    const mw_cache_key now = key_of(recipe, job); /* an input may have been edited meanwhile */
    if (!product->is_fleeting && memcmp(now.hash, e->key.hash, sizeof now.hash) == 0)
        store(e, product, start);
    return true;
}

bool mw_product_take_text(mw_product *product, char *text)
{
    product->data = text;
    product->bytes = text ? strlen(text) : 0;
    return text;
}

char *mw_cached(const mw_recipe *recipe, void *job, size_t *bytes, mw_error *error)
{
    entry e = {.key = key_of(recipe, job)};
    mw_product product = {0};
    bool ok = true;
    if (e.key.is_unsure || !find_place(&e)) {
        ok = recipe->make(job, &product, error);
    } else if (!load(&e, &product)) {
        const int file = lock(&e);
        ok = load(&e, &product) || make_and_store(recipe, job, &e, &product, error);
        unlock(file, &e);
    }
    mw_names_free(&product.watched);
    if (bytes)
        *bytes = product.bytes;
    if (ok)
        return product.data;
    free(product.data);
    return NULL;
}
