#include "plots/figure/script.h"

#include "base/document.h"
#include "base/embedded.h"
#include "plots/figure/layout.h"

#include <stdlib.h>

typedef struct {
    FILE *out;
    const mw_figure *figure;
    const mw_layout *layout;
    const char *name;
} script;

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

static bool is_terminal(const script *s)
{
    return s->layout->medium == MW_MEDIUM_TERMINAL;
}

/* On a terminal, screen height 1 is the foot of the top line, not its head. */
static double screen_y(const script *s, double y)
{
    return is_terminal(s)
               ? (floor(y / MW_LINE_HEIGHT + 0.01) + 0.1) / (round(s->layout->height / MW_LINE_HEIGHT) - 1)
               : y / s->layout->height;
}

static void write_position(const script *s, double x, double y)
{
    fprintf(s->out, " at screen %.4f, %.4f", x / s->layout->width, screen_y(s, y));
}

static void write_text(const script *s, const char *text, double x, double y, const char *how)
{
    if (!*text)
        return;
    fputs("set label ", s->out);
    mw_write_gnuplot_string(s->out, text, s->layout->medium, false);
    write_position(s, x, y);
    fprintf(s->out, " %s\n", how);
}

static void write_titles(const script *s)
{
    const mw_layout *layout = s->layout;
    const double middle = (layout->bottom + layout->top) / 2,
                 inset = MW_LINE_HEIGHT / 2 + (is_terminal(s) ? 0 : 2);
    fputs("\n# Titles\n", s->out);
    for (size_t k = 0; k < layout->title_lines; k++)
        write_text(s, layout->title[k].text, layout->width / 2,
                   layout->height - inset - MW_LINE_HEIGHT * (double)k, "center");
    write_text(s, layout->x.title.text, (layout->left + layout->right) / 2, is_terminal(s) ? 0 : inset + 1,
               "center");
    if (is_terminal(s)) {
        write_text(s, layout->y.title.text, 0, layout->top + 2.5 * MW_LINE_HEIGHT, "left");
        return;
    }
    const double before_ticks = layout->left - mw_axis_widest_label(&layout->y, layout->medium) - 15;
    write_text(s, layout->y.title.text, before_ticks, middle, "center rotate by 90");
    write_text(s, layout->colour.title.text, layout->width - inset - 1, middle, "center rotate by 90");
}

static void write_axis(const script *s, const char *name, const mw_axis *axis, const char *tick_options)
{
    if (axis->log)
        fprintf(s->out, "set logscale %s\n", name);
    fprintf(s->out, "set %srange [%.12g:%.12g]\n", name, axis->low, axis->high);
    fprintf(s->out, "set %stics %s (", name, tick_options);
    for (size_t k = 0; k < axis->tick_count; k++) {
        fputs(k ? ", " : "", s->out);
        mw_write_gnuplot_string(s->out, axis->ticks[k].label.text, s->layout->medium, true);
        fprintf(s->out, " %.12g", axis->ticks[k].at);
    }
    fputs(")\n", s->out);
}

static void write_frame(const script *s)
{
    const mw_layout *layout = s->layout;
    fputs("\n# The frame. Its margins leave room for the text around it.\n", s->out);
    fprintf(s->out, "set lmargin at screen %.4f\nset rmargin at screen %.4f\n", layout->left / layout->width,
            layout->right / layout->width);
    fprintf(s->out, "set bmargin at screen %.4f\nset tmargin at screen %.4f\n", screen_y(s, layout->bottom),
            screen_y(s, layout->top));
    if (is_terminal(s)) {
        fputs("set tics scale 0\nunset colorbox\n", s->out);
        write_axis(s, "x", &layout->x, "offset 0, 0");
        write_axis(s, "y", &layout->y, "offset 0, 0");
        return;
    }
    write_axis(s, "x", &layout->x, layout->x_labels_upright ? "rotate by 90 right" : "offset 0, 0.3");
    write_axis(s, "y", &layout->y, "offset 0.4, 0");
    /* gnuplot 5.4 distorts a ribbon that it has to clip. */
    fprintf(s->out, "on_plot(y) = y < %.12g ? %.12g : y > %.12g ? %.12g : y\n", layout->y.low, layout->y.low,
            layout->y.high, layout->y.high);
    if (!s->figure->has_colour_bar) {
        fprintf(s->out, "set grid %s back linetype 1 linecolor rgb shade linewidth 0.7\n",
                layout->y.is_categories ? "xtics" : "ytics");
        return;
    }
    write_axis(s, "cb", &layout->colour, "offset -0.4, 0");
    fprintf(s->out, "set colorbox user origin screen %.4f, %.4f size screen %.4f, %.4f\n",
            (layout->right + MW_COLOUR_BAR_GAP) / layout->width, layout->bottom / layout->height,
            MW_COLOUR_BAR_WIDTH / layout->width, (layout->top - layout->bottom) / layout->height);
}

