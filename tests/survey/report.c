/* Linked into a copy of the program, this makes `predict` stop after its first survey, which it runs on
 * SURVEY_THREADS threads. It prints the launch's work-items, the share of its groups that was surveyed, the
 * seconds on the clock, and a hash of all that the survey found. */
#include "base/clock.h"
#include "base/hash.h"
#include "model/sampling/survey.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t hash_findings(const mw_strata *strata, const mw_doubt *doubt)
{
    uint64_t hash = 0;
    for (const mw_surveyed_stratum *s = strata->strata; s < strata->strata + strata->count; s++) {
        mw_work totals = s->work;
        totals.sites = NULL;
        mw_hash_bytes(&hash, &totals, sizeof totals);
        mw_hash_bytes(&hash, s->work.sites, strata->site_count * sizeof *s->work.sites);
    }
    for (const mw_run *run = strata->runs; run < strata->runs + strata->run_count; run++)
        mw_hash_bytes(&hash, (uint64_t[]){run->first, run->surveyed, run->stratum}, 3 * sizeof(uint64_t));
    for (const mw_cell *cell = strata->cells; cell < strata->cells + strata->cell_count; cell++)
        mw_hash_bytes(&hash, (double[]){cell->first, cell->last, cell->groups, cell->length},
                      4 * sizeof(double));
    mw_hash_bytes(&hash, &doubt->error, sizeof doubt->error);
    return hash;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
__typeof__(mw_survey_launch) __real_mw_survey_launch, __wrap_mw_survey_launch;

bool __wrap_mw_survey_launch(mw_workload *workload, const mw_predict_options *options, uint64_t wave_groups,
                             mw_strata *strata, mw_doubt *doubt, mw_error *error)
{
    const char *threads = getenv("SURVEY_THREADS");
    const mw_predict_options own = {.exact = options->exact,
                                    .threads = threads ? (unsigned)strtoul(threads, NULL, 10) : 1};
    const double start = mw_clock_seconds();
    if (!__real_mw_survey_launch(workload, &own, wave_groups, strata, doubt, error))
        return false;
    const double seconds = mw_clock_seconds() - start;
    printf("%" PRIu64 ",%.6f,%.6f,h%016" PRIx64 "\n", workload->group_count * workload->group_items,
           doubt->surveyed, seconds, hash_findings(strata, doubt));
    fflush(stdout);
    _Exit(EXIT_SUCCESS);
}
/* NOLINTEND(bugprone-reserved-identifier) */
