/* The rows of a CSV of accesses, as people and spreadsheets save it. */
#ifndef MEMWALL_TRACE_FILE_IMPORT_CSV_ROWS_H
#define MEMWALL_TRACE_FILE_IMPORT_CSV_ROWS_H

#include "base/record.h"
#include "trace/file/import/lines.h"

typedef enum {
    MW_CSV_ADDRESS,
    MW_CSV_GROUP,
    MW_CSV_ITEM,
    MW_CSV_WARP,
    MW_CSV_LANE,
    MW_CSV_REQUEST,
    MW_CSV_DEPTH,
    MW_CSV_ACCESS,
    MW_CSV_SPACE,
    MW_CSV_BYTES,
    MW_CSV_SITE,
    MW_CSV_COLUMN_COUNT
} mw_csv_column;

typedef struct {
    mw_lines *lines;
    int position[MW_CSV_COLUMN_COUNT]; /* -1 for a column that is absent */
    size_t header_cells;
    uint64_t warp_lanes, group_items; /* from "# warp_lanes = N" and its like above the header, or 0 */
    mw_record row;                    /* its count is 0 after the last; free it even after a failure */
} mw_csv;

/* Whether a line of `text` is a header with an address column. */
bool mw_csv_has_header(const char *text);

/* Reads up to the header. The errors of these two have the file and the line. */
bool mw_csv_open(mw_csv *csv, mw_lines *lines, mw_error *error);
bool mw_csv_next_row(mw_csv *csv, mw_error *error);

static inline bool mw_csv_has(const mw_csv *csv, mw_csv_column column)
{
    return csv->position[column] >= 0;
}

/* "" for an absent column. */
const char *mw_csv_text(const mw_csv *csv, mw_csv_column column);

/* A whole number up to `most`. An absent column leaves *value alone. */
bool mw_csv_number(const mw_csv *csv, mw_csv_column column, uint64_t most, uint64_t *value, mw_error *error);

#endif
