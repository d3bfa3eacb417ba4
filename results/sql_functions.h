/* What memwall adds to SQL: its error statistics, the median, and a point's parameters. */
#ifndef MEMWALL_RESULTS_SQL_FUNCTIONS_H
#define MEMWALL_RESULTS_SQL_FUNCTIONS_H

#include <sqlite3.h>

/* Returns SQLITE_OK, or a status to report. */
int mw_sql_add_functions(sqlite3 *database);

#endif
