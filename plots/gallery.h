/* The inside of a gallery, for the charts and the report. */
#ifndef MEMWALL_PLOTS_GALLERY_H
#define MEMWALL_PLOTS_GALLERY_H

#include "base/names.h"
#include "plots/figure/figure.h"
#include "plots/plots.h"

typedef struct {
    mw_label name, title;
    const char *case_name; /* NULL for a chart of every case */
    char *terminal_text;
} mw_chart;

struct mw_gallery {
    char *directory;
    mw_chart_options options;
    mw_chart *charts;
    size_t count, capacity;
    mw_names names; /* in lower case, as some file systems ignore case */
    bool is_drawn;
};

/* Writes the figure's script and data, unless it has no data, and frees it. `name` is made fit for a file,
 * and distinct. */
bool mw_gallery_add(mw_gallery *gallery, mw_figure *figure, const char *name, const char *case_name,
                    mw_error *error);

#endif
