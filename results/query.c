#include "results/query.h"

#include "base/alloc.h"
#include "base/files.h"
#include "base/names.h"
#include "base/table/cells.h"
#include "base/text.h"
#include "results/query.h"
#include "results/results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool fail_sql(sqlite3 *database, mw_error *error)
{
    return mw_fail(error, "%s", sqlite3_errmsg(database));
}

/* Prepares: START "NAME" (COLUMNS), and perhaps: values (?, ...) */
static bool prepare_over(sqlite3 *database, const char *start, const char *name, const mw_table *table,
                         bool has_values, sqlite3_stmt **statement)
{
    sqlite3_str *sql = sqlite3_str_new(database);
    sqlite3_str_appendf(sql, "%s \"%w\"", start, name);
    for (size_t k = 0; k < table->column_count; k++)
        sqlite3_str_appendf(sql, "%s\"%w\"", k ? "," : "(", table->columns[k].name);
    for (size_t k = 0; has_values && k < table->column_count; k++)
        sqlite3_str_appendall(sql, k ? ",?" : ") values (?");
    sqlite3_str_appendall(sql, ")");
    char *text = sqlite3_str_finish(sql);
    const bool ok = sqlite3_prepare_v2(database, text, -1, statement, NULL) == SQLITE_OK;
    sqlite3_free(text);
    return ok;
}

/* Every number is real, so that a ratio of two counts is never rounded down. A label, even an empty
 * one, is a text, and so is a name such as "4k". */
static bool bind_cell(sqlite3_stmt *insert, const mw_table *table, size_t row, size_t column, mw_error *error)
{
    const char *name = table->columns[column].name, *text = mw_table_text(table, row, name);
    const bool has_words =
        strcmp(name, "params") == 0 || (strpbrk(text, "0123456789") && strpbrk(text, "BfFgGkKlLMtTuUxX_"));
    double number;
    if (!has_words && mw_table_number(table, row, name, &number, error))
        sqlite3_bind_double(insert, (int)column + 1, number);
    else if (has_words || mw_ends_with(error->message, "is not a number"))
        sqlite3_bind_text(insert, (int)column + 1, text, -1, SQLITE_STATIC);
    else
        return false;
    return true;
}

static bool insert_rows(sqlite3 *database, const char *name, const mw_table *table, mw_error *error)
{
    sqlite3_stmt *create = NULL, *insert = NULL;
    bool ok = (prepare_over(database, "create table if not exists", name, table, false, &create) &&
               sqlite3_step(create) == SQLITE_DONE &&
               prepare_over(database, "insert into", name, table, true, &insert)) ||
              mw_fail_at(error, table->path, 0, "%s", sqlite3_errmsg(database));
    for (size_t row = 0; ok && row < table->row_count; row++) {
        for (size_t column = 0; ok && column < table->column_count; column++)
            ok = bind_cell(insert, table, row, column, error);
        ok = ok && (sqlite3_step(insert) == SQLITE_DONE || fail_sql(database, error));
        sqlite3_reset(insert);
    }
    sqlite3_finalize(create);
    sqlite3_finalize(insert);
    return ok;
}

static bool load(sqlite3 *database, const char *input, mw_error *error)
{
    const size_t name_length = strcspn(input, "=/");
    const bool is_named = input[name_length] == '=' && !mw_path_exists(input);
    const char *path = is_named ? input + name_length + 1 : input;
    char *file = mw_results_file(strcmp(path, "-") == 0 ? "/dev/stdin" : path, error);
    const char *start = is_named || !file ? input : mw_file_name_of(file);
    char *name = mw_format(error, "%.*s", (int)strcspn(start, is_named ? "=" : "."), start);
    mw_table *table = file && name ? mw_table_read_csv(file, NULL, error) : NULL;
    const bool ok = table && insert_rows(database, name, table, error);
    mw_table_free(table);
    free(name);
    free(file);
    return ok;
}

static const char *text_of(sqlite3_stmt *query, int column)
{
    const char *text = (const char *)sqlite3_column_text(query, column);
    return text ? text : "";
}

