#include "explain/advice/issues/culprits.h"

#include "explain/advice/source.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Accesses with less of the time and of the traffic than this are not worth a prediction. */
#define LEAST_SHARE 0.04

enum { LOCAL_ALIGNMENT = 128 };

mw_buffer mw_array_of(const mw_advice_request *kernel, size_t site)
{
    const mw_workload *w = kernel->workload;
    if (w->sites[site].buffer >= 0)
        return w->buffers[w->sites[site].buffer];
    for (size_t k = 0; k < w->buffer_count; k++)
        if (kernel->specimens->sites[site].low - w->buffers[k].base < w->buffers[k].bytes)
            return w->buffers[k];
    return (mw_buffer){.name = ""};
}

bool mw_share_an_array(const mw_advice_request *kernel, size_t a, size_t b)
{
    return a != b && mw_is_seen(kernel, b, MW_GLOBAL) &&
           mw_array_of(kernel, a).base == mw_array_of(kernel, b).base;
}

uint64_t mw_stride_of(const mw_advice_request *kernel, size_t site)
{
    const mw_site_specimens *seen = &kernel->specimens->sites[site];
    return mw_has_stride(seen) ? (uint64_t)llabs(seen->stride) : 0;
}

bool mw_is_strided(const mw_advice_request *kernel, size_t site)
{
    return mw_is_seen(kernel, site, MW_GLOBAL) &&
           mw_stride_of(kernel, site) > kernel->workload->sites[site].width_bytes &&
           mw_array_of(kernel, site).bytes;
}

bool mw_is_contiguous(const mw_advice_request *kernel, size_t site)
{
    const mw_site_specimens *seen = &kernel->specimens->sites[site];
    return mw_is_seen(kernel, site, MW_GLOBAL) && mw_has_stride(seen) &&
           seen->stride == kernel->workload->sites[site].width_bytes;
}

bool mw_array_has(const mw_advice_request *kernel, size_t site, mw_access access)
{
    const mw_site *sites = kernel->workload->sites;
    for (size_t k = 0; k < kernel->workload->site_count; k++)
        if (sites[k].access == access && kernel->prediction->sites[k].requests > 0 &&
            (k == site || mw_share_an_array(kernel, site, k) ||
             (sites[k].buffer >= 0 && sites[k].buffer == sites[site].buffer)))
            return true;
    return false;
}

bool mw_is_saturated(const mw_advice_request *kernel)
{
    return fmax(mw_busy_share(kernel, MW_RESOURCE_DRAM_BUS), mw_busy_share(kernel, MW_RESOURCE_DRAM_ROWS)) >
           0.9;
}

bool mw_has_serial_loop(const mw_workload *w)
{
    for (const mw_site *s = w->sites; s < w->sites + w->site_count; s++)
        if (s->space == MW_GLOBAL &&
            (s->lineage.is_recurrent ||
             (s->lineage.index_site && w->sites[s->lineage.index_site - 1].buffer == s->buffer)))
            return true;
    return false;
}

double mw_wave_groups(const mw_advice_request *kernel)
{
    return mw_profile_hardware(kernel->profile)->compute.units * kernel->prediction->resident_warps /
           kernel->workload->group_warps;
}

uint64_t mw_add_local_array(const mw_advice_request *kernel, mw_change *change, uint64_t bytes)
{
    const uint64_t own = kernel->workload->local_bytes,
                   start = (own + change->extra_local_bytes + LOCAL_ALIGNMENT - 1) / LOCAL_ALIGNMENT *
                           LOCAL_ALIGNMENT;
    change->extra_local_bytes = start + bytes - own;
    return start;
}

mw_launch *mw_vary_launch(const mw_advice_request *kernel, mw_change *change, char *source)
{
    change->launch = *kernel->launch;
    if (source) {
        change->launch.source = change->source = source;
        change->launch.driver_ptx = NULL;
    }
    return &change->launch;
}

size_t mw_costliest_site(const mw_advice_request *kernel)
{
    size_t costliest = 0;
    for (size_t k = 1; k < kernel->workload->site_count; k++)
        if (kernel->prediction->sites[k].time_share > kernel->prediction->sites[costliest].time_share)
            costliest = k;
    return costliest;
}

static void add_name(mw_culprits *found, const char *name)
{
    for (unsigned k = 0; k < found->name_count; k++)
        if (strncmp(found->name_list[k], name, sizeof *found->name_list - 1) == 0)
            return;
    if (found->name_count == MW_MOST_NAMES)
        return;
    snprintf(found->name_list[found->name_count++], sizeof *found->name_list, "%.23s", name);
    *found->names = '\0';
    for (unsigned k = 0; k < found->name_count; k++) {
        const size_t used = strlen(found->names);
        const char *joint = k + 1 == found->name_count ? " and " : ", ";
        char own[sizeof *found->name_list];
        snprintf(found->names + used, sizeof found->names - used, "%s%.22s", k ? joint : "",
                 (const char *)memcpy(own, found->name_list[k], sizeof own));
    }
}

static double traffic_of(const mw_site_cost *cost)
{
    return cost->sectors + cost->wavefronts;
}

void mw_accuse(const mw_advice_request *kernel, size_t site, mw_culprits *found)
{
    const mw_site *s = &kernel->workload->sites[site];
    const double traffic = traffic_of(&kernel->prediction->sites[site]);
    found->time_share += kernel->prediction->sites[site].time_share;
    found->traffic += traffic;
    if (traffic > found->worst_traffic) {
        found->worst = site;
        found->worst_traffic = traffic;
    }
    const bool is_array = s->space == MW_LOCAL || s->space == MW_PRIVATE;
    add_name(found, is_array   ? mw_array_name(kernel->workload, s, "the array").text
                    : *s->name ? s->name
                    : *s->text ? s->text
                               : "the data");
}

bool mw_culprits_matter(const mw_advice_request *kernel, const mw_culprits *found, mw_fix *fix)
{
    double traffic = 0;
    for (size_t k = 0; k < kernel->prediction->site_count; k++)
        traffic += traffic_of(&kernel->prediction->sites[k]);
    if (found->traffic <= 0 || fmax(found->time_share, found->traffic / traffic) < LEAST_SHARE)
        return false;
    fix->file = kernel->workload->sites[found->worst].file;
    fix->line = kernel->workload->sites[found->worst].line;
    return true;
}
