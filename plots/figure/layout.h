/* Where each part of a figure goes. gnuplot lets text collide, so every margin, tick and key entry is placed
 * here. Lengths are in points, from the lower left corner. */
#ifndef MEMWALL_PLOTS_FIGURE_LAYOUT_H
#define MEMWALL_PLOTS_FIGURE_LAYOUT_H

#include "plots/figure/figure.h"

enum { MW_MAX_TITLE_LINES = 3, MW_COLOUR_BAR_GAP = 6, MW_COLOUR_BAR_WIDTH = 7 };

typedef struct {
    mw_label label;
    double x, y; /* where the text starts, halfway up it; its sample is to the left */
} mw_key_entry;

typedef struct {
    mw_medium medium;
    double width, height;
    double left, right, bottom, top; /* of the plot, or of all its panels together */
    size_t across, down;             /* panels */
    double panel_gap;                /* between two side by side */
    mw_axis x, y, colour;            /* the figure's, with their ticks */
    bool x_labels_upright;
    double cell_font_size; /* 0: the cells are too small for their values */
    mw_label title[MW_MAX_TITLE_LINES];
    size_t title_lines;
    mw_label footnote;
    mw_key_entry key[MW_MAX_SERIES]; /* parallel to the series */
} mw_layout;

typedef struct {
    double left, right, bottom, top;
} mw_frame;

/* Panels fill the rows from the top left. A single plot is panel 0. */
mw_frame mw_layout_frame(const mw_layout *layout, size_t panel);

/* A terminal cannot shade, and has no room for error bars. */
bool mw_mark_shows_in(mw_mark mark, mw_medium medium);

/* `columns` is 1 or 2, of a two-column paper. Release with free(). */
mw_layout *mw_layout_new(const mw_figure *figure, unsigned columns, mw_medium medium, mw_error *error);

/* Where the name of the rule that is the figure's note `index` is centred, along the top of the plot. */
double mw_layout_rule_name_x(const mw_layout *layout, const mw_figure *figure, size_t index);

#endif
