#include "trace/file/import/csv_rows.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { LONGEST_HEADER = 4096, MOST_TITLE_LINES = 1000 };

/* Each column's name, then what else people call it: in lower case, with only letters. */
static const char *const column_names[MW_CSV_COLUMN_COUNT] = {
    [MW_CSV_ADDRESS] = " address addr ",
    [MW_CSV_GROUP] = " group workgroup groupid block blockid blockidx cta ",
    [MW_CSV_ITEM] = " item workitem itemid globalid thread threadid threadidx tid ",
    [MW_CSV_WARP] = " warp warpid wave ",
    [MW_CSV_LANE] = " lane laneid ",
    [MW_CSV_REQUEST] = " request step ",
    [MW_CSV_DEPTH] = " stage ", /* the dependence depth */
    [MW_CSV_ACCESS] = " access op operation type kind rw ",
    [MW_CSV_SPACE] = " space ",
    [MW_CSV_BYTES] = " bytes size width ",
    [MW_CSV_SITE] = " site pc instruction ",
};

#define SHOW_COLUMN(column) (int)strcspn(column_names[column] + 1, " "), column_names[column] + 1

/* A unit in brackets, as in "size (bytes)", is no part of the name. */
static int column_named(const char *cell)
{
    char name[32] = " ";
    size_t length = 1;
    for (; *cell && !strchr("([", *cell) && length + 2 < sizeof name; cell++)
        if (isalnum((unsigned char)*cell))
            name[length++] = (char)tolower((unsigned char)*cell);
    name[length] = ' ';
    for (int column = 0; column < MW_CSV_COLUMN_COUNT; column++)
        if (strstr(column_names[column], name))
            return column;
    return -1;
}

/* Tries each separator. *repeated is a column that the header has twice, or -1. */
static bool read_header(mw_csv *csv, const char *line, size_t length, int *repeated)
{
    mw_record *row = &csv->row;
    mw_error ignored;
    for (const char *separator = ",;\t| "; *separator && length < LONGEST_HEADER; separator++) {
        if (!mw_record_split(row, line, length, *separator, &ignored))
            return false;
        memset(csv->position, -1, sizeof csv->position);
        *repeated = -1;
        size_t known = 0;
        for (size_t k = 0; k < row->count; k++) {
            const int column = column_named(mw_record_field(row, k));
            if (column < 0)
                continue;
            *repeated = csv->position[column] >= 0 ? column : *repeated;
            csv->position[column] = (int)k;
            known++;
        }
        csv->header_cells = row->count;
        /* With spaces between its cells a title could pass, so then each cell must be a column. */
        if (mw_csv_has(csv, MW_CSV_ADDRESS) && (*separator != ' ' || known == csv->header_cells))
            return true;
    }
    return false;
}

bool mw_csv_has_header(const char *text)
{
    mw_csv csv = {0};
    int repeated;
    bool found = false;
    for (int lines = 0; !found && *text && lines < MOST_TITLE_LINES; lines++) {
        const size_t length = strcspn(text, "\r\n");
        found = read_header(&csv, text, length, &repeated);
        text += length + strspn(text + length, "\r\n");
    }
    mw_record_free(&csv.row);
    return found;
}

static bool read_setting(const char *line, const char *name, uint64_t *value, mw_error *error)
{
    const char *text = strstr(line, name);
    text = text ? mw_skip_blanks(text + strlen(name)) : "";
    if (*text++ != '=')
        return true;
    return (mw_scan_decimal(&text, value) && *value) ||
           mw_fail(error, "%s takes a whole number above 0", name);
}

bool mw_csv_open(mw_csv *csv, mw_lines *lines, mw_error *error)
{
    *csv = (mw_csv){.lines = lines};
    for (char *line; mw_lines_next(lines, &line, error);) {
        int repeated;
        if (!line || lines->number > MOST_TITLE_LINES)
            return mw_fail_at(error, lines->path, 1, "no header row has a column named 'address'");
        if (read_header(csv, line, strlen(line), &repeated))
            return repeated < 0 || mw_fail_at(error, lines->path, lines->number, "two columns give the %.*s",
                                              SHOW_COLUMN(repeated));
        if (!read_setting(line, "warp_lanes", &csv->warp_lanes, error) ||
            !read_setting(line, "group_items", &csv->group_items, error))
            return mw_lines_blame(lines, error);
    }
    return false;
}

/* A spreadsheet's "#N/A" or "####" in the first column is a bad cell, and no comment. */
static bool is_comment(const mw_csv *csv)
{
    const char *first = mw_record_field(&csv->row, 0);
    const bool is_error_value = first[strspn(first, "#ABCDEFGHIJKLMNOPQRSTUVWXYZ/0!?")] == '\0';
    return *first == '#' && !(is_error_value && csv->row.count >= csv->header_cells);
}

