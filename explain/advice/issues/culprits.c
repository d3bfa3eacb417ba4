#include "explain/advice/issues/culprits.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Accesses with less of the time and of the traffic than this are not worth a prediction. */
#define LEAST_SHARE 0.04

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

static void add_name(mw_culprits *found, const char *name)
{
    for (unsigned k = 0; k < found->name_count; k++)
        if (strcmp(found->name_list[k], name) == 0)
            return;
    if (found->name_count == MW_MOST_NAMES)
        return;
    found->name_list[found->name_count++] = name;
    *found->names = '\0';
    for (unsigned k = 0; k < found->name_count; k++) {
        const size_t used = strlen(found->names);
        const char *joint = k + 1 == found->name_count ? " and " : ", ";
        snprintf(found->names + used, sizeof found->names - used, "%s%.22s", k ? joint : "",
                 found->name_list[k]);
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
    const char *unnamed = is_array ? "the array" : "the data";
    const bool is_named = *s->name && !(is_array && strchr(s->name, ' ')); /* as "stack frame" is not */
    add_name(found, is_named ? s->name : *s->text && !is_array ? s->text : unnamed);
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
