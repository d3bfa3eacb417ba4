#include "model/memory/frames.h"
#include "model/sampling/sample.h"

#include <math.h>

/* Fewer groups say little about the span of the rest. */
enum { TRUSTED_GROUPS = 16 };

/* A buffer is shared if the SMs exchange this many times its size with the L2. */
#define SHARED_TIMES 1.15
#define WIDELY_SHARED_TIMES 2.5

#define STREAM_TOLERANCE 0.02

/* Of the sectors that the pilot asked for, those that no cache had. Its groups meet now and then by chance.
 */
#define FRESH_SHARE 0.85

/* For each slice. Fewer lines fall unevenly on them, which only a full device shows. */
#define UNCROWDED_LINES 40

static mw_site_work site_work(const mw_sample *sample, size_t site)
{
    mw_site_work all = {0};
    for (size_t k = 0; k < sample->strata.count; k++) {
        all.requests += sample->strata.strata[k].work.sites[site].requests;
        all.lanes += sample->strata.strata[k].work.sites[site].lanes;
    }
    return all;
}

/* A site that the pilot did not meet may have a sector for each lane. */
static double site_sectors(const mw_sample *sample, size_t site)
{
    const double *seen = sample->pilot.tally.sites[site].n;
    const mw_site_work all = site_work(sample, site);
    return seen[MW_N_REQUESTS] > 0 ? all.requests * seen[MW_N_SECTORS] / seen[MW_N_REQUESTS] : all.lanes;
}

/* What the pilot saw of a buffer. Its span is the buffer's size if too little was seen to trust it. */
typedef struct {
    double span_bytes, sectors;
    bool is_read, is_scattered;
} buffer_use;

static buffer_use use_of(const mw_sample *sample, int buffer)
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
        (trusts_span && !all.is_open) || buffer < 0 ? seen_bytes : (double)workload->buffers[buffer].bytes;
    return (buffer_use){span_bytes, sectors, is_read, all.is_scattered};
}

/* At most the span of a buffer's addresses, and at most what is asked for. */
static double touched_bytes(const mw_sample *sample, const buffer_use *use)
{
    return fmin(use->span_bytes, use->sectors * sample->hardware->l2.line_bytes);
}

/* What an SM reads from another partition is held twice. Private partitions may each hold everything. */
static double buffer_footprint(const mw_sample *sample, int buffer)
{
    const buffer_use use = use_of(sample, buffer);
    const mw_hardware *h = sample->hardware;
    const double copies = h->l2.is_private != 0 ? h->l2.partitions
                          : use.is_read         ? 2 - 1 / h->l2.partitions
                                                : 1;
    return copies * touched_bytes(sample, &use);
}

