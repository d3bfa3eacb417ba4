#include "base/alloc.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void *mw_alloc(size_t count, size_t item_bytes, mw_error *error)
{
    void *items = calloc(count ? count : 1, item_bytes ? item_bytes : 1);
    if (!items)
        mw_error_set(error, false, "out of memory: %zu items of %zu bytes", count, item_bytes);
    return items;
}

void *mw_alloc_untouched(size_t bytes, mw_error *error)
{
    const size_t huge_page = (size_t)2 << 20,
                 alignment = bytes >= huge_page / 2 ? huge_page : MW_HOST_LINE_BYTES;
    const size_t rounded = ((bytes ? bytes : 1) + alignment - 1) / alignment * alignment;
    void *room = rounded >= bytes ? aligned_alloc(alignment, rounded) : NULL;
    if (!room)
        return mw_fail_null(error, "out of memory: %zu bytes", bytes);
#ifdef MADV_HUGEPAGE
    if (alignment == huge_page)
        madvise(room, rounded, MADV_HUGEPAGE);
#endif
    return room;
}

void *mw_alloc_lines(size_t bytes, mw_error *error)
{
    void *room = mw_alloc_untouched(bytes, error);
    return room ? memset(room, 0, bytes) : NULL;
}

bool mw_reserve(void *items, size_t *capacity, size_t count, size_t item_bytes, mw_error *error)
{
    if (count <= *capacity)
        return true;
    const size_t wanted = count > 2 * *capacity ? count : 2 * *capacity;
    char *array;
    memcpy(&array, items, sizeof array);
    array = wanted <= SIZE_MAX / item_bytes ? realloc(array, wanted * item_bytes) : NULL;
    if (!array)
        return mw_fail(error, "out of memory: %zu items of %zu bytes", wanted, item_bytes);
    memset(array + *capacity * item_bytes, 0, (wanted - *capacity) * item_bytes);
    memcpy(items, &array, sizeof array);
    *capacity = wanted;
    return true;
}

char *mw_format(mw_error *error, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return length < 0 ? mw_fail_null(error, "out of memory") : text;
}
