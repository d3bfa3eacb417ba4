/* The work of predict, measure, explain and tune, which the program and the library share. A point that fails
 * is recorded, and the others go on. */
#ifndef MEMWALL_ENGINE_STUDY_STUDY_H
#define MEMWALL_ENGINE_STUDY_STUDY_H

#include "engine/points.h"

#define MW_USUAL_TIMEOUT_SECONDS 120

typedef struct {
    const mw_points *points;
    /* mw_points_analyse, or one that also shows how it is going. */
    mw_point *(*analyse)(const mw_points *points, size_t index, unsigned flags, mw_error *error);
    unsigned flags;   /* 0 or MW_ANALYSE_EXACT */
    unsigned threads; /* 0: one for each core */
    bool is_brief;    /* the rows are for a terminal, so they have few columns */
    bool is_thorough; /* tuning screens no variant with a rough sample */

    struct {
        const char *choice;     /* for mw_device_open */
        bool is_isolated;       /* measure in a forked worker, on the terms of engine/batch/workers.h */
        double timeout_seconds; /* for each point, if so */
        FILE *progress;         /* gets a line for each point; may be NULL */
    } device;

    FILE *notes; /* gets whole lines, for whoever reads the rows */
    mw_table *rows;
    mw_table *failures; /* `case`, `params`, `profile` and `reason` */
    mw_error first_failure;
} mw_study;

/* study.c */

/* Starts a row with the point's `case` and `params`. */
bool mw_study_start_row(const mw_study *study, size_t index, mw_table *table, mw_error *error);
bool mw_study_record_failure(mw_study *study, size_t index, const mw_error *cause, mw_error *error);

/* Writes "case params" of a row that has those columns. */
void mw_write_point_name(const mw_table *table, size_t row, FILE *out);

/* Adds the columns of a capture to the newest row, unless `captured` is NULL. `reason` is "" or why the row
 * is otherwise empty. */
void mw_tabulate_captured(const mw_captured *captured, const char *reason, bool is_brief, mw_table *table);

/* predict.c */

/* What became of one point. Points end in any order, and are reported in theirs. */
typedef struct {
    mw_table *row;     /* NULL if it failed */
    mw_error *failure; /* NULL unless it did */
    char *remark;      /* what a brief row has no room for, or NULL */
    double seconds, buffer_bytes;
    bool is_rough;
} mw_outcome;

/* One for each point. Those that failed have been recorded. */
mw_outcome *mw_study_outcomes(mw_study *study, unsigned more_flags, mw_error *error);

/* Predicts the listed points again, with the study's own flags. */
bool mw_study_refine(mw_study *study, mw_outcome *outcomes, const size_t *list, size_t count,
                     mw_error *error);
void mw_outcomes_free(mw_outcome *outcomes, size_t count);

/* `found` is NULL for a captured launch that cannot be modelled, which keeps its row for the `reason`. */
bool mw_tabulate_prediction(const mw_study *study, size_t index, const mw_analysis *found, const char *reason,
                            mw_table *table, mw_error *error);

bool mw_study_predict(mw_study *study, mw_error *error);

/* measure.c */

/* Measures the points in this order until `wanted` of them have a time. Each that has gets a row in `rows`,
 * and its time in `seconds`, which may be NULL. There a point that failed gets NaN. An empty list only tries
 * the device. */
typedef struct {
    const size_t *order; /* NULL for the points' own */
    size_t count, wanted;
    mw_table *rows;
    double *seconds; /* parallel to `order` */
} mw_shortlist;

bool mw_study_measure_some(mw_study *study, const mw_shortlist *list, mw_error *error);
bool mw_study_measure(mw_study *study, mw_error *error);

/* tune.c */

/* The rows of a prediction, best first and with `rank`, of which the first `measured` are also measured. */
bool mw_study_tune(mw_study *study, size_t measured, mw_error *error);

/* explain.c and program.c */

/* The study's rows get each explained point's prediction, or a program's launches. */
typedef struct {
    const char *input;           /* the first, as it was typed */
    const char *const *settings; /* likewise; ends with NULL */
    bool advises, draws;
    FILE *text; /* these three may be NULL */
    mw_table *accesses, *fixes;
} mw_explain_request;

/* Whether it would be of a whole program, a capture or a sequence, and if so that program's first point. */
bool mw_explains_program(const mw_study *study, const mw_explain_request *request, size_t *first);

bool mw_study_explain(mw_study *study, const mw_explain_request *request, mw_error *error);
bool mw_study_explain_program(mw_study *study, const mw_explain_request *request, size_t first,
                              mw_error *error);

/* Writes each setting that the label does not show, so that a what-if is never taken for the real hardware.
 */
void mw_write_settings(const mw_explain_request *request, const char *label, FILE *out);

#endif
