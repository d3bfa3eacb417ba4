#include "model/memory/hierarchy.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>

static unsigned count_sharing(const mw_hierarchy *memory, unsigned sms)
{
    return (memory->sms + sms - 1) / sms;
}

static bool init_caches(mw_hierarchy *memory, const mw_hardware *hardware, double l1_bytes, mw_error *error)
{
    const double line_bytes = hardware->l1.line_bytes;
    if (!mw_cache_init_many(memory->l1, memory->sms, l1_bytes / line_bytes, (unsigned)hardware->l1.ways,
                            error) ||
        !mw_cache_init_many(memory->scalar, count_sharing(memory, memory->scalar_sms),
                            hardware->scalar.bytes / line_bytes, MW_MAX_WAYS, error) ||
        !mw_cache_init_many(memory->clusters, count_sharing(memory, memory->cluster_sms),
                            hardware->cluster.bytes / line_bytes, MW_MAX_WAYS, error))
        return false;
    double allocated_bytes = 0;
    for (size_t k = 0; k < memory->workload->buffer_count; k++)
        allocated_bytes += (double)memory->workload->buffers[k].bytes;
    const bool all_in_reach =
        memory->workload->buffer_count > 0 && allocated_bytes <= hardware->tlb.reach_bytes;
    const double pages = all_in_reach ? 0 : hardware->tlb.reach_bytes / hardware->tlb.page_bytes;
    return mw_cache_init(&memory->tlb, pages, MW_MAX_WAYS, error) &&
           mw_l2_init(&memory->l2, hardware, memory->workload->buffer_count, error);
}

static void init_router(mw_hierarchy *memory, const mw_hardware *hardware)
{
    mw_router *router = &memory->router;
    router->sites = memory->workload->sites;
    router->coalescer = mw_coalescer_for(hardware);
    router->banks = mw_banks_for(hardware);
    router->l1_pipeline = mw_l1_pipeline_for(hardware);
    router->l1_sets = memory->l1->interleave;
    router->scalar_sets = memory->scalar->interleave;
    router->l2 = memory->l2.map;
    router->line_sectors = 1U << (memory->line_shift - memory->sector_shift);
    router->constant_passes = (unsigned)hardware->l1.constant_passes;
}

static bool is_read(const mw_workload *workload, int buffer)
{
    for (const mw_site *site = workload->sites; site < workload->sites + workload->site_count; site++)
        if (site->buffer == buffer && site->access == MW_LOAD)
            return true;
    return buffer < 0;
}

static mw_site_path path_of(const mw_hierarchy *memory, const mw_site *site)
{
    const mw_placement placement =
        site->buffer < 0 ? MW_IN_DEVICE : memory->workload->buffers[site->buffer].placement;
    const bool is_scalar = site->is_scalar && memory->scalar->sets;
    return (mw_site_path){
        .access = site->access,
        .space = site->space,
        .buffer = site->buffer,
        .lane_bytes = mw_lane_bytes(site),
        .payload_words = mw_payload_words(&memory->router, site->access),
        .header_bytes =
            site->atomic_form == MW_ATOMIC_COMPARE ? 0 : (unsigned)memory->l2.hardware->l2.header_bytes,
        .in_host = placement == MW_IN_HOST || placement == MW_IN_SVM_FINE,
        .is_scalar = is_scalar,
        .uses_l1 = site->access == MW_LOAD && (is_scalar || memory->l1->sets) && !site->bypasses_l1,
        .is_read = is_read(memory->workload, site->buffer)};
}

static void lay_paths(mw_hierarchy *memory)
{
    for (size_t k = 0; k < memory->workload->site_count; k++)
        memory->site_paths[k] = path_of(memory, &memory->workload->sites[k]);
    for (unsigned sm = 0; sm < memory->sms; sm++)
        memory->sm_paths[sm] =
            (mw_sm_path){&memory->l1[sm], &memory->scalar[sm / memory->scalar_sms],
                         &memory->clusters[sm / memory->cluster_sms], sm % memory->l2.partitions.count};
}

