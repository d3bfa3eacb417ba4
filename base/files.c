#include "base/files.h"

#include "base/alloc.h"
#include "base/encoding.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A pipe or a device has no size, and may have no end. */
enum { MAX_STREAM_MIB = 256, READ_STEP_BYTES = 4096 };

static bool fail_errno(const char *action, const char *path, mw_error *error)
{
    return mw_fail_at(error, path, 0, "cannot %s: %s", action, strerror(errno));
}

static bool read_all(int file, const char *path, char **data, size_t *bytes, mw_error *error)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return fail_errno("read", path, error);
    const bool regular = S_ISREG(status.st_mode);
    size_t capacity = 0, wanted = (regular ? (size_t)status.st_size : 0) + READ_STEP_BYTES;
    for (;; wanted = *bytes + 2) {
        if (!mw_reserve(data, &capacity, wanted, 1, error))
            return mw_fail_at(error, path, 0, "too large to read into memory");
        const ssize_t got = read(file, *data + *bytes, capacity - *bytes - 1);
        if (got == 0)
            return true;
        if (got < 0 && errno != EINTR)
            return fail_errno("read", path, error);
        *bytes += got > 0 ? (size_t)got : 0;
        if (!regular && *bytes > (size_t)MAX_STREAM_MIB << 20)
            return mw_fail_at(error, path, 0, "over %d MiB from a pipe or device; save it as a file",
                              MAX_STREAM_MIB);
    }
}

char *mw_read_descriptor(int file, const char *path, size_t *bytes, mw_error *error)
{
    char *data = NULL;
    *bytes = 0;
    if (read_all(file, path, &data, bytes, error))
        return data;
    free(data);
    return NULL;
}

char *mw_read_file(const char *path, size_t *bytes, mw_error *error)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        fail_errno("read", path, error);
        return NULL;
    }
    size_t unwanted;
    char *data = mw_read_descriptor(file, path, bytes ? bytes : &unwanted, error);
    close(file);
    return data;
}

char *mw_read_text(const char *path, mw_error *error)
{
    size_t bytes;
    char *data = mw_read_file(path, &bytes, error);
    char *text = data ? mw_decode_text(data, bytes, path, error) : NULL;
    free(data);
    return text;
}

/* On failure, errno has the cause. */
static bool write_and_close(int file, const char *data, size_t bytes, bool sync)
{
    bool ok = true;
    while (ok && bytes > 0) {
        const ssize_t put = write(file, data, bytes);
        ok = put >= 0 || errno == EINTR;
        if (put > 0) {
            data += put;
            bytes -= (size_t)put;
        }
    }
    ok = ok && (!sync || fsync(file) == 0 || errno == EINVAL);
    const int cause = errno;
    const bool closed = close(file) == 0;
    if (!ok)
        errno = cause;
    return ok && closed;
}

/* Opens a new file beside `path`, under a name that no other writer has, even on a shared file system. */
static int open_temporary(const char *path, char *name, size_t name_bytes)
{
    static atomic_uint serial;
    const int folder_length = (int)(mw_file_name_of(path) - path);
    int file;
    do {
        snprintf(name, name_bytes, "%.*s.memwall-%ld-%u.tmp", folder_length, path, (long)getpid(), serial++);
        file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (file < 0 && errno == EEXIST);
    return file;
}

static bool replace_file(const char *path, const struct stat *old, const void *data, size_t bytes)
{
    char temporary[4200];
    const int file = open_temporary(path, temporary, sizeof temporary);
    if (file < 0)
        return false;
    if (old)
        fchmod(file, old->st_mode & 0777);
    if (write_and_close(file, data, bytes, true) && rename(temporary, path) == 0)
        return true;
    const int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

bool mw_write_file(const char *path, const void *data, size_t bytes, mw_error *error)
{
    struct stat old;
    if (stat(path, &old) != 0)
        return replace_file(path, NULL, data, bytes) || fail_errno("write", path, error);
    if (!S_ISREG(old.st_mode)) { /* a pipe or a device must be written to, not replaced */
        const int file = open(path, O_WRONLY | O_CLOEXEC);
        return (file >= 0 && write_and_close(file, data, bytes, false)) || fail_errno("write", path, error);
    }
    char *target = realpath(path, NULL); /* a link stays a link */
    const bool ok = (target && replace_file(target, &old, data, bytes)) || fail_errno("write", path, error);
    free(target);
    return ok;
}

static bool make_one_directory(const char *path, mw_error *error)
{
    if (mkdir(path, 0777) == 0)
        return true;
    const int cause = errno;
    struct stat status;
    if (stat(path, &status) == 0)
        return S_ISDIR(status.st_mode) || mw_fail_at(error, path, 0, "exists, but is not a directory");
    errno = cause;
    return fail_errno("make the directory", path, error);
}

bool mw_make_directory(const char *path, mw_error *error)
{
    char *prefix = mw_format(error, "%s", path);
    if (!prefix)
        return false;
    bool ok = true;
    for (char *slash = strchr(prefix + (*prefix == '/'), '/'); ok && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        ok = make_one_directory(prefix, error);
        *slash = '/';
    }
    free(prefix);
    return ok && make_one_directory(path, error);
}

bool mw_path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool mw_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool mw_is_same_file(const char *first, const char *second)
{
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

const char *mw_file_name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
