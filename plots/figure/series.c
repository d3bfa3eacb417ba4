/* A figure's series, as the parts of gnuplot's `plot` command. */
#include "plots/figure/writer.h"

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

static void write_backdrop_style(const mw_script *s, const mw_series *series)
{
    const double opacity = backdrop_opacity(s->figure, series->interval_kind);
    if (series->interval_kind == MW_INTERVAL_HAIRLINES)
        fprintf(s->out, "vectors nohead linecolor rgb faint(%u, %.2f) linewidth 0.8",
                series->tint ? series->tint : series->look + 1, opacity);
    else
        fprintf(s->out, "%s linestyle %u fillstyle transparent solid %.2f noborder",
                series->interval_kind == MW_INTERVAL_RIBBON ? "filledcurves" : "boxxyerror", series->look + 1,
                opacity);
}

static void write_style(const mw_script *s, const mw_series *series)
{
    /* gnuplot's filled shapes, as in style.gp; one less is the same shape hollow. */
    static const unsigned shapes[] = {5, 9, 13, 11, 15, 7, 7, 5, 9, 13, 7, 7};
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
    case MW_MARK_PEAK:
        fprintf(s->out, "lines linecolor rgb colour(%u) linewidth 1.2 dashtype (4, 4)", line);
        break;
    case MW_MARK_RULE:
        fprintf(s->out, "lines linecolor rgb faint(%u, 0.7) dashtype solid", line);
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
    case MW_MARK_TRACK:
    case MW_MARK_BAND:
        fprintf(s->out, "%s linecolor rgb shade fillstyle solid noborder",
                series->mark == MW_MARK_BAND ? "filledcurves" : "boxxyerror");
        break;
    case MW_MARK_WHISKER:
        fputs("xerrorbars linecolor rgb \"black\" linewidth 1.4 pointsize 0", s->out);
        break;
    case MW_MARK_INTERVAL:
        write_backdrop_style(s, series);
        break;
    }
    if (series->tint)
        fprintf(s->out, " linecolor rgb colour(%u)", series->tint);
}

/* A terminal has characters in place of shapes, and a bar that lies down is one line thick. */
static void write_terminal_style(const mw_script *s, const mw_series *series)
{
    const char predicted = "abcdefoghijk"[series->look], observed = "ABCDEFXGHIJK"[series->look];
    if (series->mark == MW_MARK_LINE || series->mark == MW_MARK_SOLID_LINE)
        fprintf(s->out, "linespoints linetype 0 pointtype \"%c\"",
                series->mark == MW_MARK_LINE ? predicted : observed);
    else if (series->mark == MW_MARK_POINT || series->mark == MW_MARK_HOLLOW_POINT)
        fprintf(s->out, "points pointtype \"%c\"", observed);
    else if (series->mark == MW_MARK_RING)
        fputs("points pointtype \"?\"", s->out);
    else if (series->mark == MW_MARK_GUIDE || series->mark == MW_MARK_PEAK || series->mark == MW_MARK_RULE)
        fprintf(s->out, "lines linetype %d", series->look ? 7 : 0);
    else if (series->mark == MW_MARK_BOX)
        fprintf(s->out, "%s linetype %u", s->figure->row_height > 0 ? "vectors nohead" : "boxxyerror",
                series->look + 1);
    else
        fprintf(s->out, "lines linetype %u", series->look + 1);
}

static const char *columns_for(const mw_script *s, mw_mark mark)
{
    if (mark == MW_MARK_BOX && mw_is_terminal(s) && s->figure->row_height > 0)
        return "3:($5-$4):(0)";
    if (mark == MW_MARK_BOX || mark == MW_MARK_TRACK || mark == MW_MARK_CELL)
        return mark == MW_MARK_CELL ? "3:4:5:6:7:8" : "3:4:5:6:7";
    return mark == MW_MARK_BAND ? "6:7" : mark == MW_MARK_WHISKER ? "3:4:5" : "3";
}

static bool has_data_in(const mw_figure *figure, size_t series, size_t panel)
{
    for (const mw_datum *datum = figure->data; datum < figure->data + figure->datum_count; datum++)
        if (datum->series == series && datum->panel == panel)
            return true;
    return false;
}

