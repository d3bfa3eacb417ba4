/* Charts and the report, drawn from CSV alone. See docs/charts.md and docs/report.md. */
#ifndef MEMWALL_PLOTS_PLOTS_H
#define MEMWALL_PLOTS_PLOTS_H

#include "results/results.h"

/* Formats and kinds are sets of bits. */
enum { MW_CHART_PDF = 1, MW_CHART_PNG = 2, MW_CHART_SVG = 4, MW_CHART_LATEX = 8, MW_CHART_TERMINAL = 16 };

enum {
    MW_CHART_SWEEP = 1,
    MW_CHART_SCATTER = 2,
    MW_CHART_WATERFALL = 4,
    MW_CHART_HEATMAP = 8,
    MW_CHART_ERRORS = 16,
    MW_CHART_WORKING_SET = 32,
    MW_CHART_TRAFFIC = 64,
    MW_CHART_ROOFLINE = 128,
    MW_CHART_EVERY_KIND = 255
};

/* What stands for a time. Where the results cannot give it, the next that they can is shown. */
typedef enum { MW_SHOW_PERCENT = 1, MW_SHOW_BANDWIDTH = 2, MW_SHOW_TIME = 4 } mw_quantity;

typedef struct {
    unsigned kinds;
    bool is_selection; /* where a kind would make many charts, draw only the most telling */
    unsigned formats;
    unsigned columns;              /* 1 or 2, of a two-column paper */
    const char *title;             /* NULL: the chart's own; "": none */
    const char *x_title, *y_title; /* likewise */
    mw_quantity quantity;          /* or 0 if the user named none */
} mw_chart_options;

/* The charts of one folder. Adding a chart writes its script and data; drawing runs gnuplot on them all. */
typedef struct mw_gallery mw_gallery;

/* The folder is made when the first chart is added. */
mw_gallery *mw_gallery_new(const char *directory, const mw_chart_options *options, mw_error *error);
void mw_gallery_free(mw_gallery *gallery);
size_t mw_gallery_count(const mw_gallery *gallery);

/* Adds each kind of chart that the options name and the results allow. */
bool mw_gallery_add_results(mw_gallery *gallery, const mw_results *results, mw_error *error);

/* A plain chart of any table's columns. */
typedef enum { MW_PLAIN_LINE, MW_PLAIN_BAR, MW_PLAIN_POINTS } mw_plain_style;

typedef struct {
    const char *name; /* of the files */
    mw_plain_style style;
    const char *x;
    const char *const *y; /* a series for each */
    size_t y_count;
    const char *series; /* NULL, or a column with a series for each of its values */
    bool log_x, log_y;
} mw_plain_chart;

bool mw_gallery_add_plain(mw_gallery *gallery, const mw_table *table, const mw_plain_chart *chart,
                          mw_error *error);

bool mw_gnuplot_is_installed(void);
#define MW_GNUPLOT_ADVICE "gnuplot is not installed (on Debian or Ubuntu: apt-get install gnuplot-nox)"

/* Charts in the terminal format are written to `terminal`. */
bool mw_gallery_draw(mw_gallery *gallery, unsigned threads, FILE *terminal, mw_error *error);

typedef struct {
    const mw_results *results;
    const mw_table *summary;   /* the error statistics, or NULL */
    const mw_table *facts;     /* columns `name` and `value`: how the results were made; or NULL */
    const mw_gallery *gallery; /* those of its charts that were drawn as PNG or SVG are included */
} mw_report;

/* Writes DIRECTORY/report.html, a page that needs no other file. */
bool mw_report_save(const mw_report *report, const char *directory, mw_error *error);

#endif