mw_hierarchy *mw_hierarchy_new(const mw_hardware *hardware, const mw_workload *workload, double l1_bytes,
                               mw_error *error)
{
    mw_hierarchy *memory = mw_alloc(1, sizeof *memory, error);
    if (!memory)
        return NULL;
    memory->workload = workload;
    memory->line_shift = mw_log2(hardware->l1.line_bytes);
    memory->sector_shift = mw_log2(hardware->coalescer.sector_bytes);
    memory->scalar_sms = (unsigned)hardware->scalar.units;
    memory->sms = (unsigned)hardware->compute.units;
    memory->cluster_sms = (unsigned)hardware->cluster.units;
    const double fetch_sectors =
        fmin(hardware->l1.fetch_bytes, hardware->l1.line_bytes) / hardware->coalescer.sector_bytes;
    for (unsigned missing = 0; missing < sizeof memory->fetches; missing++)
        memory->fetches[missing] = (uint8_t)mw_whole_blocks(missing, (unsigned)fetch_sectors);
    memory->page_shift = mw_log2(hardware->tlb.page_bytes);
    memory->l1 = mw_alloc(memory->sms, sizeof *memory->l1, error);
    memory->scalar = mw_alloc(count_sharing(memory, memory->scalar_sms), sizeof *memory->scalar, error);
    memory->clusters = mw_alloc(count_sharing(memory, memory->cluster_sms), sizeof *memory->clusters, error);
    memory->stores.capacity = (unsigned)hardware->l1.store_lines;
    memory->stores.smooth_pieces = hardware->l1.store_pieces;
    memory->stores.congestion = hardware->l1.store_congestion;
    memory->stores.warps = hardware->l1.store_warps;
    memory->site_paths = mw_alloc(workload->site_count, sizeof *memory->site_paths, error);
    memory->sm_paths = mw_alloc(memory->sms, sizeof *memory->sm_paths, error);
    if (!memory->l1 || !memory->scalar || !memory->clusters || !memory->site_paths || !memory->sm_paths ||
        !init_caches(memory, hardware, l1_bytes, error)) {
        mw_hierarchy_free(memory);
        return NULL;
    }
    init_router(memory, hardware);
    lay_paths(memory);
    return memory;
}

void mw_hierarchy_free(mw_hierarchy *memory)
{
    if (!memory)
        return;
    if (memory->l1 && memory->scalar && memory->clusters) {
        mw_cache_release(memory->scalar);
        mw_cache_release(memory->l1);
        mw_cache_release(memory->clusters);
    }
    mw_cache_release(&memory->tlb);
    mw_l2_release(&memory->l2);
    free(memory->l1);
    free(memory->scalar);
    free(memory->clusters);
    free(memory->site_paths);
    free(memory->sm_paths);
    free(memory);
}

void mw_hierarchy_start_launch(mw_hierarchy *memory)
{
    for (unsigned sm = 0; sm < memory->sms; sm++)
        mw_cache_clear(&memory->l1[sm]);
    for (unsigned cluster = 0; cluster < count_sharing(memory, memory->cluster_sms); cluster++)
        mw_cache_clear(&memory->clusters[cluster]);
    for (unsigned k = 0; k < count_sharing(memory, memory->scalar_sms); k++)
        mw_cache_clear(&memory->scalar[k]);
    mw_l2_start_launch(&memory->l2);
}

/* Before the ticks wrap around, and an old fill would seem to lie ahead. */
void mw_hierarchy_advance_clock(mw_hierarchy *memory, double ns)
{
    mw_clock_advance(&memory->l2.clock, ns);
    const uint16_t tick = memory->l2.clock.tick;
    if ((uint16_t)(tick - memory->landed_tick) < UINT16_MAX - 4 * MW_LONGEST_FILL_TICKS)
        return;
    memory->landed_tick = tick;
    for (unsigned sm = 0; sm < memory->sms; sm++)
        mw_cache_land_fills(&memory->l1[sm], tick);
    for (unsigned k = 0; k < count_sharing(memory, memory->scalar_sms); k++)
        mw_cache_land_fills(&memory->scalar[k], tick);
    for (unsigned k = 0; k < count_sharing(memory, memory->cluster_sms); k++)
        mw_cache_land_fills(&memory->clusters[k], tick);
    for (unsigned k = 0; k < memory->l2.partitions.count; k++)
        mw_cache_land_fills(&memory->l2.caches[k], tick);
}
