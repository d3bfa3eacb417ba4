/* How much each step of the sampler may do. Budgets count work and not time, so that the same input always
 * gets the same sample. */
#ifndef MEMWALL_MODEL_SAMPLING_BUDGET_H
#define MEMWALL_MODEL_SAMPLING_BUDGET_H

#include "model/predict.h"

typedef struct {
    double regular_steps; /* of the survey, if no loop depends on data; see mw_sampling */

    /* Efforts; see MW_EVENT_EFFORT. */
    double least_pilot, pilot;
    double least_warming, warming; /* the first is for the L1s, and for the groups to fall out of step */
    double settling;             /* or this much for that, if a first look at the counts finds them moving */
    double least_window, window; /* the second gives way to a wave */
    double whole;                /* a launch that takes only this and a window more is run whole */
    double wave;                 /* one that takes more is run in miniature */
    double narrow_wave;          /* of a few SMs with the whole L2 */
    double miniature, start_of_wave, stragglers;

    double crowded_life; /* over a group's life with the load spread evenly; see mw_is_crowded */
    bool is_hasty;       /* the least warming is two waves and not four, and it ends once misses are few */
    bool is_rough;       /* a few SMs may then stand for the device, whatever the launch */
} mw_budget;

const mw_budget *mw_budget_of(const mw_workload *workload, const mw_predict_options *options);

#endif
