/* memwall query: joins, groups and pivots results with SQL. */
#include "results/query.h"
#include "base/table/cells.h"
#include "cli/command.h"

#include <stdint.h>

static const mw_option option_pivot = {"pivot", 0, NULL,
                                       "spread the last column under the values of the one before"};
static const mw_option option_bare = {"bare", 0, NULL,
                                      "for scripts: no header and no quotes, and tabs between cells"};

static void print_bare(const mw_table *table)
{
    for (size_t row = 0; row < table->row_count; row++) {
        for (size_t k = 0; k < table->column_count; k++) {
            const char *text = mw_table_cell(table, row, k)->text;
            printf("%s%c", text ? text : "", k + 1 < table->column_count ? '\t' : '\n');
        }
    }
}

static bool run(const mw_arguments *arguments, mw_error *error)
{
    const bool is_bare = mw_argument(arguments, &option_bare);
    if (is_bare && mw_argument(arguments, &mw_option_format))
        return mw_fail_usage(error, "give --bare or --format, not both");
    if (!mw_query(arguments->inputs[0], arguments->inputs + 1, arguments->input_count - 1,
                  mw_argument(arguments, &option_pivot), arguments->table, error))
        return false;
    if (is_bare)
        print_bare(arguments->table);
    return is_bare || mw_print_table(arguments, error);
}

MW_COMMAND(query, "SQL [NAME=]CSV...", 1, SIZE_MAX,
           "join, group and pivot results with SQL, and take their errors", &option_pivot, &option_bare,
           &mw_option_format);
