#include "plots/report/html.h"

#include "base/alloc.h"
#include "base/files.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

void mw_html_text(FILE *out, const char *text)
{
    while (*text) {
        uint32_t code;
        const size_t length = mw_utf8_decode(text, 4, &code);
        if (length == 0)
            fputc('?', out);
        else if (strchr("&<>\"'", *text))
            fprintf(out, "&#%d;", *text);
        else
            fwrite(text, 1, length, out);
        text += length ? length : 1;
    }
}

void mw_html_element(FILE *out, const char *tag, const char *attributes, const char *text)
{
    fprintf(out, "<%s%s%s>", tag, *attributes ? " " : "", attributes);
    mw_html_text(out, text);
    fprintf(out, "</%s>", tag);
}

void mw_html_begin_table(FILE *out, const char *class_name, const char *const *headings)
{
    fprintf(out, "\n<div class=\"scroll\"><table class=\"%s\"><thead><tr>", class_name);
    for (; *headings; headings++) {
        const bool is_number = **headings == '>';
        mw_html_element(out, "th", is_number ? "class=\"number\"" : "", *headings + is_number);
    }
    fputs("</tr></thead><tbody>\n", out);
}

void mw_html_end_table(FILE *out)
{
    fputs("</tbody></table></div>\n", out);
}

void mw_html_text_cell(FILE *out, const char *text)
{
    mw_html_element(out, "td", "class=\"text\"", text);
}

void mw_html_number_cell(FILE *out, double value, mw_unit unit)
{
    mw_html_element(out, "td", "class=\"number\"", isnan(value) ? "" : mw_label_rounded(value, unit).text);
}

void mw_html_share_cell(FILE *out, double share, bool is_signed)
{
    const mw_label text = mw_label_of(is_signed ? "%+.1f%%" : "%.1f%%", 100 * share);
    mw_html_element(out, "td", "class=\"number\"", isnan(share) ? "" : text.text);
}

void mw_html_bar_cell(FILE *out, double share)
{
    fprintf(out, "<td class=\"number share\" style=\"--share: %.0f%%\">%.1f%%</td>", 100 * share,
            100 * share);
}

mw_label mw_html_joined(const char *first, const char *second)
{
    return mw_label_of("%s%s%s", first, *first && *second ? ", " : "", second);
}

static void write_base64(FILE *out, const unsigned char *data, size_t bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < bytes; at += 3) {
        unsigned long group = 0;
        for (size_t k = 0; k < 3; k++)
            group = group << 8 | (at + k < bytes ? data[at + k] : 0u);
        for (size_t k = 0; k < 4; k++)
            fputc(at + k <= bytes ? digits[group >> (18 - 6 * k) & 63] : '=', out);
    }
}

static bool write_picture(FILE *out, const mw_gallery *gallery, const mw_chart *chart, mw_error *error)
{
    const bool is_png = gallery->options.formats & MW_CHART_PNG;
    char *path = mw_format(error, "%s/%s.%s", gallery->directory, chart->name.text, is_png ? "png" : "svg");
    size_t bytes = 0;
    char *picture = path ? mw_read_file(path, &bytes, error) : NULL;
    free(path);
    if (!picture)
        return false;
    fprintf(out, "<figure><img title=\"charts/%s\" alt=\"", chart->name.text);
    mw_html_text(out, chart->title.text);
    fprintf(out, "\" src=\"data:image/%s;base64,", is_png ? "png" : "svg+xml");
    write_base64(out, (const unsigned char *)picture, bytes);
    fputs("\">", out);
    if (gallery->options.title) /* the user's title does not tell the charts apart */
        mw_html_element(out, "figcaption", "", chart->title.text);
    fputs("</figure>\n", out);
    free(picture);
    return true;
}

void mw_html_begin_charts(FILE *out, const mw_gallery *gallery)
{
    fprintf(out, "\n<div class=\"charts%s\">", gallery->options.columns > 1 ? " wide" : "");
}

static bool is_about(const mw_topic *own, const mw_topic *wanted)
{
    if (own->is_among_worst || wanted->is_among_worst)
        return own->is_among_worst == wanted->is_among_worst;
    if (!own->case_name || !wanted->case_name)
        return own->case_name == wanted->case_name;
    return own->point == wanted->point && strcmp(own->case_name, wanted->case_name) == 0;
}

bool mw_html_end_charts(FILE *out, const mw_gallery *gallery, mw_topic topic, mw_error *error)
{
    const bool has_pictures = gallery->is_drawn && (gallery->options.formats & (MW_CHART_PNG | MW_CHART_SVG));
    for (size_t k = 0; has_pictures && k < gallery->count; k++)
        if (is_about(&gallery->charts[k].topic, &topic) &&
            !write_picture(out, gallery, &gallery->charts[k], error))
            return false;
    fputs("</div>\n", out);
    return true;
}