/* gnuplot would lay its sample flat in the key, where it looks like a guide. */
static bool has_upright_sample(const mw_script *s, const mw_series *series)
{
    return !mw_is_terminal(s) &&
           (series->mark == MW_MARK_RULE ||
            (series->mark == MW_MARK_INTERVAL && series->interval_kind == MW_INTERVAL_HAIRLINES));
}

static void begin_part(const mw_script *s, size_t index, const char *columns)
{
    fprintf(s->out, ", \\\n    data skip 1 using (x_of(%zu)):%s with ", index + 1, columns);
}

static void write_title(const mw_script *s, size_t index)
{
    const mw_key_entry *key = &s->layout->key[index];
    fputs(" title ", s->out);
    mw_write_gnuplot_string(s->out, key->label.text, s->layout->medium, false);
    mw_write_position(s, key->x, key->y);
}

static void write_series(const mw_script *s, size_t index, size_t panel)
{
    const mw_series *series = &s->figure->series[index];
    void (*const style)(const mw_script *, const mw_series *) =
        mw_is_terminal(s) ? write_terminal_style : write_style;
    bool needs_title = panel == 0 && *s->layout->key[index].label.text;
    if (has_data_in(s->figure, index, panel)) {
        if (series->mark == MW_MARK_WHISKER) { /* a white edge, to show on a dark box */
            begin_part(s, index, "3:4:5");
            fputs("xerrorbars linecolor rgb \"white\" linewidth 4 pointsize 0 notitle", s->out);
        }
        if (series->has_intervals && !mw_series_has_backdrop(series) && series->mark < MW_MARK_RING &&
            !mw_is_terminal(s)) {
            begin_part(s, index, "3:6:7");
            fprintf(s->out, "yerrorbars linestyle %u dashtype solid pointsize 0 notitle", series->look + 1);
        }
        begin_part(s, index, columns_for(s, series->mark));
        style(s, series);
        if (needs_title && !has_upright_sample(s, series)) {
            write_title(s, index);
            return;
        }
        fputs(" notitle", s->out);
    }
    if (!needs_title)
        return;
    fputs(", \\\n    keyentry with ", s->out);
    if (has_upright_sample(s, series))
        fputs("lines linetype nodraw", s->out);
    else
        style(s, series);
    write_title(s, index);
}

static void write_backdrops(const mw_script *s, size_t panel)
{
    static const char *const columns[] = {[MW_INTERVAL_RIBBON] = "(on_plot($6)):(on_plot($7))",
                                          [MW_INTERVAL_STRIPS] = "3:($2-0.12):($2+0.12):6:7",
                                          [MW_INTERVAL_HAIRLINES] = "6:(0):($7-$6)"};
    for (size_t k = 0; k < s->figure->series_count; k++) {
        const mw_series *series = &s->figure->series[k];
        if (!mw_series_has_backdrop(series) || !has_data_in(s->figure, k, panel))
            continue;
        begin_part(s, k, columns[series->interval_kind]);
        write_backdrop_style(s, series);
        fputs(" notitle", s->out);
    }
}

void mw_write_upright_samples(const mw_script *s)
{
    enum { BEFORE_TEXT = 8, LENGTH = 9 };
    const mw_layout *layout = s->layout;
    for (size_t k = 0; k < s->figure->series_count; k++) {
        const mw_series *series = &s->figure->series[k];
        if (!has_upright_sample(s, series) || !*layout->key[k].label.text)
            continue;
        fprintf(s->out,
                "set arrow from screen %.4f, %.4f rto screen 0, %.4f nohead linecolor rgb faint(%u, 0.7)\n",
                (layout->key[k].x - BEFORE_TEXT) / layout->width,
                mw_screen_y(s, layout->key[k].y - LENGTH / 2.0), LENGTH / layout->height, series->look + 1);
    }
}

void mw_write_plot(const mw_script *s, size_t panel)
{
    bool needs_backdrops = !mw_is_terminal(s);
    fputs("plot NaN notitle", s->out);
    for (size_t k = 0; k < s->figure->series_count; k++) {
        const mw_mark mark = s->figure->series[k].mark;
        if (needs_backdrops && mark != MW_MARK_BAND) { /* a band is opaque, and would hide them */
            write_backdrops(s, panel);
            needs_backdrops = false;
        }
        if (mw_mark_shows_in(mark, s->layout->medium))
            write_series(s, k, panel);
    }
    fputc('\n', s->out);
}
