#include "model/memory/l3.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>

bool mw_l3_init(mw_l3 *l3, const mw_hardware *hardware, size_t buffer_count, mw_error *error)
{
    *l3 = (mw_l3){.line_shift = mw_log2(hardware->l2.line_bytes),
                  .sector_shift = mw_log2(hardware->coalescer.sector_bytes),
                  .capacity_bytes = hardware->l3.bytes,
                  .brought_bytes = mw_alloc(buffer_count + 1, sizeof(double), error),
                  .buffer_count = buffer_count};
    return l3->brought_bytes &&
           mw_cache_init(&l3->cache, hardware->l3.bytes / hardware->l2.line_bytes, MW_MAX_WAYS, error);
}

void mw_l3_release(mw_l3 *l3)
{
    mw_cache_release(&l3->cache);
    free(l3->brought_bytes);
}

void mw_l3_clear(mw_l3 *l3)
{
    mw_cache_clear(&l3->cache);
    memset(l3->brought_bytes, 0, (l3->buffer_count + 1) * sizeof *l3->brought_bytes);
}

unsigned mw_l3_pass(mw_l3 *l3, const mw_transfer *transfer, bool writes)
{
    const mw_line line = mw_cache_touch(&l3->cache, (uint32_t)(transfer->address >> l3->line_shift));
    uint8_t *valid = &line.set->valid[line.way];
    const unsigned missing = transfer->sectors & ~(unsigned)(writes ? line.set->dirty[line.way] : *valid);
    const double bytes = mw_sector_count(transfer->sectors) << l3->sector_shift;
    double *n = transfer->counts->n, *brought = &l3->brought_bytes[transfer->buffer + 1];
    n[writes ? MW_N_L3_WRITE_BYTES : MW_N_L3_READ_BYTES] += bytes;
    n[MW_N_L3_EXPOSURE] += bytes * fmin(*brought, l3->capacity_bytes);
    *brought += mw_sector_count(transfer->sectors & ~(unsigned)*valid) << l3->sector_shift;
    *valid |= (uint8_t)transfer->sectors;
    if (writes)
        mw_cache_make_dirty(&l3->cache, line, transfer->sectors);
    return missing;
}
