/* The report's sections. Each writes nothing where the results give it nothing to say. */
#ifndef MEMWALL_PLOTS_REPORT_SECTIONS_H
#define MEMWALL_PLOTS_REPORT_SECTIONS_H

#include "plots/report/html.h"

enum { MW_MOST_LISTED_ROWS = 100 };

/* answer.c: each profile's costliest kernels, with their causes and fixes. */
bool mw_html_answer(FILE *out, const mw_results *results, mw_error *error);

/* cautions.c: each failure and caution, once. */
bool mw_html_cautions(FILE *out, const mw_results *results, mw_error *error);

/* hierarchy.c: a picture of the memory system, with the point's traffic and load on each link. */
void mw_html_hierarchy(FILE *out, const mw_results *results, const mw_result *point);

/* points.c: tables of one case's points, and of the worst of all. */
void mw_html_points(FILE *out, const mw_results *results, mw_result_list list);
void mw_html_worst_points(FILE *out, const mw_results *results);

/* source.c: the kernel's source with what each line costs at this point, and the costliest line alone. */
void mw_html_annotated_source(FILE *out, const mw_results *results, const mw_result *point);
void mw_html_costliest_access(FILE *out, const mw_results *results, const mw_result *point);

#endif
