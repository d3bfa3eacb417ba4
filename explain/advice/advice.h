/* Recognises the usual performance issues in a kernel's requests, and predicts what fixing each would gain.
 * See docs/explain.md. */
#ifndef MEMWALL_EXPLAIN_ADVICE_ADVICE_H
#define MEMWALL_EXPLAIN_ADVICE_ADVICE_H

#include "explain/advice/specimens.h"
#include "model/predict.h"

/* Where two issues would rewrite one access, the earlier wins. */
typedef enum {
    MW_ISSUE_CHUNKS,
    MW_ISSUE_STRUCTS,
    MW_ISSUE_STRIDE,
    MW_ISSUE_HOT_ADDRESS,
    MW_ISSUE_MISALIGNMENT,
    MW_ISSUE_PARTIAL_WRITES,
    MW_ISSUE_BANK_CONFLICTS,
    MW_ISSUE_NARROW_ACCESSES,
    MW_ISSUE_LITTLE_PARALLELISM,
    MW_ISSUE_SMALL_GROUPS,
    MW_ISSUE_SPILLS,
    MW_ISSUE_PRIVATE_ARRAYS,
    MW_ISSUE_DIVERGENT_CONSTANTS,
    MW_ISSUE_COUNT
} mw_issue;

/* "private chunks", "array of structs"... */
const char *mw_issue_name(mw_issue issue);

typedef struct {
    mw_issue issue;
    const char *file;   /* of the costliest access that has it... */
    int line;           /* ...or 0 */
    char evidence[160]; /* "neighbouring lanes are 32 B apart in points" */
    char remedy[160];   /* "Pad the rows of tile from 32 to 33 elements" */
    char example[768];  /* a few lines of what to write */
    double seconds;     /* predicted, after the fix */
    const char *limiter;
} mw_fix;

/* A smaller gain is within the model's error. */
#define MW_WORTHWHILE_GAIN 1.05

typedef struct {
    mw_fix fixes[MW_ISSUE_COUNT]; /* the best first, down to those that gain nothing */
    size_t count;
    double together_seconds; /* with all the fixes that can be combined, or 0 if fewer than two can */

    /* The accesses that follow no pattern, which no fix here can mend. */
    double scattered_share; /* of the time */
    char scattered_names[80];

    double private_share; /* of the time, that of spills and private arrays */
    double reuse;         /* the bytes that it accesses, over those in its buffers */
} mw_advice;

/* Opens another copy of the workload. It is called from several threads. */
typedef mw_workload *(*mw_workload_opener)(const void *source, mw_error *error);

/* A kernel, and what is already known of it. */
typedef struct {
    const mw_workload *workload;
    const mw_specimens *specimens;
    const mw_profile *profile;
    const mw_prediction *prediction;
    mw_predict_options options; /* of that prediction */
    mw_workload_opener open;
    const void *source;
} mw_advice_request;

bool mw_advise(const mw_advice_request *request, mw_advice *advice, mw_error *error);

#endif
