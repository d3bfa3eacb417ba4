#include "case/data/blob.h"

#include "base/alloc.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

mw_blob *mw_blob_wrap(void *bytes, size_t size, mw_error *error)
{
    mw_blob *blob = bytes ? mw_alloc(1, sizeof *blob, error) : NULL;
    if (!blob) {
        free(bytes);
        return NULL;
    }
    atomic_init(&blob->users, 1);
    blob->bytes = bytes;
    blob->size = size;
    return blob;
}

mw_blob *mw_blob_new(size_t size, mw_error *error)
{
    return mw_blob_wrap(mw_alloc(size, 1, error), size, error);
}

mw_blob *mw_blob_copy(const void *data, size_t size, mw_error *error)
{
    void *bytes = mw_alloc(size + (size < SIZE_MAX), 1, error);
    return mw_blob_wrap(bytes && size ? memcpy(bytes, data, size) : bytes, size, error);
}

void mw_blob_release(mw_blob *blob)
{
    if (blob && atomic_fetch_sub(&blob->users, 1) == 1) {
        free(blob->bytes);
        free(blob);
    }
}
