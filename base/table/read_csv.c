/* Reads CSV as people save it: any usual separator, titles above the header, empty rows, decimal commas. */
#include "base/alloc.h"
#include "base/files.h"
#include "base/record.h"
#include "base/table/cells.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TITLE_LINES = 200, MAX_COLUMNS = 1024 };

typedef struct {
    mw_table *table;
    mw_record record;
    const char *const *required;
    size_t column_of[MAX_COLUMNS]; /* for each field; SIZE_MAX where the header is empty */
    size_t header_fields;
    size_t needed_fields; /* a row may leave out fields after the last required one */
} csv_reader;

typedef struct {
    const char *text;
    long line;
    char separator;
    size_t found, fields; /* required columns; all columns */
    const char *missing;
} header_guess;

static header_guess try_header(csv_reader *reader, const char *text, long line, char separator)
{
    header_guess guess = {text, line, separator, 0, 0, NULL};
    mw_error ignored;
    mw_record_rewind(&reader->record, text, line, separator);
    if (!mw_record_next(&reader->record, &ignored))
        return guess;
    guess.fields = reader->record.filled;
    for (const char *const *name = reader->required; *name; name++) {
        if (mw_record_find(&reader->record, *name) < reader->record.count)
            guess.found++;
        else if (!guess.missing)
            guess.missing = *name;
    }
    guess.line = reader->record.line;
    guess.text = text;
    for (; line < guess.line; line++)
        guess.text = strchr(guess.text, '\n') + 1;
    return guess;
}

/* Leaves the header in reader->record. */
static bool find_header(csv_reader *reader, const char *text, mw_error *error)
{
    header_guess best = {0};
    for (long line = 1;
         text && line <= MAX_TITLE_LINES && (best.fields < (*reader->required ? 1 : 2) || best.missing);
         line++) {
        for (const char *separator = ",;\t|"; *separator && strncmp(text, "sep=", 4) != 0; separator++) {
            const header_guess guess = try_header(reader, text, line, *separator);
            const bool is_wider = guess.found == best.found && guess.fields > best.fields;
            if (guess.found > best.found || is_wider)
                best = guess;
        }
        text = strchr(text, '\n');
        text = text ? text + 1 : NULL;
    }
    reader->record.line = best.found ? best.line : 0;
    if (best.fields == 0)
        return mw_fail(error, "there is no header row");
    if (best.missing)
        return mw_fail(error,
                       best.found ? "the header has no column '%s'" : "no header row has the column '%s'",
                       best.missing);
    mw_record_rewind(&reader->record, best.text, best.line, best.separator);
    return mw_record_next(&reader->record, error);
}

static bool add_columns(csv_reader *reader, mw_error *error)
{
    const mw_record *header = &reader->record;
    mw_table *table = reader->table;
    if (header->count > MAX_COLUMNS)
        return mw_fail(error, "more than %d columns", MAX_COLUMNS);
    reader->header_fields = header->count;
    for (size_t k = 0; k < header->count; k++) {
        const char *name = mw_csv_unguarded(mw_record_field(header, k));
        reader->column_of[k] = *name ? table->column_count : SIZE_MAX;
        if (*name && mw_record_find(header, name) != k)
            return mw_fail(error, "two columns are named '%s'", name);
        if (*name && !mw_table_add_column(table, name))
            return mw_fail(error, "out of memory");
    }
    for (const char *const *name = reader->required; *name; name++) {
        const size_t field = mw_record_find(header, *name);
        table->loose_names |= strcmp(mw_record_field(header, field), *name) != 0;
        if (field >= reader->needed_fields)
            reader->needed_fields = field + 1;
    }
    return true;
}

/* Files joined by cat have a header each. */
static bool repeats_header(const csv_reader *reader)
{
    for (size_t k = 0; k < reader->header_fields; k++)
        if (reader->column_of[k] != SIZE_MAX &&
            strcmp(mw_record_field(&reader->record, k), reader->table->columns[reader->column_of[k]].name) !=
                0)
            return false;
    return reader->table->column_count > 1;
}

static bool add_row(csv_reader *reader, mw_error *error)
{
    const mw_record *record = &reader->record;
    mw_table *table = reader->table;
    if (record->filled > reader->header_fields)
        return mw_fail(error,
                       "%zu fields, but the header has %zu; a value that holds the separator needs quotes",
                       record->filled, reader->header_fields);
    if (record->count < reader->needed_fields)
        return mw_fail(error, "the row ends after %zu of %zu fields", record->count, reader->header_fields);
    if (!mw_grow(table->lines, reader->table->line_capacity, table->row_count, error))
        return false;
    table->lines[table->row_count] = record->line;
    mw_table_add_row(table);
    for (size_t k = 0; k < record->filled; k++) {
        const char *text = mw_record_field(record, k);
        if (reader->column_of[k] == SIZE_MAX || !*text)
            continue;
        mw_note_decimal_mark(text, &table->marks);
        const bool is_infinite = strcmp(text + (*text == '-'), "Inf") == 0;
        const double number = is_infinite || mw_is_plain_number(text) ? mw_strtod(text, NULL) : NAN;
        mw_table_set_cell(table, table->row_count - 1, reader->column_of[k], mw_csv_unguarded(text), number);
    }
    return !table->out_of_memory || mw_fail(error, "out of memory");
}

/* Where the decimal mark is a comma, "1.234" is not what it seemed. */
static void forget_numbers_with_points(mw_table *table)
{
    for (size_t c = 0; c < table->column_count; c++)
        for (size_t row = 0; row < table->columns[c].capacity; row++) {
            mw_cell *cell = &table->columns[c].cells[row];
            cell->is_number = cell->is_number && !strchr(cell->text, '.');
        }
}

static bool read_rows(csv_reader *reader, mw_error *error)
{
    while (mw_record_next(&reader->record, error)) {
        if (reader->record.filled == 0) {
            /* Between commas, a text such as "1,2" is too little proof of decimal commas. */
            if (reader->record.separator == ',' && !reader->table->marks.point)
                reader->table->marks.comma = false;
            if (reader->table->marks.comma && !reader->table->marks.point)
                forget_numbers_with_points(reader->table);
            return true;
        }
        if (!repeats_header(reader) && !add_row(reader, error))
            return false;
    }
    return false;
}

mw_table *mw_table_parse_csv(const char *text, const char *path, const char *const *required, mw_error *error)
{
    static const char *const none[] = {NULL};
    csv_reader reader = {.table = mw_table_new(error), .required = required ? required : none};
    if (!reader.table)
        return NULL;
    reader.table->path = mw_format(error, "%s", path);
    const bool ok = reader.table->path && find_header(&reader, text, error) && add_columns(&reader, error) &&
                    read_rows(&reader, error);
    mw_record_free(&reader.record);
    if (ok)
        return reader.table;
    mw_error_locate(error, path, reader.record.line);
    mw_table_free(reader.table);
    return NULL;
}

mw_table *mw_table_read_csv(const char *path, const char *const *required, mw_error *error)
{
    char *text = mw_read_text(path, error);
    mw_table *table = text ? mw_table_parse_csv(text, path, required, error) : NULL;
    free(text);
    return table;
}
