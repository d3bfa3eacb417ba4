#include "model/memory/frames.h"
#include "model/sampling/sample.h"

#include <math.h>

/* Fewer groups say little about the span of the rest. */
enum { TRUSTED_GROUPS = 16 };

/* A site that the pilot did not meet may have a sector for each lane. */
static double site_sectors(const mw_sample *sample, size_t site)
{
    const double *seen = sample->pilot.tally.sites[site].n;
    double requests = 0, lanes = 0;
    for (size_t k = 0; k < sample->strata.count; k++) {
        requests += sample->strata.strata[k].work.sites[site].requests;
        lanes += sample->strata.strata[k].work.sites[site].lanes;
    }
    return seen[MW_N_REQUESTS] > 0 ? requests * seen[MW_N_SECTORS] / seen[MW_N_REQUESTS] : lanes;
}

/* At most the span of a buffer's addresses, and at most what is asked for. Of the data that is read, what an
 * SM reads from another partition is held twice. */
static double buffer_footprint(const mw_sample *sample, int buffer)
{
    const mw_workload *workload = sample->workload;
    mw_span all = MW_EMPTY_SPAN;
    double sectors = 0;
    bool is_read = false,
         trusts_span = sample->pilot.tally.groups >= fmin(TRUSTED_GROUPS, (double)workload->group_count);
    for (size_t site = 0; site < workload->site_count; site++) {
        const mw_site *s = &workload->sites[site];
        if (s->buffer != buffer || s->space != MW_GLOBAL || site_sectors(sample, site) == 0)
            continue;
        all = mw_span_over(all, sample->pilot.spans[site]);
        sectors += site_sectors(sample, site);
        is_read |= s->access == MW_LOAD;
        trusts_span &= sample->pilot.tally.sites[site].n[MW_N_REQUESTS] > 0;
    }
    const double seen_bytes = all.low <= all.high ? (double)(all.high - all.low) : 0;
    const double span_bytes =
        trusts_span || buffer < 0 ? seen_bytes : (double)workload->buffers[buffer].bytes;
    const double copies = is_read ? 2 - 1 / sample->hardware->l2.partitions : 1;
    return copies * fmin(span_bytes, sectors * sample->hardware->l2.line_bytes);
}

/* Only resident warps have frames. */
static double private_footprint(const mw_sample *sample)
{
    const mw_workload *workload = sample->workload;
    double sectors = 0;
    for (size_t site = 0; site < workload->site_count; site++)
        if (workload->sites[site].space == MW_PRIVATE)
            sectors += site_sectors(sample, site) / (double)workload->group_count;
    const double frame_bytes = (double)mw_warp_frame_bytes(workload) * workload->group_warps;
    return (double)sample->wave_groups * fmin(frame_bytes, sectors * sample->hardware->l2.line_bytes);
}

double mw_footprint_bytes(const mw_sample *sample)
{
    double bytes = private_footprint(sample);
    for (int buffer = -1; buffer < (int)sample->workload->buffer_count; buffer++)
        bytes += buffer_footprint(sample, buffer);
    return bytes;
}
