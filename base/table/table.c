/* Building a table, and looking things up in it. */
#include "base/alloc.h"
#include "base/document.h"
#include "base/files.h"
#include "base/params.h"
#include "base/table/cells.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

mw_table *mw_table_new(mw_error *error)
{
    return mw_alloc(1, sizeof(mw_table), error);
}

void mw_table_free(mw_table *table)
{
    if (!table)
        return;
    for (size_t c = 0; c < table->column_count; c++) {
        for (size_t row = 0; row < table->columns[c].capacity; row++)
            free(table->columns[c].cells[row].text);
        free(table->columns[c].cells);
        free(table->columns[c].name);
    }
    free(table->columns);
    free(table->note);
    free(table->lines);
    free(table->path);
    free(table);
}

static int name_character(char c)
{
    return c == ' ' || c == '-' ? '_' : tolower((unsigned char)c);
}

bool mw_names_match(const char *a, const char *b)
{
    for (; name_character(*a) == name_character(*b); a++, b++)
        if (!*a)
            return true;
    return false;
}

/* column_count if there is none. */
static size_t find_column(const mw_table *table, const char *name)
{
    for (size_t c = 0; c < table->column_count; c++)
        if (strcmp(table->columns[c].name, name) == 0)
            return c;
    for (size_t c = 0; table->loose_names && c < table->column_count; c++)
        if (mw_names_match(table->columns[c].name, name))
            return c;
    return table->column_count;
}

bool mw_table_add_column(mw_table *table, const char *name)
{
    mw_error ignored;
    char *copy = strdup(name);
    if (!copy || !mw_grow(table->columns, table->column_capacity, table->column_count, &ignored)) {
        free(copy);
        table->out_of_memory = true;
        return false;
    }
    table->columns[table->column_count++].name = copy;
    return true;
}

void mw_table_add_row(mw_table *table)
{
    table->row_count++;
}

void mw_table_set_cell(mw_table *table, size_t row, size_t column, const char *text, double number)
{
    mw_column *c = &table->columns[column];
    mw_error ignored;
    char *copy = *text ? strdup(text) : NULL;
    if ((*text && !copy) || !mw_grow(c->cells, c->capacity, row, &ignored)) {
        free(copy);
        table->out_of_memory = true;
        return;
    }
    mw_cell *cell = &c->cells[row];
    free(cell->text);
    *cell = (mw_cell){.text = copy, .is_number = !isnan(number), .number = number};
}

static void set_named_cell(mw_table *table, const char *name, const char *text, double number,
                           bool is_rounded)
{
    const size_t column = find_column(table, name);
    if ((column == table->column_count && !mw_table_add_column(table, name)) || table->row_count == 0)
        return;
    mw_table_set_cell(table, table->row_count - 1, column, text, number);
    if (!table->out_of_memory)
        table->columns[column].cells[table->row_count - 1].is_rounded = is_rounded;
}

void mw_table_set_text(mw_table *table, const char *column, const char *text)
{
    set_named_cell(table, column, text ? text : "", NAN, false);
}

void mw_table_set_number(mw_table *table, const char *column, double value)
{
    if (isfinite(value))
        set_named_cell(table, column, mw_number_text(value).text, value, false);
    else
        set_named_cell(table, column, isnan(value) ? "" : value > 0 ? "Inf" : "-Inf", value, false);
}

void mw_table_set_value(mw_table *table, const char *column, const char *text)
{
    set_named_cell(table, column, text, mw_is_plain_number(text) ? mw_strtod(text, NULL) : NAN, false);
}

void mw_table_set_rounded(mw_table *table, const char *column, double value, int decimals)
{
    const double scale = pow(10, decimals);
    value = round(value * scale) / scale + 0.0; /* adding zero turns -0 into 0 */
    if (!(fabs(value) < 1e15)) {
        mw_table_set_number(table, column, value);
        return;
    }
    mw_short_text shown;
    snprintf(shown.text, sizeof shown.text, "%.*f", decimals, value);
    set_named_cell(table, column, shown.text, value, true);
}

void mw_table_group_column(mw_table *table, const char *column, size_t group_length)
{
    const size_t index = find_column(table, column);
    if (index < table->column_count && group_length < strlen(column))
        table->columns[index].group_length = group_length;
}

void mw_table_set_note(mw_table *table, const char *note)
{
    free(table->note);
    table->note = *note ? strdup(note) : NULL;
    table->out_of_memory |= *note && !table->note;
}

