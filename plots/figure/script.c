#include "plots/figure/script.h"

#include "base/document.h"
#include "base/embedded.h"
#include "plots/figure/writer.h"

#include <stdlib.h>

mw_label mw_script_name(const char *name, mw_medium medium)
{
    static const char *const endings[] = {
        [MW_MEDIUM_IMAGE] = "", [MW_MEDIUM_LATEX] = "-latex", [MW_MEDIUM_TERMINAL] = "-terminal"};
    return mw_label_of("%s%s", name, endings[medium]);
}

bool mw_script_is_wanted(const mw_chart_options *options, mw_medium medium)
{
    static const unsigned formats[] = {[MW_MEDIUM_IMAGE] = MW_CHART_PDF | MW_CHART_PNG | MW_CHART_SVG,
                                       [MW_MEDIUM_LATEX] = MW_CHART_LATEX,
                                       [MW_MEDIUM_TERMINAL] = MW_CHART_TERMINAL};
    return options->formats & formats[medium];
}

static void write_text(const mw_script *s, const char *text, double x, double y, const char *how)
{
    if (!*text)
        return;
    fputs("set label ", s->out);
    mw_write_gnuplot_string(s->out, text, s->layout->medium, false);
    mw_write_position(s, x, y);
    fprintf(s->out, " %s\n", how);
}

static void write_titles(const mw_script *s)
{
    const mw_layout *layout = s->layout;
    const double middle = (layout->bottom + layout->top) / 2,
                 inset = MW_LINE_HEIGHT / 2 + (mw_is_terminal(s) ? 0 : 2);
    fputs("\n# Titles\n", s->out);
    for (size_t k = 0; k < layout->title_lines; k++)
        write_text(s, layout->title[k].text, layout->width / 2,
                   layout->height - inset - MW_LINE_HEIGHT * (double)k, "center");
    const double foot = mw_is_terminal(s) ? 0 : inset + 1;
    write_text(s, layout->footnote.text, mw_is_terminal(s) ? 0 : 3, foot, "left textcolor rgb guide");
    write_text(s, layout->x.title.text, (layout->left + layout->right) / 2,
               foot + (*layout->footnote.text ? MW_LINE_HEIGHT : 0), "center");
    for (size_t k = 0; k < s->figure->panel_count; k++) {
        const mw_frame frame = mw_layout_frame(layout, k);
        const double room = frame.right - frame.left + layout->panel_gap - 4;
        write_text(s, mw_label_shorten(s->figure->panels[k].text, room, layout->medium).text,
                   (frame.left + frame.right) / 2,
                   frame.top + MW_LINE_HEIGHT * (mw_is_terminal(s) ? 1.5 : 0.55), "center");
    }
    if (mw_is_terminal(s)) {
        write_text(s, layout->y.title.text, 0,
                   layout->top + (s->figure->panel_count ? 3.5 : 2.5) * MW_LINE_HEIGHT, "left");
        return;
    }
    const double before_ticks = layout->left - mw_axis_widest_label(&layout->y, layout->medium) - 15;
    write_text(s, layout->y.title.text, before_ticks, middle, "center rotate by 90");
    write_text(s, layout->colour.title.text, layout->width - inset - 1, middle, "center rotate by 90");
}

static void write_range(const mw_script *s, const char *name, const mw_axis *axis)
{
    if (axis->log)
        fprintf(s->out, "set logscale %s\n", name);
    fprintf(s->out, "set %srange [%.12g:%.12g]\n", name, axis->low, axis->high);
}

/* Without `options`, the ticks have no labels. */
static void write_ticks(const mw_script *s, const char *name, const mw_axis *axis, const char *options)
{
    fprintf(s->out, "set %stics %s (", name, options ? options : "");
    for (size_t k = 0; k < axis->tick_count; k++) {
        fputs(k ? ", " : "", s->out);
        mw_write_gnuplot_string(s->out, options ? axis->ticks[k].label.text : "", s->layout->medium, true);
        fprintf(s->out, " %.12g", axis->ticks[k].at);
    }
    fputs(")\n", s->out);
}

/* Only the panels on the left and at the foot label their ticks. */
static void write_frame(const mw_script *s, size_t panel)
{
    const mw_layout *layout = s->layout;
    const mw_frame frame = mw_layout_frame(layout, panel);
    fprintf(s->out, "set lmargin at screen %.4f\nset rmargin at screen %.4f\n", frame.left / layout->width,
            frame.right / layout->width);
    fprintf(s->out, "set bmargin at screen %.4f\nset tmargin at screen %.4f\n", mw_screen_y(s, frame.bottom),
            mw_screen_y(s, frame.top));
    const char *below = mw_is_terminal(s)          ? "offset 0, 0"
                        : layout->x_labels_upright ? "rotate by 90 right"
                                                   : "offset 0, 0.3",
               *beside = mw_is_terminal(s) ? "offset 0, 0" : "offset 0.4, 0";
    write_ticks(s, "x", &layout->x, panel + layout->across >= s->figure->panel_count ? below : NULL);
    write_ticks(s, "y", &layout->y, panel % layout->across == 0 ? beside : NULL);
}

