/* The bytes pass through zlib and then libarchive, each of which hands on what is not its own. libarchive
 * could unpack gzip too, but does not check its CRC, and so would let a damaged trace through. */
#include "base/unpacker.h"

#include "base/alloc.h"
#include "base/text.h"

#include <archive.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

struct mw_unpacker {
    const char *path;
    gzFile file;
    struct archive *archive;
    bool is_regular, has_ended;
    char block[1 << 16];
};

const char *const mw_packed_endings[] = {".xz", ".gz", ".zst", ".bz2", NULL};

const char *mw_packed_ending(const char *path)
{
    for (const char *const *ending = mw_packed_endings; *ending; ending++)
        if (mw_ends_with(path, *ending))
            return strrchr(path, '.');
    return path + strlen(path);
}

static la_ssize_t read_block(struct archive *archive, void *context, const void **block)
{
    (void)archive;
    mw_unpacker *unpacker = context;
    *block = unpacker->block;
    int status;
    const int bytes = gzread(unpacker->file, unpacker->block, sizeof unpacker->block);
    gzerror(unpacker->file, &status);
    return status == Z_OK ? bytes : -1;
}

static bool fail(const mw_unpacker *unpacker, mw_error *error)
{
    int status;
    const char *ending = mw_packed_ending(unpacker->path), *cause = gzerror(unpacker->file, &status);
    if (status == Z_ERRNO)
        return mw_fail(error, "cannot read%s", strrchr(cause, ':'));
    return mw_fail(error, "the %s file is truncated or damaged",
                   status != Z_OK ? "gzip"
                   : *ending      ? ending + 1
                                  : "compressed");
}

mw_unpacker *mw_unpacker_open(const char *path, mw_error *error)
{
    mw_unpacker *unpacker = mw_alloc(1, sizeof *unpacker, error);
    if (!unpacker)
        return NULL;
    unpacker->path = path;
    struct stat status;
    struct archive_entry *entry;
    unpacker->is_regular = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    struct archive *archive = unpacker->archive = archive_read_new();
    unpacker->file = archive ? gzopen(path, "rbe") : NULL;
    int result = ARCHIVE_FATAL;
    if (unpacker->file) {
        archive_read_support_filter_xz(archive);
        archive_read_support_filter_zstd(archive);
        archive_read_support_filter_bzip2(archive);
        archive_read_support_format_raw(archive);
        archive_read_support_format_empty(archive);
        if (archive_read_open(archive, unpacker, NULL, read_block, NULL) == ARCHIVE_OK)
            result = archive_read_next_header(archive, &entry);
    }
    unpacker->has_ended = result == ARCHIVE_EOF;
    if (result >= ARCHIVE_OK)
        return unpacker;
    (void)(unpacker->file ? fail(unpacker, error) : mw_fail(error, "cannot open: %s", strerror(errno)));
    mw_unpacker_close(unpacker);
    return NULL;
}

void mw_unpacker_close(mw_unpacker *unpacker)
{
    if (!unpacker)
        return;
    archive_read_free(unpacker->archive);
    gzclose(unpacker->file);
    free(unpacker);
}

bool mw_unpacker_is_plain_file(const mw_unpacker *unpacker)
{
    return unpacker->is_regular && gzdirect(unpacker->file) && archive_filter_count(unpacker->archive) == 1;
}

bool mw_unpacker_next(mw_unpacker *unpacker, const char **start, const char **end, mw_error *error)
{
    const void *block = NULL;
    size_t bytes = 0;
    la_int64_t offset;
    const int result = unpacker->has_ended
                           ? ARCHIVE_EOF
                           : archive_read_data_block(unpacker->archive, &block, &bytes, &offset);
    unpacker->has_ended = result == ARCHIVE_EOF;
    *start = result == ARCHIVE_OK ? block : "";
    *end = *start + (result == ARCHIVE_OK ? bytes : 0);
    return result >= ARCHIVE_OK || fail(unpacker, error);
}
