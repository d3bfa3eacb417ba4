#include "case/data/store.h"

#include "base/alloc.h"
#include "base/embedded.h"
#include "base/encoding.h"
#include "base/files.h"
#include "base/text.h"
#include "case/data/power_law.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Enough for the files of one point. A sweep over many matrices must not keep them all. */
enum { MAX_ENTRIES = 32 };
static const uint64_t max_computed_bytes = (uint64_t)4 << 30, max_idle_bytes = (uint64_t)2 << 30;

/* One of text, source and data is set. */
typedef struct {
    char *key;
    char *text;
    mw_source *source;
    mw_blob *data;
    uint64_t generated_bytes; /* 0 for what came from a file */
} store_entry;

struct mw_store {
    char *folder; /* with its final slash, or "" */
    bool built_in;
    mw_memory_file *added;
    size_t added_count, added_capacity;
    pthread_mutex_t lock;
    store_entry entries[MAX_ENTRIES]; /* the most recently used first */
};

mw_store *mw_store_new(const char *case_path, bool built_in, mw_error *error)
{

    char *folder = mw_format(error, "%.*s", (int)(mw_file_name_of(case_path) - case_path), case_path);
    mw_store *store = folder ? mw_alloc(1, sizeof *store, error) : NULL;
    if (!store) {
        free(folder);
        return NULL;
    }
    store->folder = folder;
    store->built_in = built_in;
    pthread_mutex_init(&store->lock, NULL);
    return store;
}

static void free_entry(store_entry *entry)
{
    free(entry->key);
    free(entry->text);
    mw_source_free(entry->source);
    mw_blob_release(entry->data);
}

void mw_store_free(mw_store *store)
{
    if (!store)
        return;
    for (size_t k = 0; k < MAX_ENTRIES; k++)
        free_entry(&store->entries[k]);
    for (size_t k = 0; k < store->added_count; k++) {
        free((void *)store->added[k].name);
        mw_blob_release(store->added[k].contents);
    }
    free(store->added);
    pthread_mutex_destroy(&store->lock);
    free(store->folder);
    free(store);
}

bool mw_store_add(mw_store *store, mw_memory_file file, mw_error *error)
{
    if (!mw_grow(store->added, store->added_capacity, store->added_count, error) ||
        !(file.name = mw_format(error, "%s", file.name)))
        return false;
    file.contents->users++;
    store->added[store->added_count++] = file;
    return true;
}

bool mw_store_is_built_in(const mw_store *store)
{
    return store->built_in;
}

char *mw_store_path(const mw_store *store, const char *file, mw_error *error)
{
    size_t length = *file == '/' ? 0 : strlen(store->folder);
    /* No file system resolves ".." among the embedded files. */
    for (; store->built_in && length > 0 && strncmp(file, "../", 3) == 0; file += 3)
        for (length--; length > 0 && store->folder[length - 1] != '/';)
            length--;
    return mw_format(error, "%.*s%s", (int)length, store->folder, file);
}

/* Moves the entry for `key`, perhaps a new and empty one, to the front. Takes over `key`. */
static store_entry *find_entry(mw_store *store, char *key)
{
    if (!key)
        return NULL;
    size_t k = 0;
    while (k + 1 < MAX_ENTRIES && store->entries[k].key && strcmp(store->entries[k].key, key) != 0)
        k++;
    store_entry entry = store->entries[k];
    if (entry.key && strcmp(entry.key, key) == 0) {
        free(key);
    } else {
        free_entry(&entry);
        entry = (store_entry){.key = key};
    }
    memmove(store->entries + 1, store->entries, k * sizeof entry);
    store->entries[0] = entry;
    return &store->entries[0];
}

/* A sweep over sizes never comes back to what it generated, so the oldest that no launch uses is let go. */
static void drop_idle(mw_store *store)
{
    uint64_t idle = 0;
    for (store_entry *entry = store->entries + 1; entry < store->entries + MAX_ENTRIES; entry++) {
        if (!entry->generated_bytes || (entry->data && entry->data->users > 1))
            continue;
        if (idle <= max_idle_bytes) {
            idle += entry->generated_bytes;
            continue;
        }
        mw_source_free(entry->source);
        mw_blob_release(entry->data);
        *entry = (store_entry){.key = entry->key};
    }
}

static const store_entry *generate_graph(mw_store *store, store_entry *entry, const char *name,
                                         mw_error *error)
{
    drop_idle(store);
    entry->source = mw_power_law_generate(name, error);
    return entry->source && mw_source_extent(entry->source, MW_EXTENT_BYTES, &entry->generated_bytes, error)
               ? entry
               : NULL;
}

static mw_blob *find_added(const mw_store *store, const char *file)
{
    for (size_t k = 0; k < store->added_count; k++)
        if (strcmp(store->added[k].name, file) == 0)
            return store->added[k].contents;
    return NULL;
}

