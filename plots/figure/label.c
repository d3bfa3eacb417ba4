#include "plots/figure/label.h"

#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

mw_label mw_label_of(const char *format, ...)
{
    mw_label label;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    mw_utf8_repair(label.text);
    for (char *at = label.text; *at; at++)
        if (iscntrl((unsigned char)*at))
            *at = ' ';
    return label;
}

static mw_label number_text(double value, mw_unit unit, int digits)
{
    static const struct {
        double step, whole_below;
        const char *suffixes[5];
    } scales[] = {[MW_UNIT_PLAIN] = {1000, 1e6, {"", "k", "M", "G", "T"}},
                  [MW_UNIT_BINARY] = {1024, 1e4, {"", "Ki", "Mi", "Gi", "Ti"}},
                  [MW_UNIT_BYTES] = {1024, 1024, {" B", " KiB", " MiB", " GiB", " TiB"}},
                  [MW_UNIT_SECONDS] = {1000, 1000, {" ns", " µs", " ms", " s"}}};
    if (value == 0)
        return mw_label_of("0");
    if (unit == MW_UNIT_PERCENT)
        return mw_label_of("%+.6g%%", 100 * value);
    double scaled = unit == MW_UNIT_SECONDS ? value * 1e9 : value;
    size_t power = 0;
    const double rounding = 1 + 1e-9;
    if (fabs(scaled) * rounding >= scales[unit].whole_below)
        for (; fabs(scaled) * rounding >= scales[unit].step && power < 4 && scales[unit].suffixes[power + 1];
             power++)
            scaled /= scales[unit].step;
    if (fabs(scaled) >= 999 && fabs(scaled) < 1e6 && digits <= 4)
        return mw_label_of("%.0f%s", scaled, scales[unit].suffixes[power]);
    return mw_label_of("%.*g%s", digits, scaled, scales[unit].suffixes[power]);
}

mw_label mw_label_number(double value, mw_unit unit)
{
    return number_text(value, unit, unit == MW_UNIT_BYTES ? 4 : 7);
}

mw_label mw_label_rounded(double value, mw_unit unit)
{
    return number_text(value, unit, 3);
}

mw_label mw_label_rate(double gbps)
{
    const bool is_vast = gbps >= 9999.5;
    return mw_label_of("%s %s", mw_label_rounded(is_vast ? gbps / 1000 : gbps, MW_UNIT_PLAIN).text,
                       is_vast ? "TB/s" : "GB/s");
}

/* In ems, after DejaVu Sans, the widest of the usual fonts. */
static double character_width(char first_byte)
{
    const unsigned char byte = (unsigned char)first_byte;
    if (byte >= 0xE0 || strchr("mwMW%@", byte))
        return 1.0;
    if (strchr(" .,:;'!|ijlIJ", byte))
        return 0.32;
    if (strchr("()[]/\\-ftr", byte))
        return 0.41;
    if (strchr("=+<>#~^&", byte))
        return 0.84;
    return isupper(byte) ? 0.75 : 0.64;
}

static double width_of(const char *text, size_t bytes, mw_medium medium)
{
    double width = 0;
    for (size_t k = 0; k < bytes; k++)
        if (!continues_character(text[k]))
            width += medium == MW_MEDIUM_TERMINAL ? MW_CELL_WIDTH : MW_FONT_SIZE * character_width(text[k]);
    return width;
}

double mw_text_width(const char *text, mw_medium medium)
{
    return width_of(text, strlen(text), medium);
}

/* The bytes of the longest start of `text` that fits. */
static size_t fitting_bytes(const char *text, double width, mw_medium medium)
{
    size_t bytes = 0;
    for (; text[bytes]; bytes++) {
        width -= width_of(text + bytes, 1, medium);
        if (width < 0)
            break;
    }
    return bytes;
}

mw_label mw_label_shorten(const char *text, double width, mw_medium medium)
{
    if (mw_text_width(text, medium) <= width)
        return mw_label_of("%s", text);
    const double half = (width - mw_text_width("...", medium)) / 2;
    const char *tail = text;
    while (*tail && (continues_character(*tail) || mw_text_width(tail, medium) > half))
        tail++;
    return mw_label_of("%.*s...%s", (int)fitting_bytes(text, half, medium), text, tail);
}

mw_label mw_label_take_line(const char **text, double width, mw_medium medium)
{
    const char *start = *text;
    size_t bytes = fitting_bytes(start, width, medium), at_space = bytes;
    while (at_space > 0 && start[at_space] && start[at_space] != ' ')
        at_space--;
    if (at_space > 0)
        bytes = at_space;
    *text = start + bytes + strspn(start + bytes, " ");
    return mw_label_of("%.*s", (int)bytes, start);
}

mw_label mw_label_file_name(const char *text)
{
    enum { MAX_BYTES = 100 };
    mw_label name = {{0}};
    size_t length = 0;
    for (; *text && length < MAX_BYTES; text++) {
        if (isalnum((unsigned char)*text) || (*text == '_' && length > 0))
            name.text[length++] = *text;
        else if (length > 0 && name.text[length - 1] != '-')
            name.text[length++] = '-';
    }
    if (length > 0 && name.text[length - 1] == '-')
        name.text[--length] = '\0';
    return length ? name : mw_label_of("chart");
}

bool mw_label_claim_file_name(mw_names *taken, const char *wanted, mw_label *name, mw_error *error)
{
    const mw_label stem = mw_label_file_name(wanted);
    for (unsigned copy = 1;; copy++) {
        *name = copy == 1 ? stem : mw_label_of("%s-%u", stem.text, copy);
        mw_label folded = *name;
        for (char *at = folded.text; *at; at++)
            *at = (char)tolower((unsigned char)*at);
        if (!mw_names_find(taken, folded.text, NULL))
            return mw_names_add(taken, folded.text, NULL, error);
    }
}

/* Double quotes are used because gnuplot misreads a single-quoted string that starts with a quote. Within
 * them it would run `commands`, and it may expand @macros. */
static void write_gnuplot_character(FILE *out, char character, bool is_format)
{
    if (character == '`' || character == '@')
        fprintf(out, "\\%o", (unsigned)character);
    else if (character == '"' || character == '\\')
        fprintf(out, "\\%c", character);
    else if (character == '%' && is_format)
        fputs("%%", out);
    else
        fputc(character, out);
}

void mw_write_gnuplot_string(FILE *out, const char *text, mw_medium medium, bool is_format)
{
    fputc('"', out);
    for (; *text; text++) {
        const char itself[] = {*text, '\0'};
        const char *shown = medium == MW_MEDIUM_LATEX && mw_latex_for(*text) ? mw_latex_for(*text) : itself;
        /* The SVG terminal passes "&#x" through as markup. An invisible word joiner breaks it up. */
        if (medium == MW_MEDIUM_IMAGE && strncmp(text, "&#x", 3) == 0)
            shown = "&\u2060";
        for (; *shown; shown++)
            write_gnuplot_character(out, *shown, is_format);
    }
    fputc('"', out);
}
