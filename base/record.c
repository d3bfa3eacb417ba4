#include "base/record.h"

#include "base/alloc.h"
#include "base/table/cells.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

void mw_record_rewind(mw_record *record, const char *text, long line, char separator)
{
    record->next = text;
    record->next_line = record->line = line;
    record->separator = separator;
    record->count = record->filled = 0;
}

static int is_blank(unsigned char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static int is_padding(unsigned char c)
{
    return is_blank(c) || c == 0xC2 || c == 0xA0;
}

static int is_line_end(unsigned char c)
{
    return c == '\n';
}

static int is_gap(unsigned char c)
{
    return is_blank(c) || is_line_end(c);
}

static void add_field(void *field, size_t bytes, void *context)
{
    mw_record *record = context;
    mw_error ignored;
    while (record->is_lenient && bytes > 0 && is_padding(((unsigned char *)field)[bytes - 1]))
        bytes--;
    record->out_of_memory |=
        !mw_reserve(&record->text, &record->text_capacity, record->text_bytes + bytes + 1, 1, &ignored) ||
        !mw_grow(record->starts, record->start_capacity, record->count, &ignored);
    if (record->out_of_memory)
        return;
    record->starts[record->count++] = record->text_bytes;
    record->filled = bytes > 0 ? record->count : record->filled;
    memcpy(record->text + record->text_bytes, field, bytes + 1);
    record->text[record->text_bytes + bytes] = '\0';
    record->text_bytes += bytes + 1;
}

static void begin(mw_record *record, bool is_lenient)
{
    struct csv_parser *parser = &record->parser;
    if (!parser->realloc_func)
        csv_init(parser, 0);
    csv_fini(parser, NULL, NULL, NULL); /* forgets a record that failed */
    csv_set_opts(parser, CSV_APPEND_NULL | (is_lenient ? 0 : CSV_STRICT));
    csv_set_blk_size(parser, 1 << 16);
    csv_set_space_func(parser, is_lenient ? is_padding : is_blank);
    /* libcsv passes over empty rows, so a run of blanks separates fields if each blank ends a row. */
    csv_set_term_func(parser, record->separator == ' ' ? is_gap : is_line_end);
    csv_set_delim(parser, record->separator == ' ' ? 0 : (unsigned char)record->separator);
    record->is_lenient = is_lenient;
    record->count = record->filled = record->text_bytes = 0;
}

/* A quote in the middle of a bare field, as in 5" disk, is plain text to spreadsheets but not to libcsv. */
static bool feed(mw_record *record, const char *text, size_t bytes, mw_error *error)
{
    struct csv_parser *parser = &record->parser;
    for (size_t at = 0; (at += csv_parse(parser, text + at, bytes - at, add_field, NULL, record)) < bytes;) {
        if (csv_error(parser) != CSV_EPARSE)
            return mw_fail(error, "out of memory");
        if (parser->quoted)
            return mw_fail(error, "text follows a closing quote; write a quote inside quotes as \"\"");
        csv_set_opts(parser, CSV_APPEND_NULL);
        at += csv_parse(parser, text + at, 1, add_field, NULL, record);
        csv_set_opts(parser, CSV_APPEND_NULL | CSV_STRICT);
    }
    return !record->out_of_memory || mw_fail(error, "out of memory");
}

bool mw_record_split(mw_record *record, const char *line, size_t length, char separator, mw_error *error)
{
    record->separator = separator;
    begin(record, true);
    return feed(record, line, length, error) && csv_fini(&record->parser, add_field, NULL, record) == 0;
}

bool mw_record_next(mw_record *record, mw_error *error)
{
    begin(record, false);
    while (*record->next && (record->filled == 0 || record->parser.quoted)) {
        const char *line = record->next,
                   *first = line + strspn(line, record->separator == '\t' ? " \r" : " \t\r");
        const size_t length = strcspn(line, "\n");
        const bool is_new = !record->parser.quoted;
        if (is_new) {
            record->line = record->next_line;
            record->count = record->text_bytes = 0;
        }
        record->next += length + (line[length] == '\n');
        record->next_line++;
        const bool is_comment = is_new && (*first == '#' || mw_starts_with(first, "```"));
        if (!is_comment && !(feed(record, line, length, error) && feed(record, "\n", 1, error)))
            return false;
    }
    return !record->parser.quoted || mw_fail(error, "a quote is opened and never closed");
}

const char *mw_record_field(const mw_record *record, size_t index)
{
    return index < record->count ? record->text + record->starts[index] : "";
}

void mw_record_free(mw_record *record)
{
    csv_free(&record->parser);
    free(record->text);
    free(record->starts);
}

size_t mw_record_find(const mw_record *record, const char *name)
{
    for (size_t k = 0; k < record->count; k++)
        if (strcmp(mw_csv_unguarded(mw_record_field(record, k)), name) == 0)
            return k;
    size_t k = 0;
    while (k < record->count && !mw_names_match(mw_record_field(record, k), name))
        k++;
    return k;
}