static void write_note(const script *s, size_t index)
{
    static const char *const placings[] = {[MW_NOTE_AFTER] = "left",
                                           [MW_NOTE_CENTRED] = "center",
                                           [MW_NOTE_CENTRED_WHITE] = "center textcolor rgb \"white\""};
    const mw_note *note = &s->figure->notes[index];
    if (note->kind == MW_NOTE_RULE) {
        fprintf(s->out, "set arrow from first %.12g, graph 0 rto graph 0, %s nohead ", note->x,
                is_terminal(s) ? "0.95" : "1");
        fputs("linecolor rgb guide dashtype (4, 4)\n", s->out);
        write_text(s, note->label.text, mw_layout_rule_name_x(s->layout, s->figure, index),
                   s->layout->top + MW_LINE_HEIGHT * (is_terminal(s) ? 1.5 : 0.55), "center");
    } else if (note->kind == MW_NOTE_AFTER || s->layout->cell_font_size > 0) {
        fputs("set label ", s->out);
        mw_write_gnuplot_string(s->out, note->label.text, s->layout->medium, false);
        fprintf(s->out, " at %.12g, %.12g front %s", note->x, note->y, placings[note->kind]);
        if (note->kind == MW_NOTE_AFTER && is_terminal(s))
            fputs(" offset 2, 0", s->out);
        else if (note->kind == MW_NOTE_AFTER)
            fputs(" offset 0.5, 0", s->out);
        else if (s->layout->cell_font_size < MW_FONT_SIZE)
            fprintf(s->out, " font \",%g\"", s->layout->cell_font_size);
        fputc('\n', s->out);
    }
}

/* Fainter where more overlap, so that the data stay in front. */
static double backdrop_opacity(const mw_figure *figure, mw_interval_kind kind)
{
    size_t series_count = 0;
    for (size_t k = 0; k < figure->series_count; k++)
        series_count += mw_series_has_backdrop(&figure->series[k]);
    if (kind == MW_INTERVAL_HAIRLINES)
        return fmin(fmax(8 / sqrt((double)figure->datum_count), 0.35), 0.7);
    return series_count > 2 ? 0.15 : 0.22;
}

static void write_backdrop_style(const script *s, const mw_series *series)
{
    const double opacity = backdrop_opacity(s->figure, series->interval_kind);
    if (series->interval_kind == MW_INTERVAL_HAIRLINES)
        fprintf(s->out, "vectors nohead linecolor rgb faint(%u, %.2f) linewidth 0.8", series->look + 1,
                opacity);
    else
        fprintf(s->out, "%s linestyle %u fillstyle transparent solid %.2f noborder",
                series->interval_kind == MW_INTERVAL_RIBBON ? "filledcurves" : "boxxyerror", series->look + 1,
                opacity);
}

