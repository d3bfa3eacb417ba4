/* The pieces that the report is made of. Every text is escaped. */
#ifndef MEMWALL_PLOTS_REPORT_HTML_H
#define MEMWALL_PLOTS_REPORT_HTML_H

#include "plots/gallery.h"

void mw_html_text(FILE *out, const char *text);

/* <tag attributes>text</tag> */
void mw_html_element(FILE *out, const char *tag, const char *attributes, const char *text);

/* Each name that starts with ">" heads a column of numbers. The list ends with NULL. */
void mw_html_begin_table(FILE *out, const char *class_name, const char *const *headings);
void mw_html_end_table(FILE *out);
void mw_html_text_cell(FILE *out, const char *text);

/* Empty for NaN. */
void mw_html_number_cell(FILE *out, double value, mw_unit unit);
void mw_html_share_cell(FILE *out, double share, bool is_signed);

/* A share, on a bar of that length. */
void mw_html_bar_cell(FILE *out, double share);

/* Two texts with a comma between, unless one is empty. */
mw_label mw_html_joined(const char *first, const char *second);

/* A row of pictures. It ends with the gallery's on that topic, each inside the page. */
void mw_html_begin_charts(FILE *out, const mw_gallery *gallery);
bool mw_html_end_charts(FILE *out, const mw_gallery *gallery, mw_topic topic, mw_error *error);

#endif
