/* Runs the passes. */
#include "base/alloc.h"
#include "trace/kernel/schedule/plan.h"

#include <stdlib.h>

typedef bool (*pass)(plan *p, mw_error *error);

static const pass estimating[] = {
    mw_plan_slice,       mw_plan_merges,        mw_plan_predicates, mw_plan_loops, mw_plan_costs,
    mw_plan_dependences, mw_plan_counted_loops, mw_plan_registers,  mw_plan_steps, NULL};
static const pass reading[] = {mw_plan_slice,         mw_plan_merges,    mw_plan_costs, mw_plan_from_listing,
                               mw_plan_counted_loops, mw_plan_registers, mw_plan_steps, NULL};

static program *run_passes(plan p, mw_trace_mode mode, const region_ties *ties, mw_error *error)
{
    program *result = p.program = mw_alloc(1, sizeof *result, error);
    if (!result)
        return NULL;
    result->kernel = p.kernel;
    result->codegen = *p.codegen;
    result->mode = mode;
    result->ties = *ties;
    result->value_bytes =
        (uint32_t)(sizeof(warp_value) + padded_lanes(p.codegen->warp_lanes) * sizeof(uint64_t));
    result->blocks = mw_alloc(p.kernel->block_count, sizeof *result->blocks, error);
    p.notes = mw_alloc(p.kernel->code_count, sizeof(note), error);
    bool ok = result->blocks && p.notes;
    for (uint32_t k = 0; ok && k < p.kernel->block_count; k++)
        result->blocks[k] = (block_plan){.head = k, .unroll = 1};
    for (const pass *next = p.listing ? reading : estimating; ok && *next && !result->why_estimated; next++)
        ok = (*next)(&p, error);
    free(p.notes);
    free(p.listed);
    if (ok)
        return result;
    mw_plan_free_program(result);
    return NULL;
}

program *mw_plan_program(const ir_kernel *kernel, const mw_listing *listing, const mw_codegen *codegen,
                         mw_trace_mode mode, const region_ties *ties, mw_error *error)
{
    plan p = {.kernel = kernel,
              .code = kernel->code,
              .codegen = codegen,
              .listing = listing && listing->count ? listing : NULL};
    program *result = run_passes(p, mode, ties, error);
    if (result && result->why_estimated) {
        const char *why = result->why_estimated;
        mw_plan_free_program(result);
        p.listing = NULL;
        if ((result = run_passes(p, mode, ties, error)))
            result->why_estimated = why;
    }
    if (result && listing) {
        result->listing = listing;
        result->has_vendor_totals = !result->is_listed;
        result->item_registers = listing->registers;
        result->spill_bytes = listing->spill_bytes;
        result->frame_bytes =
            result->frame_bytes > listing->frame_bytes ? result->frame_bytes : listing->frame_bytes;
    }
    return result;
}

void mw_plan_free_program(program *p)
{
    if (!p)
        return;
    free(p->steps);
    free(p->blocks);
    free(p->moves);
    free(p->updates);
    free(p->constants);
    free(p->requests);
    free(p->sites);
    free(p->levels);
    free(p->loops);
    free(p->inductions);
    free(p);
}
