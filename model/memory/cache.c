#include "model/memory/cache.h"

#include "base/alloc.h"

#include <stdlib.h>

bool mw_cache_init_many(mw_cache *caches, size_t count, double lines, unsigned ways, mw_error *error)
{
    const uint32_t set_count = (uint32_t)(lines / ways);
    mw_cache_set *sets = set_count ? mw_alloc_lines(count * set_count * sizeof *sets, error) : NULL;
    for (size_t k = 0; k < count; k++) {
        caches[k] = sets ? (mw_cache){.sets = sets + k * set_count,
                                      .interleave = mw_interleave_of(set_count),
                                      .ways = ways}
                         : (mw_cache){.ways = ways};
        mw_cache_clear(&caches[k]);
    }
    return sets || !set_count;
}

bool mw_cache_init(mw_cache *cache, double lines, unsigned ways, mw_error *error)
{
    return mw_cache_init_many(cache, 1, lines, ways, error);
}

void mw_cache_release(mw_cache *cache)
{
    free(cache->sets);
}

void mw_cache_clear(mw_cache *cache)
{
    mw_cache_set empty = {0};
    for (unsigned way = 0; way < MW_MAX_WAYS; way++)
        empty.ages[way] = (uint8_t)(way * MW_AGE_STEP); /* those beyond its ways never age */
    for (uint32_t k = 0; k < cache->interleave.count; k++)
        cache->sets[k] = empty;
    cache->insertions = 0;
    cache->may_be_dirty = false;
}

void mw_cache_land_fills(mw_cache *cache, uint16_t tick)
{
    for (uint32_t k = 0; k < cache->interleave.count; k++)
        for (unsigned way = 0; way < MW_MAX_WAYS; way++)
            cache->sets[k].fill_tick[way] = tick;
}