static void write_axes(const mw_script *s)
{
    const mw_layout *layout = s->layout;
    fputs("\n# The axes. The margins leave room for the text around them.\n", s->out);
    write_range(s, "x", &layout->x);
    write_range(s, "y", &layout->y);
    if (s->figure->panel_count == 0)
        write_frame(s, 0);
    if (mw_is_terminal(s)) {
        fputs("set tics scale 0\nunset colorbox\n", s->out);
        return;
    }
    /* gnuplot 5.4 distorts a ribbon that it has to clip. */
    fprintf(s->out, "on_plot(y) = y < %.12g ? %.12g : y > %.12g ? %.12g : y\n", layout->y.low, layout->y.low,
            layout->y.high, layout->y.high);
    if (!s->figure->has_colour_bar) {
        fprintf(s->out, "set grid %s back linetype 1 linecolor rgb shade linewidth 0.7\n",
                layout->y.is_categories ? "xtics" : "ytics");
        return;
    }
    write_range(s, "cb", &layout->colour);
    write_ticks(s, "cb", &layout->colour, "offset -0.4, 0");
    fprintf(s->out, "set colorbox user origin screen %.4f, %.4f size screen %.4f, %.4f\n",
            (layout->right + MW_COLOUR_BAR_GAP) / layout->width, layout->bottom / layout->height,
            MW_COLOUR_BAR_WIDTH / layout->width, (layout->top - layout->bottom) / layout->height);
}

static void write_note(const mw_script *s, size_t index)
{
    static const char *const placings[] = {[MW_NOTE_AFTER] = "left",
                                           [MW_NOTE_CENTRED] = "center",
                                           [MW_NOTE_CENTRED_WHITE] = "center textcolor rgb \"white\""};
    const mw_note *note = &s->figure->notes[index];
    if (note->kind == MW_NOTE_RULE) {
        fprintf(s->out, "set arrow from first %.12g, graph 0 rto graph 0, %s nohead ", note->x,
                mw_is_terminal(s) ? "0.95" : "1");
        fputs("linecolor rgb guide dashtype (4, 4)\n", s->out);
        write_text(s, note->label.text, mw_layout_rule_name_x(s->layout, s->figure, index),
                   s->layout->top + MW_LINE_HEIGHT * (mw_is_terminal(s) ? 1.5 : 0.55), "center");
    } else if (note->kind == MW_NOTE_AFTER || s->layout->cell_font_size > 0) {
        fputs("set label ", s->out);
        mw_write_gnuplot_string(s->out, note->label.text, s->layout->medium, false);
        fprintf(s->out, " at %.12g, %.12g front %s", note->x, note->y, placings[note->kind]);
        if (note->kind == MW_NOTE_AFTER && mw_is_terminal(s))
            fputs(" offset 2, 0", s->out);
        else if (note->kind == MW_NOTE_AFTER)
            fputs(" offset 0.5, 0", s->out);
        else if (s->layout->cell_font_size < MW_FONT_SIZE)
            fprintf(s->out, " font \",%g\"", s->layout->cell_font_size);
        fputc('\n', s->out);
    }
}

/* Each terminal has its own idea of a point and of a thin line. The scales make them all draw the same. */
static void write_output(const mw_script *s, unsigned format)
{
    enum { PNG_DOTS = 300, POINTS = 72 }; /* in an inch */
    const double width = s->layout->width, height = s->layout->height, dots = (double)PNG_DOTS / POINTS;
    FILE *out = s->out;
    fputs("set terminal ", out);
    if (format == MW_CHART_PDF) {
        fprintf(out, "pdfcairo noenhanced size %.3fin, %.3fin ", width / POINTS, height / POINTS);
        fputs("font face fontscale 0.75 dashlength 1.5\n", out);
        fprintf(out, "set output \"%s.pdf\"\n", s->name);
    } else if (format == MW_CHART_PNG) {
        fprintf(out, "pngcairo noenhanced size %.0f, %.0f font face ", width * dots, height * dots);
        fprintf(out, "fontscale %.3f linewidth %.2f pointscale %.2f ", 0.75 * dots, dots / 2, dots);
        fprintf(out, "dashlength %.2f\nset output \"%s.png\"\n", 1.5 * dots / 2, s->name);
    } else if (format == MW_CHART_SVG) {
        fprintf(out, "svg noenhanced size %.0f, %.0f font face ", width * 1.5, height * 1.5);
        fputs("fontscale 1.5 linewidth 0.75 background \"white\"\nmarker = 1.4\n", out);
        fprintf(out, "set output \"%s.svg\"\n", s->name);
    } else if (format == MW_CHART_LATEX) {
        fprintf(out, "cairolatex pdf size %.3fin, %.3fin font \",8\" ", width / POINTS, height / POINTS);
        fputs("fontscale 0.75 linewidth 1.5 header '\\fontsize{8}{10}\\selectfont'\n", out);
        fprintf(out, "set output \"%s-latex.tex\"\n", s->name);
    } else {
        fprintf(out, "dumb noenhanced nofeed size %.0f, %.0f\n", width / MW_CELL_WIDTH,
                height / MW_LINE_HEIGHT);
    }
}