/* Columns before `first_new` are left as they are. */
static void spread_param(mw_table *table, size_t row, mw_param_span param, size_t first_new)
{
    char *name = strndup(param.name, (size_t)param.name_length);
    char *value = strndup(param.value, (size_t)param.value_length);
    if (!name || !value) {
        table->out_of_memory = true;
    } else if (*name) {
        const size_t column = find_column(table, name);
        if (column >= first_new && (column < table->column_count || mw_table_add_column(table, name)))
            mw_table_set_cell(table, row, column, value,
                              mw_is_plain_number(value) ? mw_strtod(value, NULL) : NAN);
    }
    free(name);
    free(value);
}

bool mw_table_spread_params(mw_table *table, mw_error *error)
{
    const size_t first_new = table->column_count;
    for (size_t row = 0; row < table->row_count; row++) {
        const char *params = mw_table_text(table, row, "params");
        for (mw_param_span param; mw_next_param(&params, &param);)
            spread_param(table, row, param, first_new);
    }
    return !table->out_of_memory || mw_fail(error, "out of memory");
}

size_t mw_table_rows(const mw_table *table)
{
    return table->row_count;
}

size_t mw_table_columns(const mw_table *table)
{
    return table->column_count;
}

const char *mw_table_column_name(const mw_table *table, size_t column)
{
    return table->columns[column].name;
}

long mw_table_line(const mw_table *table, size_t row)
{
    return row < table->line_capacity ? table->lines[row] : 0;
}

const mw_cell *mw_table_cell(const mw_table *table, size_t row, size_t column)
{
    static const mw_cell empty;
    const bool stored = column < table->column_count && row < table->columns[column].capacity;
    return stored ? &table->columns[column].cells[row] : &empty;
}

const char *mw_table_text(const mw_table *table, size_t row, const char *column)
{
    const mw_cell *cell = mw_table_cell(table, row, find_column(table, column));
    return cell->text ? cell->text : "";
}

/* As R, NumPy and people mark a missing value. */
static bool means_missing(const char *text)
{
    return !text || strcasecmp(text, "NA") == 0 || strcasecmp(text, "NaN") == 0 ||
           strcasecmp(text, "n/a") == 0;
}

bool mw_table_number(const mw_table *table, size_t row, const char *column, double *value, mw_error *error)
{
    const mw_cell *cell = mw_table_cell(table, row, find_column(table, column));
    mw_number number;
    if (cell->is_number)
        *value = cell->number;
    else if (means_missing(cell->text))
        *value = NAN;
    else if (mw_parse_decimal(cell->text, table->marks, &number, error))
        *value = number.real;
    else
        return mw_fail_at(error, table->path ? table->path : "table", mw_table_line(table, row),
                          "column '%s': %s", column, error->message);
    return true;
}

bool mw_table_write(const mw_table *table, mw_format_kind format, FILE *out, mw_error *error)
{
    if (table->out_of_memory)
        return mw_fail(error, "out of memory while building a table");
    const bool written = format == MW_FORMAT_CSV    ? mw_table_write_csv(table, out, error)
                         : format == MW_FORMAT_JSON ? mw_table_write_json(table, out, error)
                                                    : mw_table_write_aligned(table, format, out, error);
    if (written && (fflush(out) != 0 || ferror(out)))
        return mw_fail(error, "cannot write the table: %s", strerror(errno));
    return written;
}

bool mw_table_save(const mw_table *table, mw_format_kind format, const char *path, mw_error *error)
{
    mw_document document;
    if (!mw_document_open(&document, error))
        return false;
    char *text = mw_document_finish(&document, mw_table_write(table, format, document.out, error), error);
    const bool ok = text && mw_write_file(path, text, document.bytes, error);
    free(text);
    return ok;
}

double mw_table_number_or_nan(const mw_table *table, size_t row, const char *column)
{
    double value;
    mw_error ignored;
    return mw_table_number(table, row, column, &value, &ignored) ? value : NAN;
}

bool mw_table_has_column(const mw_table *table, const char *column)
{
    for (size_t k = 0; k < table->column_count; k++)
        if (strcmp(table->columns[k].name, column) == 0)
            return true;
    return false;
}

void mw_table_copy_row(mw_table *to, const mw_table *from, size_t row)
{
    mw_table_add_row(to);
    to->out_of_memory |= from->out_of_memory;
    to->marks = from->marks;
    for (size_t k = 0; k < from->column_count; k++) {
        const mw_cell *cell = mw_table_cell(from, row, k);
        set_named_cell(to, from->columns[k].name, cell->text ? cell->text : "",
                       cell->is_number ? cell->number : NAN, cell->is_rounded);
    }
}
