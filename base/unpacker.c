#include "base/unpacker.h"

#include "base/alloc.h"

#include <errno.h>
#include <lzma.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

enum { INPUT_BYTES = 1 << 16, XZ_MEMORY_BYTES = 512 << 20, GZIP_WINDOW_BITS = 16 + MAX_WBITS };

typedef enum { PLAIN, GZIP, XZ } packing;

struct mw_unpacker {
    FILE *file;
    packing packing;
    z_stream gzip;
    lzma_stream xz;
    bool input_ended, stream_ended;
    unsigned char *next; /* the input that is not yet used */
    size_t left;
    unsigned char input[INPUT_BYTES];
};

static bool fill_input(mw_unpacker *unpacker, mw_error *error)
{
    if (unpacker->left || unpacker->input_ended)
        return true;
    unpacker->next = unpacker->input;
    unpacker->left = fread(unpacker->input, 1, sizeof unpacker->input, unpacker->file);
    unpacker->input_ended = unpacker->left < sizeof unpacker->input;
    return !ferror(unpacker->file) || mw_fail(error, "cannot read: %s", strerror(errno));
}

static bool starts_with(const mw_unpacker *unpacker, const char *magic)
{
    return unpacker->left >= strlen(magic) && memcmp(unpacker->next, magic, strlen(magic)) == 0;
}

static bool start_unpacking(mw_unpacker *unpacker, mw_error *error)
{
    if (starts_with(unpacker, "\x1F\x8B")) {
        unpacker->packing = GZIP;
        return inflateInit2(&unpacker->gzip, GZIP_WINDOW_BITS) == Z_OK || mw_fail(error, "out of memory");
    }
    if (starts_with(unpacker, "\3757zXZ")) {
        unpacker->packing = XZ;
        return lzma_stream_decoder(&unpacker->xz, XZ_MEMORY_BYTES, LZMA_CONCATENATED) == LZMA_OK ||
               mw_fail(error, "out of memory");
    }
    if (starts_with(unpacker, "\x28\xB5\x2F\xFD") || starts_with(unpacker, "BZh9") ||
        starts_with(unpacker, "PK\3\4"))
        return mw_fail(error, "of compressed files, memwall reads gzip and xz; unpack this one first");
    return true;
}

mw_unpacker *mw_unpacker_open(const char *path, mw_error *error)
{
    mw_unpacker *unpacker = mw_alloc(1, sizeof *unpacker, error);
    if (!unpacker)
        return NULL;
    unpacker->file = fopen(path, "rb");
    if ((unpacker->file || mw_fail(error, "cannot open: %s", strerror(errno))) &&
        fill_input(unpacker, error) && start_unpacking(unpacker, error))
        return unpacker;
    mw_unpacker_close(unpacker);
    return NULL;
}

void mw_unpacker_close(mw_unpacker *unpacker)
{
    if (!unpacker)
        return;
    if (unpacker->packing == GZIP)
        inflateEnd(&unpacker->gzip);
    if (unpacker->packing == XZ)
        lzma_end(&unpacker->xz);
    if (unpacker->file)
        fclose(unpacker->file);
    free(unpacker);
}

bool mw_unpacker_is_plain_file(const mw_unpacker *unpacker)
{
    struct stat status;
    return unpacker->packing == PLAIN && fstat(fileno(unpacker->file), &status) == 0 &&
           S_ISREG(status.st_mode);
}

static void use_input(mw_unpacker *unpacker, size_t bytes)
{
    unpacker->next += bytes;
    unpacker->left -= bytes;
}

static void copy_plain(mw_unpacker *unpacker, void *out, size_t room, size_t *bytes)
{
    *bytes = room < unpacker->left ? room : unpacker->left;
    memcpy(out, unpacker->next, *bytes);
    use_input(unpacker, *bytes);
    unpacker->stream_ended = !unpacker->left && unpacker->input_ended;
}

static bool unpack_gzip(mw_unpacker *unpacker, void *out, size_t room, size_t *bytes, mw_error *error)
{
    z_stream *gzip = &unpacker->gzip;
    gzip->next_in = unpacker->next;
    gzip->avail_in = (uInt)unpacker->left;
    gzip->next_out = out;
    gzip->avail_out = (uInt)room;
    const int status = inflate(gzip, Z_NO_FLUSH);
    use_input(unpacker, unpacker->left - gzip->avail_in);
    *bytes = room - gzip->avail_out;
    if (status == Z_BUF_ERROR)
        return mw_fail(error, "the gzip file is truncated");
    if (status != Z_STREAM_END)
        return status == Z_OK ||
               mw_fail(error, "the gzip file is damaged: %s", gzip->msg ? gzip->msg : "bad data");
    /* Another member may follow, as after `cat a.gz b.gz`. */
    inflateReset(gzip);
    const bool ok = fill_input(unpacker, error);
    unpacker->stream_ended = !unpacker->left;
    return ok;
}

static bool unpack_xz(mw_unpacker *unpacker, void *out, size_t room, size_t *bytes, mw_error *error)
{
    lzma_stream *xz = &unpacker->xz;
    xz->next_in = unpacker->next;
    xz->avail_in = unpacker->left;
    xz->next_out = out;
    xz->avail_out = room;
    const lzma_ret status = lzma_code(xz, unpacker->input_ended ? LZMA_FINISH : LZMA_RUN);
    use_input(unpacker, unpacker->left - xz->avail_in);
    *bytes = room - xz->avail_out;
    unpacker->stream_ended = status == LZMA_STREAM_END;
    if (status == LZMA_MEMLIMIT_ERROR || status == LZMA_MEM_ERROR)
        return mw_fail(error, "the xz file needs too much memory; unpack it first");
    return status == LZMA_OK || status == LZMA_STREAM_END ||
           mw_fail(error, "the xz file is %s", status == LZMA_BUF_ERROR ? "truncated" : "damaged");
}

bool mw_unpacker_read(mw_unpacker *unpacker, void *out, size_t room, size_t *bytes, mw_error *error)
{
    bool ok = true;
    *bytes = 0;
    while (ok && !*bytes && !unpacker->stream_ended) {
        if (!fill_input(unpacker, error))
            return false;
        if (unpacker->packing == PLAIN)
            copy_plain(unpacker, out, room, bytes);
        else
            ok = (unpacker->packing == GZIP ? unpack_gzip : unpack_xz)(unpacker, out, room, bytes, error);
    }
    return ok;
}