static bool makes(const mw_script *s, unsigned format)
{
    return mw_script_is_wanted(&(mw_chart_options){.formats = format}, s->layout->medium);
}

static void write_single_plot(const mw_script *s, unsigned formats)
{
    write_titles(s);
    mw_write_upright_samples(s);
    for (size_t k = 0; k < s->figure->note_count; k++)
        write_note(s, k);
    bool is_first = true;
    for (unsigned format = 1; format <= formats; format *= 2) {
        if (!makes(s, format & formats))
            continue;
        fputc('\n', s->out);
        write_output(s, format);
        if (is_first)
            mw_write_plot(s, 0);
        else
            fputs("replot\n", s->out);
        is_first = false;
    }
}

/* `replot` repeats only the last panel, so the formats take turns in a loop. */
static void write_panels(const mw_script *s, unsigned formats)
{
    unsigned count = 0;
    for (unsigned format = 1; format <= formats; format *= 2)
        count += makes(s, format & formats);
    fprintf(s->out, "\ndo for [turn = 1:%u] {\n", count);
    for (unsigned format = 1, turn = 1; format <= formats; format *= 2) {
        if (!makes(s, format & formats))
            continue;
        fprintf(s->out, "if (turn == %u) {\n", turn++);
        write_output(s, format);
        fputs("}\n", s->out);
    }
    fputs("set multiplot\n", s->out);
    write_titles(s);
    mw_write_upright_samples(s);
    for (size_t k = 0; k < s->figure->panel_count; k++) {
        fprintf(s->out, "\npanel = %zu\n", k + 1);
        write_frame(s, k);
        mw_write_plot(s, k);
        fputs(k == 0 ? "unset label\nunset arrow\n" : "", s->out);
    }
    fputs("unset multiplot\n}\n", s->out);
}

static void write_script(const mw_script *s, unsigned formats)
{
    const mw_medium medium = s->layout->medium;
    fprintf(s->out, "# To draw this chart again, run in this folder: gnuplot %s.gp\n",
            mw_script_name(s->name, medium).text);
    fprintf(s->out, "set encoding utf8\nset datafile separator comma\ndata = \"%s.csv\"\n", s->name);
    /* A terminal draws a bar from its start, and all else is placed by its middle. */
    fprintf(s->out, "x_of(series) = column(1) == series%s ? column(%d) : NaN\n",
            s->figure->panel_count ? " && column(11) == panel" : "",
            mw_is_terminal(s) && s->figure->row_height > 0 ? 4 : 2);
    fprintf(s->out, "face = \"Helvetica,%g\"\n\n", MW_FONT_SIZE);
    fputs(mw_embedded_text("plots/assets/style.gp"), s->out);
    write_axes(s);
    (s->figure->panel_count ? write_panels : write_single_plot)(s, formats);
    fputs("unset output\n", s->out);
}

static bool save_data(const mw_figure *figure, const char *directory, const char *name, mw_error *error)
{
    mw_table *table = mw_table_new(error);
    for (size_t k = 0; table && k < figure->datum_count; k++) {
        const mw_datum *datum = &figure->data[k];
        mw_table_add_row(table);
        mw_table_set_number(table, "series", (double)datum->series + 1);
        mw_table_set_number(table, "x", datum->x);
        mw_table_set_number(table, "y", datum->y);
        mw_table_set_number(table, "x_low", datum->x_low);
        mw_table_set_number(table, "x_high", datum->x_high);
        mw_table_set_number(table, "y_low", datum->y_low);
        mw_table_set_number(table, "y_high", datum->y_high);
        mw_table_set_number(table, "value", datum->value);
        mw_table_set_text(table, "series_name", figure->series[datum->series].name.text);
        mw_table_set_text(table, "about", datum->about.text);
        if (figure->panel_count) {
            mw_table_set_number(table, "panel", (double)datum->panel + 1);
            mw_table_set_text(table, "panel_name", figure->panels[datum->panel].text);
        }
    }
    const bool ok =
        table && mw_table_save_in(table, MW_FORMAT_CSV, directory, mw_label_of("%s.csv", name).text, error);
    mw_table_free(table);
    return ok;
}

bool mw_script_save(const mw_figure *figure, const mw_chart_options *options, const char *directory,
                    const char *name, mw_error *error)
{
    bool ok = save_data(figure, directory, name, error);
    for (mw_medium medium = MW_MEDIUM_IMAGE; ok && medium <= MW_MEDIUM_TERMINAL; medium++) {
        if (!mw_script_is_wanted(options, medium))
            continue;
        mw_layout *layout = mw_layout_new(figure, options->columns, medium, error);
        mw_document document;
        ok = layout && mw_document_open(&document, error);
        if (ok) {
            write_script(&(mw_script){document.out, figure, layout, name}, options->formats);
            ok = mw_document_save(&document, directory,
                                  mw_label_of("%s.gp", mw_script_name(name, medium).text).text, error);
        }
        free(layout);
    }
    return ok;
}
