/* Recognises the usual performance issues in a kernel's requests, and predicts what fixing each would gain.
 * See docs/advice.md. */
#ifndef MEMWALL_EXPLAIN_ADVICE_ADVICE_H
#define MEMWALL_EXPLAIN_ADVICE_ADVICE_H

#include "case/launch.h"
#include "explain/advice/specimens.h"
#include "explain/waste.h"
#include "model/predict.h"
#include "trace/turnout.h"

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
    MW_ISSUE_SWAPPED_IDS,
    MW_ISSUE_GLOBAL_HISTOGRAM,
    MW_ISSUE_UNAGGREGATED_ATOMICS,
    MW_ISSUE_RETRIES,
    MW_ISSUE_HOT_ROWS,
    MW_ISSUE_UNSORTED_INDICES,
    MW_ISSUE_ALIASING,
    MW_ISSUE_UNTILED_REUSE,
    MW_ISSUE_LAST_WAVE,
    MW_ISSUE_UNEVEN_ROWS,
    MW_ISSUE_CHANNEL_CAMPING,
    MW_ISSUE_GROUP_ORDER,
    MW_ISSUE_UNFUSED_KERNELS, /* of two launches: see fusion.h */
    MW_ISSUE_COUNT
} mw_issue;

/* "private chunks", "array of structs"... */
const char *mw_issue_name(mw_issue issue);

/* How much a fix asks of the user: a line or a launch's size, a part of the kernel, or the data that it is
 * given.
 */
typedef enum { MW_EDIT_A_LINE, MW_EDIT_THE_KERNEL, MW_EDIT_THE_DATA } mw_effort;

typedef struct {
    mw_issue issue;
    mw_effort effort;
    const char *file;   /* of the costliest access that has it... */
    int line;           /* ...or 0 */
    char evidence[224]; /* "neighbouring lanes are 32 B apart in points" */
    char remedy[192];   /* "Pad the rows of tile from 32 to 33 elements" */
    char example[768];  /* a few lines of what to write */
    double seconds;     /* predicted, after the fix */
    const char *limiter;
    bool is_outdone; /* by an earlier fix of the same accesses or issue, which asks no more */
} mw_fix;

/* A smaller gain is within the model's error. */
#define MW_WORTHWHILE_GAIN 1.1

enum { MW_MOST_FIXES = 40 };

typedef struct {
    mw_fix fixes[MW_MOST_FIXES]; /* the one to try first, down to those that gain nothing */
    size_t count;
    double together_seconds; /* with all the fixes that can be combined, or 0 if that gains little more */

    /* The accesses that follow no pattern, and that the first fix does not mend. */
    double scattered_share; /* of the time */
    char scattered_names[80];

    mw_waste waste;
    mw_turnout turnout;
} mw_advice;

/* Opens another copy of the workload, or of a launch like it. They are called from several threads. */
typedef mw_workload *(*mw_workload_opener)(const void *source, mw_error *error);
typedef mw_workload *(*mw_launch_opener)(const void *source, const mw_launch *launch, mw_error *error);

/* A kernel, and what is already known of it. */
typedef struct {
    mw_workload *workload;
    const mw_specimens *specimens;
    const mw_profile *profile;
    const mw_prediction *prediction;
    mw_predict_options options; /* of that prediction */
    mw_workload_opener open;
    const void *source;
    const mw_launch *launch; /* NULL for a trace, which then gets no fix that needs its code */
    mw_launch_opener open_launch;
} mw_advice_request;

bool mw_advise(const mw_advice_request *request, mw_advice *advice, mw_error *error);

#endif
