/* The engine's one way to the model. The program's commands and libmemwall's functions all describe their
 * work as a subject, and read what is found from its analysis. */
#ifndef MEMWALL_ENGINE_ANALYSIS_H
#define MEMWALL_ENGINE_ANALYSIS_H

#include "explain/accesses.h"
#include "explain/advice/fusion.h"

/* Hears how an analysis is going, as mw_predict_options describes. The share is NaN where it is unknown. */
typedef struct {
    void (*report)(void *context, const char *activity, double share); /* may be NULL */
    void *context;
} mw_listener;

/* One launch on one profile. */
typedef struct {
    mw_workload_opener open; /* from several threads, if advice is wanted */
    const void *source;
    const mw_profile *profile;
    uint64_t useful_bytes; /* the user's own count, or 0 */
    mw_listener listener;
    const mw_footprints *earlier; /* what ran before it; NULL or empty if it follows itself */
    const mw_launch *launch;      /* these two as in mw_advice_request */
    mw_launch_opener open_launch;
    bool keeps_to_thread; /* its workload may be run only by the thread that analyses it */
} mw_subject;

/* A prediction is always made. These ask for more. */
enum {
    MW_ANALYSE_EXACT = 1,    /* simulate every request */
    MW_ANALYSE_ACCESSES = 2, /* fill `rows` */
    MW_ANALYSE_SPECIMENS = 4,
    MW_ANALYSE_ADVICE = 8,  /* and the specimens that it rests on */
    MW_ANALYSE_FUSION = 16, /* likewise */
    MW_ANALYSE_ROUGH = 32   /* a smaller sample will do */
};

typedef struct {
    mw_workload *workload; /* whose sites the rest refers to */
    mw_prediction prediction;
    mw_access_row *rows;
    size_t row_count;
    mw_specimens specimens;
    mw_advice advice;
    mw_fusion fusion;
} mw_analysis;

/* Release the analysis even after a failure. Several threads may analyse at once. */
bool mw_analyse(const mw_subject *subject, unsigned flags, mw_analysis *analysis, mw_error *error);
void mw_analysis_release(mw_analysis *analysis);

#endif
