#include "model/sampling/budget.h"

/* No budget saves on these. The second is for filling the L2, and a cold one can double a time. */
#define ALWAYS .pilot = 0.4e6, .warming = 6e6, .wave = 10e6, .start_of_wave = 2.5e6

/* For a launch whose work rests on its data, where a short sample can look steady and not be. */
static const mw_budget careful = {ALWAYS,
                                  .regular_steps = 3e6,
                                  .least_pilot = 0.05e6,
                                  .least_warming = 1.5e6,
                                  .settling = 1.5e6,
                                  .least_window = 0.5e6,
                                  .window = 1e6,
                                  .whole = 6e6,
                                  .narrow_wave = 0.4e6,
                                  .miniature = 1.5e6,
                                  .stragglers = 2e6,
                                  .crowded_life = 1.03};

static const mw_budget plain = {ALWAYS,
                                .regular_steps = 3e6,
                                .least_pilot = 0.05e6,
                                .least_warming = 0.6e6,
                                .settling = 1.5e6,
                                .least_window = 0.12e6,
                                .window = 1e6,
                                .narrow_wave = 0.4e6,
                                .miniature = 1.5e6,
                                .stragglers = 2e6,
                                .crowded_life = 1.03,
                                .is_hasty = true};

/* Its few SMs reach few channels, and so look a little crowded by chance. */
static const mw_budget rough = {ALWAYS,
                                .regular_steps = 0.3e6,
                                .least_pilot = 0.02e6,
                                .least_warming = 0.15e6,
                                .least_window = 0.04e6,
                                .window = 0.3e6,
                                .narrow_wave = 0.08e6,
                                .miniature = 0.4e6,
                                .stragglers = 1e6,
                                .crowded_life = 1.1,
                                .is_hasty = true,
                                .is_rough = true};

static bool has_global_atomics(const mw_workload *workload)
{
    for (size_t k = 0; k < workload->site_count; k++)
        if (workload->sites[k].access == MW_ATOMIC && workload->sites[k].space == MW_GLOBAL)
            return true;
    return false;
}

/* What atomics cost depends on how many groups run together. */
const mw_budget *mw_budget_of(const mw_workload *workload, const mw_predict_options *options)
{
    if (options->exact || workload->steers_itself || !workload->is_regular)
        return &careful;
    return options->is_rough && !has_global_atomics(workload) ? &rough : &plain;
}
