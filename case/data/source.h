/* A file of the user's data, in any of the formats that buffers can come from. */
#ifndef MEMWALL_CASE_DATA_SOURCE_H
#define MEMWALL_CASE_DATA_SOURCE_H

#include "base/number.h"
#include "case/data/blob.h"

/* The sizes that an expression can ask of a file. */
typedef enum {
    MW_EXTENT_ROWS,
    MW_EXTENT_COLUMNS,
    MW_EXTENT_LENGTH,
    MW_EXTENT_NONZEROS,
    MW_EXTENT_BYTES,
    MW_EXTENT_COUNT
} mw_extent;
extern const char *const mw_extent_names[MW_EXTENT_COUNT];

typedef enum {
    MW_PART_ALL,
    MW_PART_COLUMN,
    MW_PART_ROW_OFFSETS,
    MW_PART_ROW_INDICES,
    MW_PART_COLUMN_INDICES,
    MW_PART_VALUES,
    MW_PART_COUNT
} mw_data_part;
extern const char *const mw_part_names[MW_PART_COUNT];

typedef struct {
    const char *file;
    mw_data_part part;
    const char *column; /* its name, or its number from 1; "" for other parts */
    mw_type type;
} mw_data_request;

typedef struct mw_source mw_source;

/* Unless it `is_raw`, the format follows from the first bytes or the path's extension. Takes over one use of
 * `file`, even on failure. It has a NUL after its end, or is NULL after a failure. */
mw_source *mw_source_parse(mw_blob *file, const char *path, bool is_raw, mw_error *error);
void mw_source_free(mw_source *source);

bool mw_source_extent(const mw_source *source, mw_extent extent, uint64_t *value, mw_error *error);

/* The requested numbers, in the requested type. One that does not fit is an error. */
mw_blob *mw_source_extract(const mw_source *source, const mw_data_request *request, mw_error *error);

#endif
