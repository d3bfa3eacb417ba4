/* Opens a trace file, and reads its list of kernels. */
#include "trace/file/store/reader.h"

#include "base/alloc.h"
#include "base/temporary.h"
#include "trace/file/store/format.h"

#include <errno.h>
#include <lzma.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_METADATA_BYTES = 256 << 20, FEWEST_ENTRY_BYTES = 7 };

FILE *mw_trace_scratch_file(mw_error *error)
{
    const char *folder = mw_temporary_root();
    char *path = mw_format(error, "%s/memwall-XXXXXX", folder);
    if (!path)
        return NULL;
    const int descriptor = mkstemp(path);
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "w+b") : NULL;
    if (!file)
        mw_error_set(error, false, "cannot make a temporary file in %s: %s; set TMPDIR to a folder with room",
                     folder, strerror(errno));
    if (descriptor >= 0)
        unlink(path);
    if (descriptor >= 0 && !file)
        close(descriptor);
    free(path);
    return file;
}

bool mw_trace_read_at(const mw_trace *trace, uint64_t offset, size_t bytes, void *out, mw_error *error)
{
    if (offset > trace->bytes || bytes > trace->bytes - offset)
        return mw_trace_damaged(trace, offset, "offset", error);
    for (size_t done = 0; done < bytes;) {
        const ssize_t got =
            pread(fileno(trace->file), (char *)out + done, bytes - done, (off_t)(offset + done));
        if (got <= 0)
            return mw_fail_at(error, trace->path, 0, "cannot read: %s",
                              got ? strerror(errno) : "the file shrank");
        done += (size_t)got;
    }
    return true;
}

static bool find_directory(mw_trace *trace, uint64_t *offset, mw_error *error)
{
    char header[MW_TRACE_HEADER_BYTES + 1] = "";
    unsigned char trailer[MW_TRACE_TRAILER_BYTES] = {0};
    if (trace->bytes >= MW_TRACE_HEADER_BYTES + sizeof trailer) {
        if (!mw_trace_read_at(trace, 0, MW_TRACE_HEADER_BYTES, header, error) ||
            !mw_trace_read_at(trace, trace->bytes - sizeof trailer, sizeof trailer, trailer, error))
            return false;
        char *end;
        const long version = strtol(header + strlen(MW_TRACE_FAMILY), &end, 10);
        if (version < 1 || version > MW_TRACE_VERSION || *end != '\n')
            return mw_fail_at(error, trace->path, 1,
                              "the trace is version %ld, and this memwall reads versions 1 to %d", version,
                              MW_TRACE_VERSION);
        trace->version = (unsigned)version;
    }
    if (memcmp(trailer + 8, MW_TRACE_END_MARK, 8) != 0)
        return mw_fail_at(error, trace->path, 0,
                          "the trace is truncated: it stops at byte %llu with no end mark",
                          (unsigned long long)trace->bytes);
    mw_byte_reader in = {trailer, trailer + sizeof trailer, false};
    *offset = mw_get_fixed(&in, 8);
    const uint64_t end = trace->bytes - sizeof trailer;
    return (*offset < end && end - *offset <= MOST_METADATA_BYTES) ||
           mw_trace_damaged(trace, end, "trailer", error);
}

static bool read_directory(mw_trace *trace, uint64_t offset, mw_error *error)
{
    const size_t bytes = trace->bytes - MW_TRACE_TRAILER_BYTES - offset;
    trace->directory = mw_alloc(bytes, 1, error);
    if (!trace->directory || !mw_trace_read_at(trace, offset, bytes, trace->directory, error))
        return false;
    mw_byte_reader in = {trace->directory, trace->directory + bytes, false};
    trace->kernel_count = mw_get_number(&in, bytes / FEWEST_ENTRY_BYTES);
    trace->kernels = mw_alloc(trace->kernel_count, sizeof *trace->kernels, error);
    if (!trace->kernels)
        return false;
    for (size_t k = 0; k < trace->kernel_count; k++) {
        mw_stored_kernel *kernel = &trace->kernels[k];
        kernel->about.name = mw_get_text(&in);
        kernel->about.label = mw_get_text(&in);
        kernel->about.useful_bytes = mw_get_number(&in, UINT64_MAX);
        kernel->flags = (unsigned)mw_get_number(&in, MW_TRACE_NO_DEPTHS | MW_TRACE_WARP_SLOTS);
        kernel->index_offset = mw_get_number(&in, offset);
        kernel->shape_offset = mw_get_number(&in, offset);
        kernel->shape_bytes = mw_get_number(&in, offset < MOST_METADATA_BYTES ? offset : MOST_METADATA_BYTES);
    }
    trace->codes_offset = offset + (uint64_t)(in.at - trace->directory);
    for (size_t k = 0; trace->version >= 2 && k < trace->kernel_count; k++)
        trace->kernels[k].code = mw_get_part(&in);
    return (trace->kernel_count && !in.failed) || mw_trace_damaged(trace, offset, "list of kernels", error);
}

mw_trace *mw_trace_from_file(FILE *file, const char *path, mw_error *error)
{
    mw_trace *trace = mw_alloc(1, sizeof *trace, error);
    if (!trace) {
        fclose(file);
        return NULL;
    }
    trace->file = file;
    trace->path = mw_format(error, "%s", path);
    struct stat status;
    uint64_t directory = 0;
    if (trace->path &&
        (fstat(fileno(file), &status) == 0 || mw_fail_at(error, path, 0, "%s", strerror(errno)))) {
        trace->bytes = (uint64_t)status.st_size;
        if (find_directory(trace, &directory, error) && read_directory(trace, directory, error))
            return trace;
    }
    mw_trace_close(trace);
    return NULL;
}

void mw_trace_close(mw_trace *trace)
{
    if (!trace)
        return;
    fclose(trace->file);
    free(trace->path);
    free(trace->directory);
    free(trace->kernels);
    free(trace);
}

size_t mw_trace_kernel_count(const mw_trace *trace)
{
    return trace->kernel_count;
}

const mw_trace_kernel *mw_trace_describe(const mw_trace *trace, size_t kernel)
{
    return &trace->kernels[kernel].about;
}

static bool add_to_checksum(const mw_trace *trace, uint64_t offset, uint64_t end, uint64_t *checksum,
                            mw_error *error)
{
    uint8_t block[1 << 16];
    for (; offset < end; offset += sizeof block) {
        const size_t bytes = end - offset < sizeof block ? end - offset : sizeof block;
        if (!mw_trace_read_at(trace, offset, bytes, block, error))
            return false;
        *checksum = lzma_crc64(block, bytes, *checksum);
    }
    return true;
}

/* Results folders file their measurements under this sum. So another tool's trace is summed as version 1
 * would hold it, which loses nothing: the rest follows from that. */
static bool sum_import(const mw_trace *trace, uint64_t *checksum, mw_error *error)
{
    *checksum = lzma_crc64((const uint8_t *)MW_TRACE_FAMILY "1\n", MW_TRACE_HEADER_BYTES, 0);
    return add_to_checksum(trace, MW_TRACE_HEADER_BYTES, trace->codes_offset, checksum, error) &&
           add_to_checksum(trace, trace->bytes - MW_TRACE_TRAILER_BYTES, trace->bytes, checksum, error);
}

bool mw_trace_checksum(mw_trace *trace, uint64_t *checksum, mw_error *error)
{
    *checksum = trace->checksum;
    if (*checksum)
        return true;
    if (!(trace->is_imported ? sum_import(trace, checksum, error)
                             : add_to_checksum(trace, 0, trace->bytes, checksum, error)))
        return false;
    trace->checksum = *checksum;
    return true;
}