/* A built-in case finds its own files first, and those that --set names on disk. */
static mw_blob *read_contents(const mw_store *store, const char *file, const char *path, mw_error *error)
{
    mw_blob *added = find_added(store, file);
    if (added) {
        added->users++;
        return added;
    }
    const char *embedded = store->built_in ? mw_embedded_text(path) : NULL;
    if (embedded)
        return mw_blob_copy(embedded, strlen(embedded), error);
    size_t size = 0;
    char *bytes = mw_read_file(store->built_in ? file : path, &size, error);
    return mw_blob_wrap(bytes, size, error);
}

static const store_entry *load(mw_store *store, const char *file, bool as_text, mw_error *error)
{
    store_entry *entry = find_entry(store, mw_format(error, "%s %s", as_text ? "text" : "source", file));
    if (!entry || entry->text || entry->source)
        return entry;
    if (!as_text && mw_is_power_law(file))
        return generate_graph(store, entry, file, error);
    char *path = mw_store_path(store, file, error);
    mw_blob *contents = path ? read_contents(store, file, path, error) : NULL;
    if (contents && as_text) {
        entry->text = mw_decode_text((const char *)contents->bytes, contents->size, path, error);
        mw_blob_release(contents);
    } else if (contents) {
        /* A program's array may happen to start as some format's files do. */
        const bool is_raw = find_added(store, file) && mw_ends_with(file, ".bin");
        entry->source = mw_source_parse(contents, store->built_in ? file : path, is_raw, error);
    }
    free(path);
    return entry->text || entry->source ? entry : NULL;
}

char *mw_store_text(mw_store *store, const char *file, mw_error *error)
{
    pthread_mutex_lock(&store->lock);
    const store_entry *entry = load(store, file, true, error);
    char *text = entry ? mw_format(error, "%s", entry->text) : NULL;
    pthread_mutex_unlock(&store->lock);
    return text;
}

bool mw_store_extent(mw_store *store, const char *file, mw_extent extent, uint64_t *value, mw_error *error)
{
    pthread_mutex_lock(&store->lock);
    const store_entry *entry = load(store, file, false, error);
    const bool ok = entry && mw_source_extent(entry->source, extent, value, error);
    pthread_mutex_unlock(&store->lock);
    return ok;
}

static mw_blob *find_data(mw_store *store, const mw_data_request *request, mw_error *error)
{
    const store_entry *loaded = load(store, request->file, false, error);
    if (!loaded)
        return NULL;
    const mw_source *source = loaded->source; /* the entry moves, but is too recent to be dropped */
    store_entry *entry = find_entry(store, mw_format(error, "data %d %d %u %s\n%s", (int)request->part,
                                                     (int)request->type.scalar, request->type.components,
                                                     request->column, request->file));
    if (entry && !entry->data)
        entry->data = mw_source_extract(source, request, error);
    if (entry && entry->data && mw_is_power_law(request->file))
        entry->generated_bytes = entry->data->size;
    return entry ? entry->data : NULL;
}

mw_blob *mw_store_data(mw_store *store, const mw_data_request *request, mw_error *error)
{
    pthread_mutex_lock(&store->lock);
    mw_blob *data = find_data(store, request, error);
    if (data)
        data->users++;
    pthread_mutex_unlock(&store->lock);
    return data;
}

bool mw_store_check_size(uint64_t bytes, mw_error *error)
{
    return bytes <= max_computed_bytes ||
           mw_fail(error, "the host must compute and hold these contents, which take %s, and the limit is %s",
                   mw_bytes_text((double)bytes).text, mw_bytes_text((double)max_computed_bytes).text);
}

static void compute(store_entry *entry, uint64_t bytes, mw_blob_filler fill, const void *context,
                    mw_error *error)
{
    mw_blob *data = mw_blob_new(bytes, error);
    if (data && fill(context, data->bytes, error))
        *entry = (store_entry){.key = entry->key, .data = data, .generated_bytes = bytes};
    else
        mw_blob_release(data);
}

mw_blob *mw_store_computed(mw_store *store, uint64_t identity, uint64_t bytes, mw_blob_filler fill,
                           const void *context, mw_error *error)
{
    if (!mw_store_check_size(bytes, error))
        return NULL;
    pthread_mutex_lock(&store->lock);
    store_entry *entry =
        find_entry(store, mw_format(error, "computed %" PRIx64 " %" PRIu64, identity, bytes));
    if (entry && !entry->data) {
        drop_idle(store);
        compute(entry, bytes, fill, context, error);
    }
    mw_blob *data = entry ? entry->data : NULL;
    if (data)
        data->users++;
    pthread_mutex_unlock(&store->lock);
    return data;
}
