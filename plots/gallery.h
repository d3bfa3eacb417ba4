/* The inside of a gallery, for the charts and the report. */
#ifndef MEMWALL_PLOTS_GALLERY_H
#define MEMWALL_PLOTS_GALLERY_H

#include "base/names.h"
#include "plots/figure/figure.h"
#include "plots/plots.h"

enum { MW_X_AXIS = 1, MW_Y_AXIS = 2 };

/* What a chart is about. */
typedef struct {
    const char *case_name;  /* NULL for a chart of every case */
    const mw_result *point; /* NULL for a chart of several */
    bool is_among_worst;    /* the waterfall of one of the worst points */
    unsigned titled_axes;   /* those that take the user's titles even in a selection of charts */
} mw_topic;

typedef struct {
    mw_label name, title;
    mw_topic topic;
    char *terminal_text;
} mw_chart;

struct mw_gallery {
    char *directory;
    mw_chart_options options;
    mw_chart *charts;
    size_t count, capacity;
    mw_names names; /* of the files */
    bool is_drawn;
};

/* Writes the figure's script and data, unless it has no data, and frees it. `name` is made fit for a file,
 * and distinct. */
bool mw_gallery_add(mw_gallery *gallery, mw_figure *figure, const char *name, mw_topic topic,
                    mw_error *error);

#endif