static void write_style(const script *s, const mw_series *series)
{
    /* gnuplot's filled shapes, as in style.gp; one less is the same shape hollow. */
    static const unsigned shapes[] = {5, 9, 13, 11, 15, 7, 7};
    const unsigned line = series->look + 1, shape = shapes[series->look];
    switch (series->mark) {
    case MW_MARK_LINE:
        fprintf(s->out, "linespoints linestyle %u linewidth 1.8 pointtype %u pointsize 0.6*marker", line,
                shape - 1);
        break;
    case MW_MARK_SOLID_LINE:
        fprintf(s->out, "linespoints linestyle %u linewidth 1.8 pointsize 0.4*marker", line);
        break;
    case MW_MARK_BARE_LINE:
        fprintf(s->out, "lines linestyle %u linewidth 2", line);
        break;
    case MW_MARK_GUIDE:
        fprintf(s->out, "lines linecolor rgb guide dashtype %s", series->look ? "(4, 4)" : "solid");
        break;
    case MW_MARK_POINT:
        fprintf(s->out, "points linestyle %u pointsize %s*marker", line, shape == 7 ? "0.36" : "0.45");
        break;
    case MW_MARK_HOLLOW_POINT:
        fprintf(s->out, "points linestyle %u linewidth 1.4 pointtype %u pointsize 0.5*marker", line,
                shape - 1);
        break;
    case MW_MARK_RING:
        fputs("points linecolor rgb guide pointtype 6 pointsize 0.95*marker", s->out);
        break;
    case MW_MARK_BOX:
        fprintf(s->out,
                "boxxyerror linestyle %u dashtype solid fillstyle solid border linecolor rgb \"black\"",
                line);
        break;
    case MW_MARK_CELL:
        fputs("boxxyerror linecolor palette fillstyle solid border", s->out);
        break;
    case MW_MARK_BAND:
        fputs("filledcurves linecolor rgb shade fillstyle solid noborder", s->out);
        break;
    case MW_MARK_WHISKER:
        fputs("xerrorbars linecolor rgb \"black\" linewidth 1.4 pointsize 0", s->out);
        break;
    case MW_MARK_INTERVAL:
        if (series->interval_kind == MW_INTERVAL_HAIRLINES) /* see write_upright_samples */
            fputs("lines linetype nodraw", s->out);
        else
            write_backdrop_style(s, series);
        break;
    }
}

/* A terminal has characters in place of shapes, and a bar that lies down is one line thick. */
static void write_terminal_style(const script *s, const mw_series *series)
{
    const char predicted = "abcdefo"[series->look], observed = "ABCDEFX"[series->look];
    if (series->mark == MW_MARK_LINE || series->mark == MW_MARK_SOLID_LINE)
        fprintf(s->out, "linespoints linetype 0 pointtype \"%c\"",
                series->mark == MW_MARK_LINE ? predicted : observed);
    else if (series->mark == MW_MARK_POINT || series->mark == MW_MARK_HOLLOW_POINT)
        fprintf(s->out, "points pointtype \"%c\"", observed);
    else if (series->mark == MW_MARK_RING)
        fputs("points pointtype \"?\"", s->out);
    else if (series->mark == MW_MARK_GUIDE)
        fprintf(s->out, "lines linetype %d", series->look ? 7 : 0);
    else if (series->mark == MW_MARK_BOX)
        fprintf(s->out, "%s linetype %u", s->figure->row_height > 0 ? "vectors nohead" : "boxxyerror",
                series->look + 1);
    else
        fprintf(s->out, "lines linetype %u", series->look + 1);
}

static const char *columns_for(const script *s, mw_mark mark)
{
    if (mark == MW_MARK_BOX && is_terminal(s) && s->figure->row_height > 0)
        return "3:($5-$4):(0)";
    if (mark == MW_MARK_BOX || mark == MW_MARK_CELL)
        return mark == MW_MARK_BOX ? "3:4:5:6:7" : "3:4:5:6:7:8";
    return mark == MW_MARK_BAND ? "6:7" : mark == MW_MARK_WHISKER ? "3:4:5" : "3";
}

static void write_series(const script *s, size_t index)
{
    const mw_series *series = &s->figure->series[index];
    const mw_key_entry *key = &s->layout->key[index];
    if (series->mark == MW_MARK_WHISKER && series->datum_count) /* a white edge, to show on a dark box */
        fprintf(s->out,
                ", \\\n    data skip 1 using (x_of(%zu)):3:4:5 with xerrorbars linecolor rgb \"white\" "
                "linewidth 4 pointsize 0 notitle",
                index + 1);
    if (series->has_intervals && !mw_series_has_backdrop(series) && series->mark < MW_MARK_RING &&
        !is_terminal(s))
        fprintf(s->out,
                ", \\\n    data skip 1 using (x_of(%zu)):3:6:7 with yerrorbars linestyle %u dashtype solid "
                "pointsize 0 notitle",
                index + 1, series->look + 1);
    if (series->datum_count)
        fprintf(s->out, ", \\\n    data skip 1 using (x_of(%zu)):%s with ", index + 1,
                columns_for(s, series->mark));
    else
        fputs(", \\\n    keyentry with ", s->out);
    (is_terminal(s) ? write_terminal_style : write_style)(s, series);
    if (!*key->label.text) {
        fputs(" notitle", s->out);
        return;
    }
    fputs(" title ", s->out);
    mw_write_gnuplot_string(s->out, key->label.text, s->layout->medium, false);
    write_position(s, key->x, key->y);
}