/* A launch may use a small part of a large allocation, which is then its array. */
static double array_bytes(const mw_sample *sample, int buffer)
{
    const double bytes = (double)sample->workload->buffers[buffer].bytes,
                 span = use_of(sample, buffer).span_bytes;
    return span > 0 && span < bytes / 2 ? span : bytes;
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

double mw_buffer_bytes(const mw_sample *sample, int buffer)
{
    const buffer_use use = use_of(sample, buffer);
    return touched_bytes(sample, &use) + (buffer < 0 ? private_footprint(sample) : 0);
}

double mw_footprint_bytes(const mw_sample *sample)
{
    double bytes = private_footprint(sample);
    for (int buffer = -1; buffer < (int)sample->workload->buffer_count; buffer++)
        bytes += buffer_footprint(sample, buffer);
    return bytes;
}

bool mw_fits_easily(const mw_sample *sample)
{
    return !sample->memory->l2.is_private &&
           mw_footprint_bytes(sample) <= MW_EASY_FIT * sample->hardware->l2.bytes;
}

/* One of a launch's counts for one buffer, going by the tally. */
static double launch_count(const mw_sample *sample, const mw_tally *tally, int buffer, mw_count count)
{
    double all = 0;
    for (size_t site = 0; site < tally->site_count; site++) {
        const double *n = tally->sites[site].n;
        if (sample->workload->sites[site].buffer == buffer && n[MW_N_REQUESTS] > 0)
            all += site_work(sample, site).requests / n[MW_N_REQUESTS] * n[count];
    }
    return all;
}

/* Less than once is mostly a sparse use of the array, but could be a part of it that is used twice. */
static double excess(double bytes, double once, bool may_be_sparse)
{
    return may_be_sparse && bytes < once ? 0 : fmin(fabs(bytes - once), fabs(bytes));
}

bool mw_streams_once(const mw_sample *sample, const mw_tally *tally)
{
    const mw_workload *workload = sample->workload;
    double all = 0, unexplained = 0, sectors = 0;
    for (int buffer = -1; buffer < (int)workload->buffer_count; buffer++) {
        const double once = buffer < 0 ? 0 : array_bytes(sample, buffer),
                     reads = launch_count(sample, tally, buffer, MW_N_DRAM_READ_BYTES),
                     writes = launch_count(sample, tally, buffer, MW_N_DRAM_WRITE_BYTES);
        const bool may_be_sparse = sample->budget->is_rough && !use_of(sample, buffer).is_scattered;
        all += reads + writes;
        unexplained += excess(reads, once, may_be_sparse) + excess(writes, once, may_be_sparse);
        sectors += launch_count(sample, tally, buffer, MW_N_PORT_READ_SECTORS) +
                   launch_count(sample, tally, buffer, MW_N_PORT_WRITE_SECTORS);
    }
    const mw_hardware *h = sample->hardware;
    if (!sample->budget->is_hasty)
        return all > 2 * h->l2.bytes && unexplained < STREAM_TOLERANCE * all;
    return unexplained < STREAM_TOLERANCE * fmax(all, sectors * h->coalescer.sector_bytes / 4);
}

/* The pilot's groups ran apart, so each had to fetch whatever it shares with the others. */
static double times_moved(const mw_sample *sample, int buffer)
{
    const mw_workload *workload = sample->workload;
    double read = 0, written = 0;
    for (size_t site = 0; site < workload->site_count; site++) {
        const double *n = sample->pilot.tally.sites[site].n;
        if (workload->sites[site].buffer != buffer || n[MW_N_REQUESTS] == 0)
            continue;
        read += n[MW_N_PORT_READ_SECTORS] / n[MW_N_REQUESTS] * site_work(sample, site).requests;
        written += n[MW_N_PORT_WRITE_SECTORS] / n[MW_N_REQUESTS] * site_work(sample, site).requests;
    }
    return fmax(read, written) * sample->hardware->coalescer.sector_bytes /
           fmax(array_bytes(sample, buffer), 1);
}

bool mw_is_common(const mw_sample *sample, int buffer)
{
    return buffer >= 0 && !sample->workload->cold_cache &&
           times_moved(sample, buffer) > WIDELY_SHARED_TIMES &&
           buffer_footprint(sample, buffer) < sample->hardware->l2.bytes / 4;
}

mw_sharing mw_sharing_of(const mw_sample *sample, size_t site)
{
    const mw_site *s = &sample->workload->sites[site];
    if (s->space != MW_GLOBAL)
        return MW_UNSHARED;
    if (s->access == MW_ATOMIC || s->buffer < 0)
        return MW_SHARED_BY_MANY;
    if (s->access == MW_LOAD && (sample->memory->l2.assumes_resident || mw_is_common(sample, s->buffer)))
        return MW_UNSHARED;
    const double times = times_moved(sample, s->buffer);
    return times > WIDELY_SHARED_TIMES ? MW_SHARED_BY_MANY
           : times > SHARED_TIMES      ? MW_SHARED_BY_NEIGHBOURS
                                       : MW_UNSHARED;
}

mw_sharing mw_widest_sharing(const mw_sample *sample)
{
    mw_sharing widest = MW_UNSHARED;
    for (size_t site = 0; site < sample->workload->site_count; site++) {
        const mw_sharing sharing = mw_sharing_of(sample, site);
        widest = sharing > widest ? sharing : widest;
    }
    return widest;
}

bool mw_is_scattered(const mw_sample *sample)
{
    const bool is_resident = sample->memory->l2.assumes_resident && mw_fits_easily(sample);
    const mw_workload *workload = sample->workload;
    double all = 0, scattered = 0, others = 0;
    for (size_t site = 0; site < workload->site_count; site++) {
        const mw_site *s = &workload->sites[site];
        const mw_span *span = &sample->pilot.spans[site];
        const double *n = sample->pilot.tally.sites[site].n, sectors = n[MW_N_SECTORS];
        const bool is_fresh =
                       n[MW_N_SERVED + MW_FROM_DRAM] + n[MW_N_SERVED + MW_FROM_L3] >= FRESH_SHARE * sectors,
                   may_crowd = s->access != MW_LOAD && (double)(span->high - span->low) <
                                                           UNCROWDED_LINES * sample->hardware->l2.slices *
                                                               sample->hardware->l2.line_bytes;
        all += sectors;
        if (span->is_scattered && (is_fresh || (is_resident && n[MW_N_SERVED + MW_FROM_L1] < sectors / 2)) &&
            !may_crowd)
            scattered += sectors;
        else if (sectors > 0 &&
                 !(is_fresh && s->buffer >= 0 && times_moved(sample, s->buffer) <= SHARED_TIMES))
            others += sectors;
    }
    return scattered > all / 2 && others < STREAM_TOLERANCE * all;
}

mw_hardware mw_miniature_of(const mw_sample *sample, double sms, double units)
{
    mw_hardware small = *sample->hardware;
    const double share = sms / units;
    double common = 0;
    for (int buffer = 0; buffer < (int)sample->workload->buffer_count; buffer++)
        common += mw_is_common(sample, buffer) ? buffer_footprint(sample, buffer) : 0;
    common = fmin(common, small.l2.bytes / 2);
    if (!sample->memory->l2.assumes_resident && small.l2.bytes > 0)
        small.l2.bytes = fmax(common + (small.l2.bytes - common) * share,
                              small.l2.line_bytes * small.l2.ways * small.l2.partitions);
    small.l3.bytes = small.l3.bytes > 0 ? fmax(small.l3.bytes * share, small.l2.line_bytes * MW_MAX_WAYS) : 0;
    small.compute.units = sms;
    small.dram.peak_gbps *= share;
    small.dram.activate_ns /= share;
    small.dispatch.group_ns /= share;
    small.dispatch.least_warp_ns /= share;
    return small;
}
