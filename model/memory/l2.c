#include "model/memory/l2.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>

/* A look at the tags alone takes one. */
static void tabulate_sectors(mw_l2 *l2, unsigned port_sectors)
{
    for (unsigned sectors = 0; sectors < 1 << MW_MAX_SECTORS; sectors++) {
        const unsigned passes =
            sectors ? mw_sector_count(mw_whole_blocks(sectors, port_sectors)) / port_sectors : 1;
        l2->by_sectors[sectors].passes = passes;
        l2->by_sectors[sectors].ns = passes * l2->hardware->l2.request_ns;
        l2->by_sectors[sectors].fetched = (uint8_t)mw_whole_blocks(sectors, l2->fetch_sectors);
    }
}

bool mw_l2_init(mw_l2 *l2, const mw_hardware *hardware, size_t buffer_count, mw_error *error)
{
    const unsigned partitions = (unsigned)hardware->l2.partitions, slices = (unsigned)hardware->l2.slices;
    const double line_bytes = hardware->l2.line_bytes, sector_bytes = hardware->coalescer.sector_bytes;
    *l2 = (mw_l2){.hardware = hardware,
                  .line_shift = mw_log2(line_bytes),
                  .sector_shift = mw_log2(sector_bytes),
                  .line_sectors = (unsigned)(line_bytes / sector_bytes),
                  .fetch_sectors = (unsigned)(fmin(hardware->l2.fetch_bytes, line_bytes) / sector_bytes),
                  .partitions = mw_interleave_of(partitions),
                  .dirty_ways = (unsigned)(hardware->l2.ways * hardware->l2.dirty_share),
                  .writes_under_way = (unsigned)hardware->l2.writes_under_way,
                  .has_l1_lines = line_bytes == hardware->l1.line_bytes,
                  .cleans_early = hardware->l2.cleans_early != 0,
                  .fills_partial = hardware->l2.fills_partial != 0,
                  .is_private = hardware->l2.is_private != 0};
    mw_clock_init(&l2->clock, hardware);
    tabulate_sectors(l2, (unsigned)fmax(fmin(hardware->l2.port_bytes, line_bytes) / sector_bytes, 1));
    for (unsigned k = 0; k < partitions; k++) {
        mw_cache *cache = &l2->caches[k];
        if (!mw_cache_init(cache, hardware->l2.bytes / line_bytes / partitions, (unsigned)hardware->l2.ways,
                           error))
            return false;
        cache->has_random_sets = hardware->l2.random_sets != 0;
        const size_t sectors = (size_t)cache->interleave.count * MW_MAX_WAYS * l2->line_sectors;
        l2->partial[k] = mw_alloc_untouched(sectors * sizeof(mw_partial_sector), error);
        if (!l2->partial[k])
            return false;
    }
    l2->map = (mw_l2_map){l2->caches[0].interleave,
                          mw_interleave_of(slices),
                          mw_interleave_of(slices / partitions),
                          l2->line_shift,
                          mw_log2(fmax(hardware->l2.interleave_bytes, line_bytes)),
                          l2->caches[0].has_random_sets};
    l2->recent = mw_alloc(slices, sizeof *l2->recent, error);
    return l2->recent && mw_balance_init(&l2->pipelines, slices, &l2->clock, error) &&
           mw_balance_init(&l2->atomic_units, slices, &l2->clock, error) &&
           mw_l3_init(&l2->l3, hardware, buffer_count, error) &&
           mw_dram_init(&l2->dram, hardware, &l2->clock, error);
}

void mw_l2_release(mw_l2 *l2)
{
    for (unsigned k = 0; k < MW_MAX_PARTITIONS; k++) {
        mw_cache_release(&l2->caches[k]);
        free(l2->partial[k]);
    }
    free(l2->recent);
    free(l2->claimed);
    mw_balance_release(&l2->pipelines);
    mw_balance_release(&l2->atomic_units);
    mw_l3_release(&l2->l3);
    mw_dram_release(&l2->dram);
}

bool mw_l2_inherit(mw_l2 *l2, const mw_inheritance *inheritance, mw_error *error)
{
    l2->inheritance = inheritance;
    return !inheritance || (l2->claimed = mw_alloc(MW_CLAIMED_LINES, 1, error));
}

void mw_l2_clear(mw_l2 *l2)
{
    if (l2->claimed)
        memset(l2->claimed, 0, MW_CLAIMED_LINES);
    for (unsigned k = 0; k < l2->partitions.count; k++)
        mw_cache_clear(&l2->caches[k]);
    mw_l3_clear(&l2->l3);
}

void mw_l2_start_launch(mw_l2 *l2)
{
    for (unsigned k = 0; l2->is_private && k < l2->partitions.count; k++)
        mw_cache_clear(&l2->caches[k]);
}

void mw_l2_end_round(mw_l2 *l2)
{
    mw_balance_end_round(&l2->pipelines);
    mw_balance_end_round(&l2->atomic_units);
    mw_balance_end_round(&l2->dram.balance);
}

void mw_l2_settle(mw_l2 *l2)
{
    mw_l2_end_round(l2);
    mw_balance_drain(&l2->pipelines);
    mw_balance_drain(&l2->atomic_units);
    mw_balance_drain(&l2->dram.balance);
}

void mw_l2_restart_turnover(mw_l2 *l2)
{
    for (unsigned k = 0; k < l2->partitions.count; k++)
        l2->caches[k].insertions = 0;
    l2->l3.cache.insertions = 0;
}

static double turnover_of(const mw_cache *caches, unsigned count)
{
    double insertions = 0, lines = 0;
    for (const mw_cache *cache = caches; cache < caches + count && cache->sets; cache++) {
        insertions += (double)cache->insertions;
        lines += (double)cache->interleave.count * cache->ways;
    }
    return lines > 0 ? insertions / lines : INFINITY;
}

double mw_l2_turnover(const mw_l2 *l2)
{
    return fmin(turnover_of(l2->caches, l2->partitions.count), turnover_of(&l2->l3.cache, 1));
}
