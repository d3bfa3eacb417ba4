/* How many passes, or cycles of its pipeline, a request takes through the L1. */
#ifndef MEMWALL_MODEL_MEMORY_L1_PASSES_H
#define MEMWALL_MODEL_MEMORY_L1_PASSES_H

#include "model/memory/banks.h"

typedef struct {
    mw_banks banks;
    mw_interleave tag_banks;
    unsigned line_shift;
    unsigned addresses; /* that it takes in a pass, or 0 for a whole warp's */
    bool hashes_tags, pools_conflicts;
} mw_l1_pipeline;

mw_l1_pipeline mw_l1_pipeline_for(const mw_hardware *hardware);

/* A line's set, among `all`. Where the tags are not hashed, its bank of tags has a share of the sets to
 * itself. */
static inline uint32_t mw_l1_set_of(const mw_l1_pipeline *l1, mw_interleave all, uint64_t address)
{
    const uint32_t banks = l1->tag_banks.count, line = (uint32_t)(address >> l1->line_shift);
    if (l1->hashes_tags || all.count < banks)
        return mw_index(all, line);
    return mw_index(mw_interleave_of(all.count / banks), line / banks) * banks + line % banks;
}

/* `lines` are the request's, and `data_wavefronts` its passes through the banks of data. */
unsigned mw_l1_passes(const mw_l1_pipeline *l1, const mw_site *site, const mw_event *request,
                      const mw_transactions *lines, unsigned data_wavefronts);

#endif
