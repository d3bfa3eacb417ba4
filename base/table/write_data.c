/* The formats that programs read: CSV and JSON. Numbers keep all their digits. */
#include "base/alloc.h"
#include "base/json.h"
#include "base/table/cells.h"
#include "base/text.h"

#include <csv.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool mw_csv_needs_guard(const char *text)
{
    const char first = text[strspn(text, "' ")];
    return first && strchr("=+-@\t\r", first) && !mw_is_plain_number(text + strspn(text, "'"));
}

const char *mw_csv_unguarded(const char *text)
{
    return *text == '\'' && mw_csv_needs_guard(text + 1) ? text + 1 : text;
}

static bool write_csv_text(const char *text, bool is_alone, FILE *out, mw_error *error)
{
    /* Also quoted: what another locale takes for a separator, and what a reader would trim or skip. */
    const bool quoted =
        *text ? strpbrk(text, ",\"\n\r;\t|") || strchr("# `", *text) || mw_ends_with(text, " ") : is_alone;
    char *cell = mw_format(error, "%s%s", mw_csv_needs_guard(text) ? "'" : "", text);
    if (cell && quoted)
        csv_fwrite(out, cell, strlen(cell));
    else if (cell)
        fputs(cell, out);
    free(cell);
    return cell != NULL;
}

bool mw_table_write_csv(const mw_table *table, FILE *out, mw_error *error)
{
    bool ok = true;
    const size_t columns = table->column_count;
    for (size_t c = 0; c < columns; c++) {
        ok &= write_csv_text(table->columns[c].name, columns == 1, out, error);
        fputc(c + 1 < columns ? ',' : '\n', out);
    }
    for (size_t row = 0; row < table->row_count; row++) {
        for (size_t c = 0; c < columns; c++) {
            const mw_cell *cell = mw_table_cell(table, row, c);
            if (cell->is_number)
                fputs(cell->text, out);
            else
                ok &= write_csv_text(cell->text ? cell->text : "", columns == 1, out, error);
            fputc(c + 1 < columns ? ',' : '\n', out);
        }
    }
    return ok;
}

static bool write_json_text(const char *text, FILE *out, mw_error *error)
{
    json_t *string = mw_json_string(text);
    const bool ok = string && json_dumpf(string, out, JSON_ENCODE_ANY) == 0;
    json_decref(string);

    return ok || mw_fail(error, "cannot write the table as JSON");
}

static bool write_json_cell(const mw_cell *cell, FILE *out, mw_error *error)
{
    if (cell->text && !cell->is_number)
        return write_json_text(cell->text, out, error);
    /* jansson has one precision for all numbers, and would write 0.1 as 0.10000000000000001. */
    fputs(cell->text && isfinite(cell->number) ? cell->text : "null", out);
    return true;
}

bool mw_table_write_json(const mw_table *table, FILE *out, mw_error *error)
{
    fputc('[', out);
    for (size_t row = 0; row < table->row_count; row++) {
        fputs(row ? ",\n  {" : "\n  {", out);
        for (size_t c = 0; c < table->column_count; c++) {
            fputs(c ? ", " : "", out);
            if (!write_json_text(table->columns[c].name, out, error))
                return false;
            fputs(": ", out);
            if (!write_json_cell(mw_table_cell(table, row, c), out, error))
                return false;
        }
        fputc('}', out);
    }
    fputs(table->row_count ? "\n]\n" : "]\n", out);
    return true;
}