static void write_backdrops(const script *s)
{
    static const char *const columns[] = {[MW_INTERVAL_RIBBON] = "(on_plot($6)):(on_plot($7))",
                                          [MW_INTERVAL_STRIPS] = "3:($2-0.12):($2+0.12):6:7",
                                          [MW_INTERVAL_HAIRLINES] = "6:(0):($7-$6)"};
    for (size_t k = 0; k < s->figure->series_count; k++) {
        const mw_series *series = &s->figure->series[k];
        if (!mw_series_has_backdrop(series))
            continue;
        fprintf(s->out, ", \\\n    data skip 1 using (x_of(%zu)):%s with ", k + 1,
                columns[series->interval_kind]);
        write_backdrop_style(s, series);
        fputs(" notitle", s->out);
    }
}

/* gnuplot would lay a hairline flat in the key, where it looks like a guide. */
static void write_upright_samples(const script *s)
{
    enum { BEFORE_TEXT = 11, LENGTH = 9 };
    const mw_layout *layout = s->layout;
    for (size_t k = 0; !is_terminal(s) && k < s->figure->series_count; k++) {
        const mw_series *series = &s->figure->series[k];
        if (series->mark != MW_MARK_INTERVAL || series->interval_kind != MW_INTERVAL_HAIRLINES)
            continue;
        fprintf(s->out,
                "set arrow from screen %.4f, %.4f rto screen 0, %.4f nohead linecolor rgb faint(%u, 0.7)\n",
                (layout->key[k].x - BEFORE_TEXT) / layout->width,
                screen_y(s, layout->key[k].y - LENGTH / 2.0), LENGTH / layout->height, series->look + 1);
    }
}

static void write_plot(const script *s)
{
    bool needs_backdrops = !is_terminal(s);
    fputs("plot NaN notitle", s->out);
    for (size_t k = 0; k < s->figure->series_count; k++) {
        const mw_mark mark = s->figure->series[k].mark;
        if (needs_backdrops && mark != MW_MARK_BAND) { /* a band is opaque, and would hide them */
            write_backdrops(s);
            needs_backdrops = false;
        }
        if (mw_mark_shows_in(mark, s->layout->medium))
            write_series(s, k);
    }
    fputc('\n', s->out);
}

/* Each terminal has its own idea of a point and of a thin line. The scales make them all draw the same. */
static void write_output(const script *s, unsigned format)
{
    enum { PNG_DOTS = 300, POINTS = 72 }; /* in an inch */
    const double width = s->layout->width, height = s->layout->height, dots = (double)PNG_DOTS / POINTS;
    FILE *out = s->out;
    fputs("\nset terminal ", out);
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

static void write_script(const script *s, unsigned formats)
{
    const mw_medium medium = s->layout->medium;
    fprintf(s->out, "# To draw this chart again, run in this folder: gnuplot %s.gp\n",
            mw_script_name(s->name, medium).text);
    fprintf(s->out, "set encoding utf8\nset datafile separator comma\ndata = \"%s.csv\"\n", s->name);
    /* A terminal draws a bar from its start, and all else is placed by its middle. */
    fprintf(s->out, "x_of(series) = column(1) == series ? column(%d) : NaN\n",
            is_terminal(s) && s->figure->row_height > 0 ? 4 : 2);
    fprintf(s->out, "face = \"Helvetica,%g\"\n\n", MW_FONT_SIZE);
    fputs(mw_embedded_text("plots/assets/style.gp"), s->out);
    write_frame(s);
    write_titles(s);
    write_upright_samples(s);
    for (size_t k = 0; k < s->figure->note_count; k++)
        write_note(s, k);
    bool is_first = true;
    for (unsigned format = 1; format <= formats; format *= 2) {
        if (!mw_script_is_wanted(&(mw_chart_options){.formats = format & formats}, medium))
            continue;
        write_output(s, format);
        if (is_first)
            write_plot(s);
        else
            fputs("replot\n", s->out);
        is_first = false;
    }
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
            write_script(&(script){document.out, figure, layout, name}, options->formats);
            ok = mw_document_save(&document, directory,
                                  mw_label_of("%s.gp", mw_script_name(name, medium).text).text, error);
        }
        free(layout);
    }
    return ok;
}