static bool check_row(const mw_csv *csv, mw_error *error)
{
    if (csv->lines->is_cut)
        return mw_fail(error, "the line is too long");
    if (csv->row.filled > csv->header_cells)
        return mw_fail(error, "the row has %zu cells and the header %zu", csv->row.filled, csv->header_cells);
    for (int column = 0; column < MW_CSV_COLUMN_COUNT; column++)
        if (csv->position[column] >= (int)csv->row.count)
            return mw_fail(error, "the row ends before its %.*s; is the file truncated?",
                           SHOW_COLUMN(column));
    return true;
}

bool mw_csv_next_row(mw_csv *csv, mw_error *error)
{
    for (char *line; mw_lines_next(csv->lines, &line, error);) {
        csv->row.count = 0;
        if (!line)
            return true;
        if (!mw_record_split(&csv->row, line, strlen(line), csv->row.separator, error))
            return false;
        const bool repeats_header = csv->position[MW_CSV_ADDRESS] < (int)csv->row.count &&
                                    !isdigit((unsigned char)*mw_csv_text(csv, MW_CSV_ADDRESS)) &&
                                    column_named(mw_csv_text(csv, MW_CSV_ADDRESS)) == MW_CSV_ADDRESS;
        if (csv->row.filled && !is_comment(csv) && !repeats_header)
            return check_row(csv, error) || mw_lines_blame(csv->lines, error);
    }
    return false;
}

const char *mw_csv_text(const mw_csv *csv, mw_csv_column column)
{
    return mw_csv_has(csv, column) ? mw_record_field(&csv->row, (size_t)csv->position[column]) : "";
}

/* Passes groups of three digits, as in "1,048,576". A lone point or comma before three digits could start a
 * fraction, but no cell here has one; only "4.000" could mean either, and it is refused. */
static bool scan_thousands(const char **cursor, uint64_t *value)
{
    for (const char *first = *cursor;;) {
        const size_t mark = strspn(*cursor, ",.'_ \xC2\xA0\xE2\x80\xAF\x99");
        const char *digits = *cursor + mark;
        uint64_t group;
        if (!mark || strspn(digits, "0123456789") != 3)
            return true;
        if (*cursor == first && strchr(",.", *first) && strcmp(digits, "000") == 0)
            return *value == 0;
        if (!mw_scan_decimal(&digits, &group) || __builtin_mul_overflow(*value, 1000u, value) ||
            __builtin_add_overflow(*value, group, value))
            return false;
        *cursor = digits;
    }
}

/* "4.096E+03", but not "4.1E+03": every digit must be there. */
static bool parse_exponent_form(const char *text, uint64_t *value)
{
    const char *mark = strpbrk(text, "eE"), *power = mark + 1 + (mark[1] == '+');
    uint64_t exponent;
    if (!mw_scan_decimal(&text, value) || !mw_scan_decimal(&power, &exponent) || *power || exponent > 18)
        return false;
    text += *text == '.' || *text == ',';
    for (; exponent; exponent--) {
        if (!isdigit((unsigned char)*text) || *value > UINT64_MAX / 10 - 1)
            return false;
        *value = *value * 10 + (uint64_t)(*text++ - '0');
    }
    return text + strspn(text, "0") == mark;
}

static bool parse_whole_number(const char *text, uint64_t *value)
{
    text += *text == '+' || *text == '\'';
    if (text[0] == '0' && tolower((unsigned char)text[1]) == 'x')
        return mw_scan_hexadecimal(&text, value) && !*text;
    if (strpbrk(text, "eE"))
        return parse_exponent_form(text, value);
    if (!mw_scan_decimal(&text, value) || (*text && !scan_thousands(&text, value)))
        return false;
    if (*text == '.' || *text == ',') /* "4.0" and "4,00" */
        text += 1 + strspn(text + 1, "0");
    return !*text;
}

bool mw_csv_number(const mw_csv *csv, mw_csv_column column, uint64_t most, uint64_t *value, mw_error *error)
{
    const char *text = mw_csv_text(csv, column);
    if (!mw_csv_has(csv, column))
        return true;
    if (!*text)
        return mw_fail(error, "the %.*s is empty", SHOW_COLUMN(column));
    if (!parse_whole_number(text, value)) {
        const bool is_rounded = strstr(text, "E+") || strstr(text, "e+");
        return mw_fail(error, "the %.*s '%.40s' %s", SHOW_COLUMN(column), text,
                       is_rounded ? "has an exponent, and may have lost digits; save the column as text"
                                  : "is not plainly a whole number; write it as 4096 or 0x1000");
    }
    return *value <= most ||
           mw_fail(error, "the %.*s %.40s is above its limit of %" PRIu64, SHOW_COLUMN(column), text, most);
}
