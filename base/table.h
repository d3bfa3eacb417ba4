/* A table of results: built row by row, written in any format, and read back from CSV. */
#ifndef MEMWALL_BASE_TABLE_H
#define MEMWALL_BASE_TABLE_H

#include "base/error.h"

#include <stdio.h>

typedef enum {
    MW_FORMAT_TABLE,
    MW_FORMAT_CSV,
    MW_FORMAT_JSON,
    MW_FORMAT_MARKDOWN,
    MW_FORMAT_LATEX
} mw_format_kind;

typedef struct mw_table mw_table;

mw_table *mw_table_new(mw_error *error);
void mw_table_free(mw_table *table);

/* Cells go into the newest row. A column appears when first named, and is empty in rows that do not set it;
 * NaN leaves a cell empty. Running out of memory here is remembered, and reported by mw_table_write. */
void mw_table_add_row(mw_table *table);
void mw_table_set_text(mw_table *table, const char *column, const char *text);
void mw_table_set_number(mw_table *table, const char *column, double value);

/* A text, which counts as a number if it is plainly one. */
void mw_table_set_value(mw_table *table, const char *column, const char *text);

/* A number that every format shows with just this many decimals. */
void mw_table_set_rounded(mw_table *table, const char *column, double value, int decimals);

/* The column's name is that of its group, `group_length` bytes long, then a space and its own. LaTeX sets a
 * group's name once, over all its neighbouring columns. */
void mw_table_group_column(mw_table *table, const char *column, size_t group_length);

/* A line under the table, in the formats that people read. */
void mw_table_set_note(mw_table *table, const char *note);

/* Gives each parameter in the `params` column a column of its own, unless it has one. */
bool mw_table_spread_params(mw_table *table, mw_error *error);

bool mw_table_write(const mw_table *table, mw_format_kind format, FILE *out, mw_error *error);
bool mw_table_save(const mw_table *table, mw_format_kind format, const char *path, mw_error *error);

/* Reads CSV as people save it. The header is the first row that has every column in `required`, a list that
 * ends with NULL. */
mw_table *mw_table_read_csv(const char *path, const char *const *required, mw_error *error);

/* The same from text. `path` is for messages. */
mw_table *mw_table_parse_csv(const char *text, const char *path, const char *const *required,
                             mw_error *error);

/* The line of the file on which a row starts, or 0 if it was not read from one. */
long mw_table_line(const mw_table *table, size_t row);

size_t mw_table_rows(const mw_table *table);
size_t mw_table_columns(const mw_table *table);
const char *mw_table_column_name(const mw_table *table, size_t column);

/* "" for an empty cell or an absent column. */
const char *mw_table_text(const mw_table *table, size_t row, const char *column);

/* NaN for an empty cell or an absent column; text that is no number fails with its file and line. */
bool mw_table_number(const mw_table *table, size_t row, const char *column, double *value, mw_error *error);

bool mw_table_has_column(const mw_table *table, const char *column);

/* NaN unless the cell is a number. */
double mw_table_number_or_nan(const mw_table *table, size_t row, const char *column);

/* Adds a row to `to`. */
void mw_table_copy_row(mw_table *to, const mw_table *from, size_t row);

#endif
