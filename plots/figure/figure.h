/* A chart as data: axes, series and notes. Each kind of chart fills one in; layout.c places its parts, and
 * script.c writes it for gnuplot. */
#ifndef MEMWALL_PLOTS_FIGURE_FIGURE_H
#define MEMWALL_PLOTS_FIGURE_FIGURE_H

#include "plots/figure/axis.h"

#include <math.h>

typedef enum {
    MW_MARK_LINE,       /* a line through hollow points */
    MW_MARK_SOLID_LINE, /* a line through filled points */
    MW_MARK_BARE_LINE,  /* a line alone */
    MW_MARK_GUIDE,      /* a thin grey line to read the data against */
    MW_MARK_PEAK,       /* the same in a card's colour */
    MW_MARK_RULE,       /* and upright */
    MW_MARK_POINT,      /* filled */
    MW_MARK_HOLLOW_POINT,
    MW_MARK_RING, /* drawn around a point of another series */
    MW_MARK_BOX,
    MW_MARK_TRACK,   /* a pale box to read a bar against */
    MW_MARK_CELL,    /* a box coloured by its value */
    MW_MARK_BAND,    /* shading from y_low to y_high */
    MW_MARK_WHISKER, /* an error bar from x_low to x_high, across a box */
    MW_MARK_INTERVAL /* a sample of the series' kind of interval, for the key */
} mw_mark;

/* How the intervals of a line or of points are drawn. All but the first are translucent, lie behind every
 * series' data, and may run off the plot. */
typedef enum {
    MW_INTERVAL_ERROR_BARS,
    MW_INTERVAL_RIBBON,   /* joined from point to point */
    MW_INTERVAL_STRIPS,   /* one for each category */
    MW_INTERVAL_HAIRLINES /* for a crowd of points: the more, the fainter */
} mw_interval_kind;

/* A look is a colour with its own point shape and dashes; plots/assets/style.gp defines them. */
enum {
    MW_LOOK_COUNT = 6,
    MW_LOOK_BLACK = MW_LOOK_COUNT,
    MW_CARD_LOOKS = 9, /* three more follow black, for cards alone */
    MW_LOOK_GREY,      /* these two are for bars that are no card's */
    MW_LOOK_PALE
};

enum { MW_MAX_SERIES = 64, MW_MAX_PANELS = 12 };

typedef struct {
    mw_label name; /* "" keeps it out of the key */
    mw_mark mark;
    unsigned look;
    unsigned tint;      /* 0, or one more than the look whose colour it borrows */
    size_t datum_count; /* with none, it is in the key alone */
    bool has_intervals;
    mw_interval_kind interval_kind;
} mw_series;

/* A box spans the lows and highs. On a point, y_low and y_high are its error bar. Unused members are NaN. */
typedef struct {
    size_t series, panel;
    double x, y, x_low, x_high, y_low, y_high, value;
    mw_label about; /* for whoever reads the data file */
} mw_datum;

typedef enum {
    MW_NOTE_AFTER,   /* to the right of x */
    MW_NOTE_CENTRED, /* a cell's value, left out if the cell is too small */
    MW_NOTE_CENTRED_WHITE,
    MW_NOTE_RULE /* an upright line at x, named above the plot */
} mw_note_kind;

typedef struct {
    mw_note_kind kind;
    double x, y;
    mw_label label;
} mw_note;

typedef struct {
    mw_label title, footnote;
    mw_axis x, y, colour;
    bool is_square, has_colour_bar;
    double row_height; /* if set, the plot is this tall for each category of y */

    /* Small multiples share their axes, series and key, and have no notes. */
    mw_label panels[MW_MAX_PANELS]; /* their titles */
    size_t panel_count;             /* 0: a single plot */
    size_t panel;                   /* which new data go into */

    mw_series series[MW_MAX_SERIES];
    size_t series_count;
    mw_datum *data;
    size_t datum_count, datum_capacity;
    mw_note *notes;
    size_t note_count, note_capacity;

    mw_error *error; /* the first failure to add something goes here, and sets `failed` */
    bool failed;
} mw_figure;

mw_figure *mw_figure_new(mw_error *error);
void mw_figure_free(mw_figure *figure);

/* Data go into the newest series. A point whose x or y is not finite is left out. */
void mw_figure_add_series(mw_figure *figure, const char *name, mw_mark mark, unsigned look);
void mw_figure_add_point(mw_figure *figure, double x, double y, const char *about);
void mw_figure_add_interval(mw_figure *figure, double x, double y, mw_extent interval, const char *about);
void mw_figure_add_box(mw_figure *figure, mw_extent x, mw_extent y, double value, const char *about);
void mw_figure_add_note(mw_figure *figure, mw_note_kind kind, double x, double y, const char *text);

/* Of the newest series. */
void mw_figure_set_interval_kind(mw_figure *figure, mw_interval_kind kind);
void mw_figure_drop_empty_series(mw_figure *figure);

/* Adds an entry to the key for the translucent intervals so far, if there are any. */
void mw_figure_name_intervals(mw_figure *figure, const char *name);

/* Makes y a list of rows for bars, from the top down. */
void mw_figure_set_rows(mw_figure *figure, const char *const *names, size_t count);

/* Of the data so far, with their error bars. */
mw_extent mw_figure_x_extent(const mw_figure *figure);
mw_extent mw_figure_y_extent(const mw_figure *figure);

/* The same of positive data, widened by at most `factor` at each end to hold the translucent intervals. */
mw_extent mw_figure_y_reach(const mw_figure *figure, double factor);

static inline bool mw_series_has_backdrop(const mw_series *series)
{
    return series->has_intervals && series->interval_kind != MW_INTERVAL_ERROR_BARS;
}

#endif
