/* What `run`, `merge` and `plot` share: the chart options, and making the summary, charts and report. */
#ifndef MEMWALL_CLI_PUBLISH_H
#define MEMWALL_CLI_PUBLISH_H

#include "cli/command.h"
#include "plots/plots.h"

extern const mw_option mw_option_chart, mw_option_chart_format, mw_option_columns, mw_option_quantity,
    mw_option_title, mw_option_x_title, mw_option_y_title;

#define MW_CHART_OPTIONS                                                                                  \
    &mw_option_chart, &mw_option_chart_format, &mw_option_columns, &mw_option_quantity, &mw_option_title, \
        &mw_option_x_title, &mw_option_y_title

/* Also reads an option that stands for --chart-format, unless `format_alias` is NULL. */
bool mw_cli_chart_options(const mw_arguments *arguments, const mw_option *format_alias,
                          mw_chart_options *options, mw_error *error);

/* Runs gnuplot on the gallery. Its absence is told to the user, and is no failure. */
bool mw_cli_draw(const mw_arguments *arguments, mw_gallery *gallery, mw_error *error);

/* Writes charts/ and report.html in `directory`, and says where they are. The results came from
 * `source`, whose manifest is quoted if it has one. */
bool mw_cli_publish(const mw_arguments *arguments, const mw_chart_options *options, const mw_results *results,
                    const char *source, const char *directory, mw_error *error);

/* Writes a results folder's summary.csv, publishes it, and prints its points, in brief unless the format is
 * CSV or JSON. */
bool mw_cli_present_folder(const mw_arguments *arguments, const mw_chart_options *options,
                           const char *directory, mw_error *error);

#endif
