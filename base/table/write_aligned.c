/* The formats that people read: plain text, Markdown and LaTeX. Columns line up and numbers are rounded. */
#include "base/alloc.h"
#include "base/table/cells.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unicode/uchar.h>

typedef struct {
    const char *start, *between, *end;
    /* What stands for the character at text[at], or NULL to keep it. `room` has 8 bytes. */
    const char *(*escape)(const char *text, size_t at, char *room);
} row_style;

typedef struct {
    const char *heading;
    size_t width;
    bool is_numeric, is_in_tenths;
} column_layout;

static const char *escape_markdown(const char *text, size_t at, char *room)
{
    const bool inside_word =
        at > 0 && isalnum((unsigned char)text[at - 1]) && isalnum((unsigned char)text[at + 1]);
    if (!strchr("\\`*_[]<>|~$&", text[at]) || (text[at] == '_' && inside_word))
        return NULL;
    snprintf(room, 8, "\\%c", text[at]);
    return room;
}

static const char *escape_latex(const char *text, size_t at, char *room)
{
    if (text[at] != '[' && text[at] != '*')
        return text[at] == '-' && text[at + 1] != '-'
                   ? NULL
                   : mw_latex_for(text[at]); /* two would join into a dash */
    snprintf(room, 8, "{%c}", text[at]);
    return at == 0 ? room : NULL; /* it would be taken for an argument of the \\ before it */
}

static const row_style styles[] = {
    [MW_FORMAT_TABLE] = {"", "  ", "\n", NULL},
    [MW_FORMAT_MARKDOWN] = {"| ", " | ", " |\n", escape_markdown},
    [MW_FORMAT_LATEX] = {"", " & ", " \\\\\n", escape_latex},
};

/* Four significant digits, but all of those before the point. */
static mw_short_text rounded(double value)
{
    const double size = fabs(value);
    mw_short_text out;
    if (value == trunc(value) && size < 1e15)
        return mw_number_text(value);
    if (size >= 1e15 || size < 1e-3)
        snprintf(out.text, sizeof out.text, "%.3e", value);
    else
        snprintf(out.text, sizeof out.text, "%.*f",
                 size >= 999.95 ? 0 : 3 - (int)floor(log10(size * 1.00005)), value);
    return out;
}

static size_t terminal_width(uint32_t code)
{
    const int32_t width = u_getIntPropertyValue((UChar32)code, UCHAR_EAST_ASIAN_WIDTH);
    return u_charType((UChar32)code) == U_NON_SPACING_MARK ? 0
           : width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2
                                                           : 1;
}

/* Returns the width of the escaped text. With `out` NULL it only measures. */
static size_t put_text(const char *text, const row_style *style, FILE *out)
{
    size_t width = 0;
    for (size_t at = 0, length; text[at]; at += length ? length : 1) {
        uint32_t code;
        char room[8];
        length = mw_utf8_decode(text + at, 4, &code);
        const char *replacement = length == 0                                    ? "?"
                                  : code < 0x20 || (code >= 0x7f && code < 0xa0) ? " "
                                  : style->escape ? style->escape(text, at, room)
                                                  : NULL;
        width += replacement ? strlen(replacement) : terminal_width(code);
        if (out)
            fwrite(replacement ? replacement : text + at, 1, replacement ? strlen(replacement) : length, out);
    }
    return width;
}

/* Padding such a column to four digits would claim a precision that it was rounded to avoid. */
static bool is_in_tenths(const mw_table *table, size_t column)
{
    bool has_fraction = false;
    for (size_t row = 0; row < table->row_count; row++) {
        const mw_cell *cell = mw_table_cell(table, row, column);
        if (!cell->is_number)
            continue;
        if (fabs(cell->number) >= 1000 || round(10 * cell->number) / 10 != cell->number)
            return false;
        has_fraction |= cell->number != trunc(cell->number);
    }
    return has_fraction;
}

/* Line 0 is the header. */
static const char *shown_text(const mw_table *table, size_t line, size_t column, const column_layout *layout,
                              mw_short_text *room)
{
    if (line == 0)
        return layout->heading;
    const mw_cell *cell = mw_table_cell(table, line - 1, column);
    if (!cell->is_number || cell->is_rounded || !isfinite(cell->number))
        return cell->text ? cell->text : "";
    if (layout->is_in_tenths)
        snprintf(room->text, sizeof room->text, "%.1f", cell->number);
    else
        *room = rounded(cell->number);
    return room->text;
}

static column_layout lay_out(const mw_table *table, size_t column, const row_style *style)
{
    const mw_column *c = &table->columns[column];
    const bool is_grouped = style == &styles[MW_FORMAT_LATEX] && c->group_length > 0;
    column_layout layout = {c->name + (is_grouped ? c->group_length + 1 : 0),
                            style == &styles[MW_FORMAT_MARKDOWN] ? 3 : 0, false, is_in_tenths(table, column)};
    for (size_t line = 0; line <= table->row_count; line++) {
        mw_short_text room;
        const size_t width = put_text(shown_text(table, line, column, &layout, &room), style, NULL);
        layout.width = width > layout.width ? width : layout.width;
        layout.is_numeric |= line > 0 && mw_table_cell(table, line - 1, column)->is_number;
    }
    return layout;
}

