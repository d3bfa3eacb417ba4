#include "base/table/record.h"

#include "base/alloc.h"
#include "base/table/cells.h"

#include <stdlib.h>
#include <string.h>

void mw_record_rewind(mw_record *record, const char *text, long line, char separator)
{
    record->next = text;
    record->next_line = record->line = line;
    record->separator = separator;
    record->count = record->filled = 0;
}

static bool is_blank(const mw_record *record, char c)
{
    return c == ' ' || c == '\r' || (c == '\t' && record->separator != '\t');
}

static bool ends_field(const mw_record *record, char c)
{
    return c == '\0' || c == '\n' ||
           (record->separator == ' ' ? is_blank(record, c) : c == record->separator);
}

static void skip_blanks(mw_record *record)
{
    while (is_blank(record, *record->next))
        record->next++;
}

/* Finds the field's text and moves past it. */
static bool scan_field(mw_record *record, const char **start, const char **end, mw_error *error)
{
    const char *at = *start = record->next;
    if (*at != '"') {
        while (!ends_field(record, *at))
            at++;
        for (record->next = at; at > *start && is_blank(record, at[-1]);)
            at--;
        *end = at;
        return true;
    }
    for (*start = ++at; *at != '"' || at[1] == '"'; at += *at == '"' ? 2 : 1) {
        if (!*at)
            return mw_fail(error, "a quote is opened and never closed");
        record->next_line += *at == '\n';
    }
    *end = at;
    record->next = at + 1;
    if (record->separator != ' ')
        skip_blanks(record);
    return ends_field(record, *record->next) ||
           mw_fail(error, "text follows a closing quote; write a quote inside quotes as \"\"");
}

static bool read_field(mw_record *record, size_t *used, mw_error *error)
{
    const bool quoted = *record->next == '"';
    const char *start, *end;
    if (!scan_field(record, &start, &end, error) ||
        !mw_reserve(&record->text, &record->text_capacity, *used + (size_t)(end - start) + 1, 1, error) ||
        !mw_reserve(&record->starts, &record->start_capacity, record->count + 1, sizeof(size_t), error))
        return false;
    record->starts[record->count++] = *used;
    if (end > start)
        record->filled = record->count;
    for (; start < end; start += quoted && *start == '"' ? 2 : 1)
        record->text[(*used)++] = *start;
    record->text[(*used)++] = '\0';
    return true;
}

static bool read_fields(mw_record *record, mw_error *error)
{
    for (size_t used = 0;;) {
        skip_blanks(record);
        if (!read_field(record, &used, error))
            return false;
        if (*record->next == '\0' || *record->next == '\n')
            return true;
        record->next++;
    }
}

bool mw_record_next(mw_record *record, mw_error *error)
{
    record->count = record->filled = 0;
    while (*record->next && record->filled == 0) {
        record->line = record->next_line;
        record->count = 0;
        skip_blanks(record);
        if (*record->next == '#' || strncmp(record->next, "```", 3) == 0)
            record->next += strcspn(record->next, "\n");
        else if (!read_fields(record, error))
            return false;
        record->next += *record->next == '\n';
        record->next_line++;
    }
    return true;
}

const char *mw_record_field(const mw_record *record, size_t index)
{
    return index < record->count ? record->text + record->starts[index] : "";
}

void mw_record_free(mw_record *record)
{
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
