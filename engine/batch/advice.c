/* Each fix costs a prediction, so only the costliest kernels of each profile get advice. */
#include "engine/batch/plan.h"

#include "base/hash.h"
#include "results/ranking.h"

#include <stdlib.h>

bool mw_plan_choose_advice(const mw_plan *plan, mw_error *error)
{
    char *file = mw_results_file(plan->batch->directory, error);
    mw_results *results = file ? mw_results_open(file, NULL, error) : NULL;
    free(file);
    if (!results)
        return false;
    const mw_names *profiles = &results->cards.profiles;
    for (size_t c = 0; c < results->case_count; c++) {
        for (size_t p = 0; p < profiles->count; p++) {
            const mw_result *point = mw_costliest_point(results->cases[c], profiles->names[p]);
            if (!point || !mw_is_among_costliest(results, point, plan->batch->advised_kernels))
                continue;
            mw_planned_row *row = &plan->rows[(size_t)point->point - 1];
            row->advice_key = row->prediction_key;
            mw_hash_text(&row->advice_key, "advice");
        }
    }
    mw_results_free(results);
    return true;
}