static void put_line(const mw_table *table, size_t line, const column_layout *layouts, const row_style *style,
                     FILE *out)
{
    const bool is_plain = style == &styles[MW_FORMAT_TABLE];
    size_t count = table->column_count;
    while (is_plain && line > 0 && count > 0 && !mw_table_cell(table, line - 1, count - 1)->text)
        count--;
    fputs(style->start, out);
    for (size_t c = 0; c < count; c++) {
        mw_short_text room;
        const char *text = shown_text(table, line, c, &layouts[c], &room);
        const int padding = (int)(layouts[c].width - put_text(text, style, NULL));
        fprintf(out, "%s%*s", c ? style->between : "", layouts[c].is_numeric ? padding : 0, "");
        put_text(text, style, out);
        if (!layouts[c].is_numeric && !(is_plain && c + 1 == count))
            fprintf(out, "%*s", padding, "");
    }
    fputs(style->end, out);
}

static void put_markdown_rule(const column_layout *layouts, size_t count, FILE *out)
{
    for (size_t c = 0; c < count; c++) {
        fputs("| ", out);
        for (size_t k = 1; k < layouts[c].width; k++)
            fputc('-', out);
        fputs(layouts[c].is_numeric ? ": " : "- ", out);
    }
    fputs("|\n", out);
}

static size_t end_of_group(const mw_table *table, size_t first)
{
    const mw_column *columns = table->columns;
    const size_t length = columns[first].group_length;
    size_t end = first + 1;
    while (length && end < table->column_count && columns[end].group_length == length &&
           strncmp(columns[end].name, columns[first].name, length) == 0)
        end++;
    return end;
}

static bool put_latex_groups(const mw_table *table, FILE *out, mw_error *error)
{
    for (size_t c = 0, end; c < table->column_count; c = end) {
        end = end_of_group(table, c);
        char *name = mw_format(error, "%.*s", (int)table->columns[c].group_length, table->columns[c].name);
        if (!name)
            return false;
        fprintf(out, "%s\\multicolumn{%zu}{c}{", c ? " & " : "", end - c);
        put_text(name, &styles[MW_FORMAT_LATEX], out);
        fputc('}', out);
        free(name);
    }
    fputs(" \\\\\n", out);
    for (size_t c = 0; c < table->column_count; c = end_of_group(table, c))
        if (table->columns[c].group_length)
            fprintf(out, "\\cmidrule(lr){%zu-%zu}", c + 1, end_of_group(table, c));
    fputc('\n', out);
    return true;
}

/* The rules are those of the package booktabs. A document without it gets plain ones. */
static bool begin_latex(const mw_table *table, const column_layout *layouts, FILE *out, mw_error *error)
{
    bool has_groups = false;
    fputs("\\ifdefined\\toprule\\else\\def\\toprule{\\hline}\\def\\midrule{\\hline}\\def\\bottomrule{\\hline}"
          "\\def\\cmidrule(#1){\\cline}\\fi\n\\begin{tabular}{",
          out);
    for (size_t c = 0; c < table->column_count; c++) {
        fputc(layouts[c].is_numeric ? 'r' : 'l', out);
        has_groups |= table->columns[c].group_length > 0;
    }
    fputs("}\n\\toprule\n", out);
    return !has_groups || put_latex_groups(table, out, error);
}

static void put_note(const mw_table *table, mw_format_kind format, FILE *out)
{
    if (format == MW_FORMAT_LATEX)
        fprintf(out, "\\multicolumn{%zu}{l}{\\footnotesize ", table->column_count);
    else
        fputc('\n', out);
    put_text(table->note, &styles[format], out);
    fputs(format == MW_FORMAT_LATEX ? "} \\\\\n" : "\n", out);
}

bool mw_table_write_aligned(const mw_table *table, mw_format_kind format, FILE *out, mw_error *error)
{
    if (table->column_count == 0)
        return true;
    const row_style *style = &styles[format];
    column_layout *layouts = mw_alloc(table->column_count, sizeof *layouts, error);
    if (!layouts)
        return false;
    for (size_t c = 0; c < table->column_count; c++)
        layouts[c] = lay_out(table, c, style);

    const bool ok = format != MW_FORMAT_LATEX || begin_latex(table, layouts, out, error);
    put_line(table, 0, layouts, style, out);
    if (format == MW_FORMAT_MARKDOWN)
        put_markdown_rule(layouts, table->column_count, out);
    if (format == MW_FORMAT_LATEX)
        fputs("\\midrule\n", out);
    for (size_t line = 1; line <= table->row_count; line++)
        put_line(table, line, layouts, style, out);
    if (format == MW_FORMAT_LATEX)
        fputs("\\bottomrule\n", out);
    if (table->note)
        put_note(table, format, out);
    if (format == MW_FORMAT_LATEX)
        fputs("\\end{tabular}\n", out);
    free(layouts);
    return ok;
}
