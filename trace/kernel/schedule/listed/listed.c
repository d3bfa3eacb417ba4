/* Finds where each listed instruction came from, and runs the steps. */
#include "trace/kernel/schedule/listed/listed.h"

#include "base/alloc.h"

#include <stdlib.h>

/* A phi has its neighbour's place, and a launch's constant may be worked out anywhere. */
static bool find_sources(alignment *a)
{
    for (ir_value v = 1; v < a->p->kernel->code_count; v++)
        if (tag_of(a, v) && a->p->code[v].how.op != OP_PHI && !a->p->code[v].is_fixed &&
            !mw_id_map_get(&a->sources, tag_of(a, v)) &&
            !mw_id_map_put(&a->sources, tag_of(a, v), v, a->error))
            return false;
    for (uint32_t k = 0; k < a->count; k++)
        a->notes[k].source = (ir_value)mw_id_map_get(&a->sources, a->code[k].tag);
    return true;
}

bool mw_plan_from_listing(plan *p, mw_error *error)
{
    static bool (*const steps[])(alignment *) = {
        find_sources,      mw_find_listed_loops,   mw_find_levels,    mw_chain_accesses, mw_find_unrolling,
        mw_match_requests, mw_check_all_requested, mw_share_out_work, mw_place_spills};
    const size_t blocks = p->kernel->block_count;
    alignment a = {.p = p,
                   .code = p->listing->code,
                   .count = (uint32_t)p->listing->count,
                   .notes = mw_alloc(p->listing->count, sizeof(listed_note), error),
                   .starts = mw_alloc(p->listing->count + 1, sizeof(uint32_t), error),
                   .main_loops = mw_alloc(blocks, sizeof(uint32_t), error),
                   .copies = mw_alloc(blocks, sizeof(uint32_t), error),
                   .error = error};
    p->program->is_listed = true;
    p->program->clock_count = 1;
    bool ok = a.notes && a.starts && a.main_loops && a.copies;
    for (size_t k = 0; ok && k < MW_COUNT(steps); k++)
        ok = steps[k](&a) && !p->program->why_estimated;
    free(a.notes);
    free(a.starts);
    free(a.main_loops);
    free(a.copies);
    mw_flow_release(&a.flow);
    mw_id_map_free(&a.sources);
    mw_id_map_free(&a.first_alike);
    return ok || p->program->why_estimated;
}
