/* Pictures, in text, of which lanes touch which sectors and banks. */
#ifndef MEMWALL_EXPLAIN_DRAW_H
#define MEMWALL_EXPLAIN_DRAW_H

#include "explain/accesses.h"
#include "explain/advice/survey.h"

/* A typical request of each of the rows that has one. */
void mw_draw_accesses(const mw_workload *workload, const mw_survey *survey, const mw_profile *profile,
                      const mw_access_row *rows, size_t count, FILE *out);

#endif
