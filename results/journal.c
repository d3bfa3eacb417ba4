#include "results/journal.h"

#include "base/alloc.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/json.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct mw_journal {
    char *path;
    FILE *file; /* read through stdio once, then written through its descriptor */
    json_t *records;
};

/* Puts each sound line into `records`, and returns the length of the whole lines. A kill may have torn the
 * last. */
static off_t read_records(FILE *file, json_t *records)
{
    char *line = NULL;
    size_t capacity = 0;
    off_t whole = 0;
    for (ssize_t bytes; (bytes = getline(&line, &capacity, file)) > 0 && line[bytes - 1] == '\n';
         whole += bytes) {
        json_t *record = json_loadb(line, (size_t)bytes, 0, NULL);
        if (mw_json_number(record, "format") <= MW_JOURNAL_FORMAT)
            json_object_set(records, mw_json_text(record, "key"), record);
        json_decref(record);
    }
    free(line);
    return whole;
}

static bool open_locked(mw_journal *journal, const char *directory, mw_error *error)
{
    journal->file = fopen(journal->path, "a+e");
    if (!journal->file)
        return mw_fail_at(error, journal->path, 0, "%s", strerror(errno));
    /* Workers do not inherit this kind of lock. A file system without locks is used unguarded. */
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (fcntl(fileno(journal->file), F_SETLK, &lock) != 0 && (errno == EACCES || errno == EAGAIN))
        return mw_fail(error, "another memwall is writing to %s; give each run or shard its own folder",
                       directory);
    rewind(journal->file);
    const off_t whole_bytes = read_records(journal->file, journal->records);
    if (ferror(journal->file) || ftruncate(fileno(journal->file), whole_bytes) != 0)
        return mw_fail_at(error, journal->path, 0, "%s", strerror(errno));
    return true;
}

mw_journal *mw_journal_open(const char *directory, mw_error *error)
{
    mw_journal *journal = mw_alloc(1, sizeof *journal, error);
    if (!journal)
        return NULL;
    journal->records = json_object();
    journal->path = mw_format(error, "%s/" MW_JOURNAL_FILE, directory);
    if (journal->path && mw_make_directory(directory, error) && open_locked(journal, directory, error))
        return journal;
    mw_journal_close(journal);
    return NULL;
}

void mw_journal_close(mw_journal *journal)
{
    if (!journal)
        return;
    if (journal->file)
        fclose(journal->file);
    json_decref(journal->records);
    free(journal->path);
    free(journal);
}

const json_t *mw_journal_find(const mw_journal *journal, uint64_t key)
{
    return json_object_get(journal->records, mw_hash_digits(key).text);
}

bool mw_journal_has_format(const mw_journal *journal, int format)
{
    for (void *at = json_object_iter(journal->records); at; at = json_object_iter_next(journal->records, at))
        if (mw_json_number(json_object_iter_value(at), "format") == format)
            return true;
    return false;
}

static bool cannot_save(const mw_journal *journal, mw_error *error)
{
    return mw_fail(error,
                   "cannot write %s: %s. The points finished so far are safe, and the same command resumes",
                   journal->path, strerror(errno));
}

static bool append(mw_journal *journal, const json_t *record, mw_error *error)
{
    char *line = json_dumps(record, JSON_COMPACT);
    if (!line)
        return mw_fail(error, "out of memory");
    const size_t bytes = strlen(line) + 1;
    line[bytes - 1] = '\n';
    size_t written = 0;
    for (ssize_t step = 1; written < bytes && step > 0; written += step > 0 ? (size_t)step : 0)
        step = write(fileno(journal->file), line + written, bytes - written);
    const bool ok = written == bytes || cannot_save(journal, error);
    free(line);
    return ok;
}

static bool reach_disk(const mw_journal *journal, mw_error *error)
{
    return fdatasync(fileno(journal->file)) == 0 || errno == EINVAL || cannot_save(journal, error);
}

bool mw_journal_add(mw_journal *journal, uint64_t key, json_t *record, mw_error *error)
{
    json_object_set_new(record, "format", json_integer(MW_JOURNAL_FORMAT));
    mw_json_set_text(record, "key", mw_hash_digits(key).text);
    if (json_object_set(journal->records, mw_hash_digits(key).text, record) != 0)
        return mw_fail(error, "out of memory");
    return json_object_get(record, "failure") ||
           (append(journal, record, error) && reach_disk(journal, error));
}

bool mw_journal_import(mw_journal *journal, const char *directory, mw_error *error)
{
    char *path = mw_format(error, "%s/" MW_JOURNAL_FILE, directory);
    if (!path)
        return false;
    FILE *file = fopen(path, "re");
    free(path);
    if (!file)
        return true;
    json_t *records = json_object(), *record;
    read_records(file, records);
    fclose(file);
    const char *key;
    bool ok = true;
    json_object_foreach(records, key, record)
    {
        if (ok && !json_equal(json_object_get(journal->records, key), record))
            ok = append(journal, record, error);
        json_object_set(journal->records, key, record);
    }
    json_decref(records);
    return ok && reach_disk(journal, error);
}
