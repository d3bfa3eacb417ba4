/* NumPy's .npy files, versions 1 to 3: a Python dictionary that describes the array, then its bytes. */
#include "base/alloc.h"
#include "case/data/format.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DIMENSIONS = 32 };

typedef struct {
    const unsigned char *data;
    char kind; /* NumPy's letter: b, i, u or f */
    unsigned item_bytes;
    bool big_endian, fortran_order;
    unsigned dimensions;
    uint64_t shape[MAX_DIMENSIONS];
} npy_array;

static uint64_t read_unsigned(const unsigned char *at, unsigned bytes, bool big_endian)
{
    uint64_t value = 0;
    for (unsigned k = 0; k < bytes; k++)
        value = value << 8 | at[big_endian ? k : bytes - 1 - k];
    return value;
}

/* What follows 'key': in the dictionary, or "". */
static const char *find_value(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    at = at ? strchr(at, ':') : NULL;
    return at ? at + strspn(at, ": ") : "";
}

static bool parse_type(const char *text, npy_array *array, mw_error *error)
{
    if (*text == '[')
        return mw_fail(error, "the array has named fields; save one field, or the raw bytes with tofile()");
    const bool is_simple = strlen(text) >= 5 && strchr("'\"", text[0]) && strchr("<>|=", text[1]) &&
                           strchr("biuf", text[2]) && strchr("1248", text[3]) && text[4] == text[0];
    if (!is_simple || strncmp(text + 2, "f1", 2) == 0)
        return mw_fail(error, "the array's type is %.*s; only integers, booleans and floats are read",
                       (int)strcspn(text, ",}"), *text ? text : "missing");
    array->big_endian = text[1] == '>';
    array->kind = text[2];
    array->item_bytes = (unsigned)(text[3] - '0');
    return true;
}

static bool parse_shape(const char *at, npy_array *array, mw_source *source, mw_error *error)
{
    if (*at++ != '(')
        return mw_fail(error, "the header has no shape");
    source->rows = source->columns = 1;
    while (*(at += strspn(at, " ,L")) != ')') {
        if (!isdigit((unsigned char)*at) || array->dimensions == MAX_DIMENSIONS)
            return mw_fail(error, "the header's shape is damaged");
        char *end;
        const uint64_t extent = strtoull(at, &end, 10);
        uint64_t *total = array->dimensions == 0 ? &source->rows : &source->columns;
        if (__builtin_mul_overflow(*total, extent, total) || *total > INT64_MAX)
            return mw_fail(error, "the header's shape overflows");
        array->shape[array->dimensions++] = extent;
        at = end;
    }
    return !__builtin_mul_overflow(source->rows, source->columns, &source->length) ||
           mw_fail(error, "the header's shape overflows");
}

static bool parse(mw_source *source, long *line, mw_error *error)
{
    (void)line;
    const unsigned char *bytes = source->file->bytes;
    const size_t size = source->file->size;
    if (size < 12 || memcmp(bytes, "\x93NUMPY", 6) != 0)
        return mw_fail(error, "this is not a .npy file: numpy.save() writes one");
    if (bytes[6] < 1 || bytes[6] > 3)
        return mw_fail(error, "version %d of the .npy format is not known", bytes[6]);
    const size_t start = bytes[6] == 1 ? 10 : 12,
                 length = read_unsigned(bytes + 8, (unsigned)start - 8, false);
    if (length > size - start || length > INT32_MAX)
        return mw_fail(error, "the file is cut short in its header");

    npy_array *array = source->state = mw_alloc(1, sizeof *array, error);
    char *header = array ? mw_format(error, "%.*s", (int)length, (const char *)bytes + start) : NULL;
    if (!header)
        return false;
    array->data = bytes + start + length;
    array->fortran_order = *find_value(header, "fortran_order") == 'T';
    const bool ok = parse_type(find_value(header, "descr"), array, error) &&
                    parse_shape(find_value(header, "shape"), array, source, error);
    free(header);
    if (!ok)
        return false;
    const uint64_t present = (size - start - length) / array->item_bytes;
    return present >= source->length ||
           mw_fail(error, "the file is cut short: it has %" PRIu64 " of its %" PRIu64 " elements", present,
                   source->length);
}

/* Where the file keeps the element that is at `index` in C's order. */
static uint64_t stored_index(const npy_array *array, uint64_t index)
{
    if (!array->fortran_order)
        return index;
    uint64_t stored = 0;
    for (unsigned d = array->dimensions; d-- > 0; index /= array->shape[d])
        stored = stored * array->shape[d] + index % array->shape[d];
    return stored;
}

static mw_number element(const npy_array *array, uint64_t index)
{
    const unsigned bytes = array->item_bytes;
    const uint64_t bits =
        read_unsigned(array->data + stored_index(array, index) * bytes, bytes, array->big_endian);
    if (array->kind == 'i')
        return mw_integer(bytes == 1   ? (int8_t)bits
                          : bytes == 2 ? (int16_t)bits
                          : bytes == 4 ? (int32_t)bits
                                       : (int64_t)bits);
    if (array->kind != 'f')
        return (mw_number){true, (int64_t)bits, (double)bits};
    float narrow;
    double wide;
    mw_store_bits(bits, sizeof narrow, &narrow);
    mw_store_bits(bits, sizeof wide, &wide);
    return mw_real(bytes == 8 ? wide : bytes == 4 ? narrow : mw_half_value((uint16_t)bits));
}

static bool extract(const mw_source *source, const mw_data_request *request, mw_sink *sink, long *line,
                    mw_error *error)
{
    (void)line;
    const bool is_column = request->part == MW_PART_COLUMN;
    uint64_t first = 0;
    if ((is_column && !mw_source_column_number(source, request->column, &first, error)) ||
        !mw_sink_open(sink, is_column ? source->rows : source->length, error))
        return false;
    for (uint64_t index = first; index < source->length; index += is_column ? source->columns : 1)
        if (!mw_sink_put(sink, element(source->state, index), error))
            return mw_fail(error, "element %" PRIu64 ": %s", index, error->message);
    return true;
}

const mw_data_format mw_npy_format = {.parse = parse, .extract = extract};
