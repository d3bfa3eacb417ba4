/* Joins, groups and pivots CSV files with SQL. SQLite does the work; see docs/queries.md. */
#ifndef MEMWALL_RESULTS_QUERY_H
#define MEMWALL_RESULTS_QUERY_H

#include "base/table.h"

#include <sqlite3.h>

/* Fills an empty table. Each input is "NAME=PATH", or a path whose stem names its table. With `pivots`, the
 * last column's values are spread into a column for each value of the one before it. */
bool mw_query(const char *sql, const char *const *inputs, size_t input_count, bool pivots, mw_table *table,
              mw_error *error);

/* Returns SQLITE_OK, or a status to report. */
int mw_sql_add_functions(sqlite3 *database);

#endif
