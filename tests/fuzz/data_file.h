/* Reads the input as a data file, and takes every kind of array from it. */
#ifndef MEMWALL_TESTS_FUZZ_DATA_FILE_H
#define MEMWALL_TESTS_FUZZ_DATA_FILE_H

#include "base/alloc.h"
#include "case/data/source.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static inline int fuzz_data_file(const uint8_t *data, size_t size, const char *name)
{
    static const mw_type types[] = {{MW_DOUBLE, 1}, {MW_HALF, 3}, {MW_UCHAR, 2}, {MW_LONG, 1}};
    mw_error error;
    mw_source *source = mw_source_parse(mw_blob_copy(data, size, &error), name, false, &error);
    uint64_t rows = 0;
    const bool is_read = source && mw_source_extent(source, MW_EXTENT_ROWS, &rows, &error);
    for (int part = 0; is_read && part < MW_PART_COUNT; part++) {
        for (size_t k = 0; k < MW_COUNT(types) && (part != MW_PART_ROW_OFFSETS || rows < 10000); k++) {
            const mw_data_request request = {name, (mw_data_part)part, k % 2 ? "1" : "weight", types[k]};
            mw_blob_release(mw_source_extract(source, &request, &error));
        }
    }
    mw_source_free(source);
    return 0;
}

#endif
