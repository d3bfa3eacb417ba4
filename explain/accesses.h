/* A prediction's sites, gathered as a reader sees them: one row for each access in the source. Spills have
 * one for their loads and one for their stores. */
#ifndef MEMWALL_EXPLAIN_ACCESSES_H
#define MEMWALL_EXPLAIN_ACCESSES_H

#include "base/table.h"
#include "base/text.h"
#include "model/predict.h"

typedef struct {
    const mw_site *site;  /* the busiest of its unrolled copies or pieces */
    const mw_site *first; /* in the program */
    double requests, useful_bytes, time_share;
    double lanes;                  /* active, in a request */
    double sectors, ideal_sectors; /* a request; in local or constant memory, wavefronts */
    double moved_bytes;            /* at the level where it moves most */
    mw_level level;                /* that served most of it */
    double level_share;
} mw_access_row;

/* In source order, without the accesses that never run. Free with free(). */
mw_access_row *mw_access_rows(const mw_workload *workload, const mw_profile *profile,
                              const mw_prediction *prediction, size_t *count, mw_error *error);

/* How many rows take more of the time than this one. Of equals, the earlier counts as more. */
size_t mw_costlier_rows(const mw_access_row *rows, size_t count, size_t index);

/* The access as its line spells it, "in[at - 1]", if that can be told and fits; otherwise its buffer's name.
 */
mw_short_text mw_access_spelling(const mw_access_row *rows, size_t count, size_t index, size_t most_columns);

/* Whether the site's line has something like "name[i].x". */
bool mw_names_a_field(const mw_site *site);

bool mw_counts_sectors(const mw_site *site);
bool mw_is_spill(const mw_site *site);

/* Whether the sites lie in several files, so that a line's number is not enough. */
bool mw_spans_files(const mw_workload *workload);
bool mw_share_a_line(const mw_site *a, const mw_site *b);

/* Adds the rows to a table, for programs to read. */
void mw_tabulate_accesses(const mw_workload *workload, const mw_access_row *rows, size_t count,
                          const mw_prediction *prediction, const char *case_name, const char *label,
                          const char *profile_name, mw_table *table);

#endif
