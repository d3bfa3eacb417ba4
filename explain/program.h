/* A whole program's launches, ranked by time: a capture, or a case that holds a sequence. */
#ifndef MEMWALL_EXPLAIN_PROGRAM_H
#define MEMWALL_EXPLAIN_PROGRAM_H

#include "base/table.h"
#include "explain/advice/fusion.h"

/* One distinct launch. Its times are for one launch, and are NaN where there is none. */
typedef struct {
    const char *name, *entry; /* the first tells it from the others */
    double launches, observed_seconds, observed_total_seconds;
    double seconds, low_seconds, high_seconds;
    const char *limiter; /* static; "" if it was not predicted */
    bool is_cuda;
    mw_fix fix; /* the best; its `seconds` is 0 if none is worthwhile */
    mw_fusion fusion;
    const char *producer; /* if the fix is to fuse two launches: the name of the first, in both */
    char remark[512];     /* why it was not predicted, or else its cautions */
} mw_program_launch;

/* Fills in all that comes from the model. */
void mw_program_launch_take(mw_program_launch *launch, const mw_workload *workload,
                            const mw_prediction *prediction, const mw_advice *advice);

/* Makes fusing two neighbours their best fix, where it saves more than their own would. The launches are in
 * the program's order. */
void mw_find_fusions(mw_program_launch *launches, size_t count);

/* These sort the launches, the costliest first. `device` is where they were observed, or "". */
void mw_explain_program(mw_program_launch *launches, size_t count, const char *device, const char *profile,
                        FILE *out);
void mw_tabulate_program(mw_program_launch *launches, size_t count, const char *profile, mw_table *table);

#endif
