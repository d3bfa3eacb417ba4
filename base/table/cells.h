/* How a table is stored, for its readers and writers. */
#ifndef MEMWALL_BASE_TABLE_CELLS_H
#define MEMWALL_BASE_TABLE_CELLS_H

#include "base/table.h"
#include "base/table/decimal.h"

typedef struct {
    char *text; /* NULL for an empty cell; a number's has all its digits */
    bool is_number;
    bool is_rounded; /* `text` is the number as people should see it */
    double number;
} mw_cell;

typedef struct {
    char *name;
    size_t group_length; /* 0 if it is in no group */
    mw_cell *cells;      /* rows from `capacity` on are empty */
    size_t capacity;
} mw_column;

struct mw_table {
    mw_column *columns;
    size_t column_count, column_capacity;
    size_t row_count;
    char *note; /* or NULL */
    bool out_of_memory;

    /* For a table that was read: */
    char *path;
    long *lines;
    size_t line_capacity;
    bool loose_names; /* the header spells names its own way: "Useful Bytes" */
    mw_decimal_marks marks;
};

const mw_cell *mw_table_cell(const mw_table *table, size_t row, size_t column);
bool mw_table_add_column(mw_table *table, const char *name);

/* `number` is NaN for text. */
void mw_table_set_cell(mw_table *table, size_t row, size_t column, const char *text, double number);

/* Equal but for letter case, and spaces or hyphens in place of underscores. */
bool mw_names_match(const char *a, const char *b);

/* Whether a spreadsheet would run the text as a formula, once any leading apostrophes were gone. CSV guards
 * such text with one more apostrophe. */
bool mw_csv_needs_guard(const char *text);
const char *mw_csv_unguarded(const char *text);

bool mw_table_write_csv(const mw_table *table, FILE *out, mw_error *error);
bool mw_table_write_json(const mw_table *table, FILE *out, mw_error *error);
bool mw_table_write_aligned(const mw_table *table, mw_format_kind format, FILE *out, mw_error *error);

#endif