/* A number is written as memwall writes it, into `room`. Anything else is a text, and NaN. */
static const char *value_of(sqlite3_stmt *query, int column, double *number, mw_short_text *room)
{
    const int type = sqlite3_column_type(query, column);
    *number = type == SQLITE_FLOAT || type == SQLITE_INTEGER ? sqlite3_column_double(query, column) : NAN;
    *room = mw_number_text(*number);
    return isnan(*number) ? text_of(query, column) : room->text;
}

static void put_cell(mw_table *table, size_t row, size_t column, sqlite3_stmt *query, int from)
{
    double number;
    mw_short_text room;
    const char *text = value_of(query, from, &number, &room);
    mw_table_set_cell(table, row, column, text, number);
}

/* Puts the query's last value in the row of its first `keys` values, under the name that follows them. */
static bool pivot_row(mw_table *table, sqlite3_stmt *query, int keys, mw_names *rows, mw_names *columns,
                      mw_error *error)
{
    double number;
    mw_short_text room;
    sqlite3_str *key = sqlite3_str_new(NULL);
    for (int k = 0; k < keys; k++)
        sqlite3_str_appendf(key, "%Q ", value_of(query, k, &number, &room));
    const char *name = value_of(query, keys, &number, &room), *label = keys ? sqlite3_str_value(key) : "";
    size_t row, column;
    bool ok = (label || mw_fail(error, "out of memory")) && mw_names_add(rows, label, &row, error) &&
              mw_names_add(columns, name, &column, error);
    if (ok && mw_table_cell(table, row, column += (size_t)keys)->text)
        ok = mw_fail(error, "%shas two values under '%s': group the rows first", label, name);
    sqlite3_free(sqlite3_str_finish(key));
    if (!ok || (column == table->column_count && !mw_table_add_column(table, name)))
        return ok;
    table->row_count = rows->count;
    for (int k = 0; k < keys; k++)
        put_cell(table, row, (size_t)k, query, k);
    put_cell(table, row, column, query, keys + 1);
    return true;
}

static bool read_rows(sqlite3 *database, sqlite3_stmt *query, bool pivots, mw_table *table, mw_error *error)
{
    const int keys = sqlite3_column_count(query) - (pivots ? 2 : 0);
    bool ok = keys >= 0 || mw_fail_usage(error, "--pivot needs a column of names and a column of values");
    for (int k = 0; k < keys; k++)
        mw_table_add_column(table, sqlite3_column_name(query, k));
    mw_names rows = {0}, columns = {0};
    int status = SQLITE_DONE;
    while (ok && !table->out_of_memory && (status = sqlite3_step(query)) == SQLITE_ROW) {
        table->row_count += !pivots;
        for (int k = 0; !pivots && k < keys; k++)
            put_cell(table, table->row_count - 1, (size_t)k, query, k);
        ok = !pivots || pivot_row(table, query, keys, &rows, &columns, error);
    }
    mw_names_free(&rows);
    mw_names_free(&columns);
    return ok && (!table->out_of_memory || mw_fail(error, "out of memory")) &&
           (status == SQLITE_DONE || fail_sql(database, error));
}

bool mw_query(const char *sql, const char *const *inputs, size_t input_count, bool pivots, mw_table *table,
              mw_error *error)
{
    sqlite3 *database = NULL;
    sqlite3_stmt *query = NULL;
    const char *rest = "";
    /* Or a misspelt "column" would be taken for a text. */
    bool ok =
        (sqlite3_open(":memory:", &database) == SQLITE_OK && mw_sql_add_functions(database) == SQLITE_OK &&
         sqlite3_db_config(database, SQLITE_DBCONFIG_DQS_DML, 0, NULL) == SQLITE_OK) ||
        fail_sql(database, error);
    for (size_t k = 0; ok && k < input_count; k++)
        ok = load(database, inputs[k], error);
    if (ok && sqlite3_prepare_v2(database, sql, -1, &query, &rest) != SQLITE_OK)
        ok = mw_fail_usage(error, "the query: %s", sqlite3_errmsg(database));
    if (ok && (sqlite3_column_count(query) == 0 || rest[strspn(rest, " \t\n")]))
        ok = mw_fail_usage(error, "the query must be one 'select'");
    ok = ok && read_rows(database, query, pivots, table, error);
    sqlite3_finalize(query);
    sqlite3_close(database);
    return ok;
}
