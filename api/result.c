#include "api/result.h"

#include "api/launch.h"
#include "base/alloc.h"
#include "base/document.h"

#include <math.h>
#include <stdlib.h>

memwall_result *mw_api_result_new(mw_error *error)
{
    memwall_result *result = mw_alloc(1, sizeof *result, error);
    for (size_t k = 0; result && k < MW_API_TABLES; k++) {
        if (!(result->tables[k] = mw_table_new(error))) {
            memwall_result_free(result);
            return NULL;
        }
    }
    return result;
}

void memwall_result_free(memwall_result *result)
{
    if (!result)
        return;
    for (size_t k = 0; k < MW_API_TABLES; k++) {
        mw_table_free(result->tables[k]);
        free(result->json[k]);
    }
    free(result->explanation);
    free(result->notes);
    free(result);
}

/* A table that only a later version of the library knows is empty. */
static bool is_known(memwall_table table)
{
    return (unsigned)table < MW_API_TABLES;
}

size_t memwall_result_rows(const memwall_result *result, memwall_table table)
{
    return is_known(table) ? mw_table_rows(result->tables[table]) : 0;
}

const char *memwall_result_column(const memwall_result *result, memwall_table table, size_t index)
{
    return is_known(table) && index < mw_table_columns(result->tables[table])
               ? mw_table_column_name(result->tables[table], index)
               : NULL;
}

const char *memwall_result_text(const memwall_result *result, memwall_table table, size_t row,
                                const char *column)
{
    return is_known(table) ? mw_table_text(result->tables[table], row, column) : "";
}

double memwall_result_number(const memwall_result *result, memwall_table table, size_t row,
                             const char *column)
{
    return is_known(table) ? mw_table_number_or_nan(result->tables[table], row, column) : NAN;
}

const char *memwall_result_json(memwall_result *result, memwall_table table)
{
    mw_error *error = mw_api_error();
    mw_document json;
    if (!is_known(table))
        return "[]\n";
    if (!result->json[table] && mw_document_open(&json, error))
        result->json[table] = mw_document_finish(
            &json, mw_table_write(result->tables[table], MW_FORMAT_JSON, json.out, error), error);
    return result->json[table];
}

const char *memwall_result_explanation(const memwall_result *result)
{
    return result->explanation;
}

const char *memwall_result_notes(const memwall_result *result)
{
    return result->notes;
}
