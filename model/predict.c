#include "model/predict.h"

#include "base/alloc.h"
#include "base/files.h"
#include "model/interval.h"
#include "model/levels.h"
#include "model/limits.h"
#include "model/profile_keys.h"
#include "model/waterfall.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(MW_RESOURCE_COUNT + 3 <= MW_MAX_RESOURCES,
               "a prediction lists every resource, latency, launch and a tail");
_Static_assert(MW_STALL_COUNT <= MW_MAX_STALLS, "a prediction lists every stall");

static mw_site_cost site_cost(const mw_hardware *hardware, const mw_site *site, const mw_counts *counts)
{
    const double *n = counts->n;
    mw_site_cost cost = {.requests = n[MW_N_REQUESTS],
                         .sectors = n[MW_N_SECTORS],
                         .wavefronts = n[MW_N_L1_WAVEFRONTS] + n[MW_N_LOCAL_WAVEFRONTS] +
                                       n[MW_N_LOCAL_ATOMIC_WAVEFRONTS],
                         .useful_bytes = n[MW_N_USEFUL_BYTES]};
    mw_find_level_bytes(hardware, site, counts, cost.level_bytes);
    double served = 0;
    for (unsigned source = 0; source < MW_SOURCE_COUNT; source++)
        served += n[MW_N_SERVED + source];
    for (unsigned source = 0; served > 0 && source < MW_SOURCE_COUNT; source++)
        cost.served[mw_level_of_source(source)] += n[MW_N_SERVED + source] / served;
    return cost;
}

static mw_resource busiest(const mw_timing *timing)
{
    mw_resource found = 0;
    for (mw_resource resource = 1; resource < MW_RESOURCE_COUNT; resource++)
        if (timing->busy_seconds[resource] > timing->busy_seconds[found])
            found = resource;
    return found;
}

/* Sites share the time as they share what limits it: the busiest resource while it is busy, and their waits
 * for the rest. The launch, and instructions, belong to no site. */
static void share_time(const mw_hardware *hardware, const mw_traffic *traffic, const mw_timing *timing,
                       mw_site_cost *costs)
{
    const mw_resource resource = busiest(timing);
    const bool has_sites = resource != MW_RESOURCE_ISSUE && resource != MW_RESOURCE_DISPATCH;
    const double busy = timing->busy_seconds[resource],
                 waiting = fmax(timing->seconds - timing->launch_seconds - busy, 0);
    const double all_waits = mw_wait_seconds(hardware, &traffic->all.total);
    double all_loads = 0;
    for (size_t k = 0; has_sites && k < traffic->site_count; k++)
        all_loads += mw_busy_seconds(resource, hardware, &traffic->all, &traffic->sites[k]);
    for (size_t k = 0; k < traffic->site_count; k++) {
        if (all_loads > 0)
            costs[k].time_share += busy / timing->seconds *
                                   mw_busy_seconds(resource, hardware, &traffic->all, &traffic->sites[k]) /
                                   all_loads;
        if (all_waits > 0)
            costs[k].time_share +=
                waiting / timing->seconds * mw_wait_seconds(hardware, &traffic->sites[k]) / all_waits;
    }
}

static void list_resources(const mw_timing *timing, mw_prediction *prediction)
{
    mw_resource_load *loads = prediction->resources;
    for (mw_resource resource = 0; resource < MW_RESOURCE_COUNT; resource++)
        loads[prediction->resource_count++] =
            (mw_resource_load){mw_resource_name(resource), timing->busy_seconds[resource]};
    loads[prediction->resource_count++] = (mw_resource_load){"latency", timing->latency_seconds};
    loads[prediction->resource_count++] = (mw_resource_load){"launch", timing->launch_seconds};
    if (timing->tail_seconds > 0)
        loads[prediction->resource_count++] = (mw_resource_load){"long tail", timing->tail_seconds};
    const mw_resource_load *limiter = loads;
    for (size_t k = 1; k < prediction->resource_count; k++)
        if (loads[k].busy_seconds > limiter->busy_seconds)
            limiter = &loads[k];
    prediction->limiter = limiter->name;
}

/* Returns the useful bytes that came from DRAM or went to it. */
static double sum_sites(const mw_hardware *hardware, const mw_workload *workload, const mw_traffic *traffic,
                        mw_prediction *prediction)
{
    double wanted_dram_bytes = 0;
    for (size_t k = 0; k < workload->site_count; k++) {
        const mw_site_cost *cost = &prediction->sites[k];
        prediction->sites[k] = site_cost(hardware, &workload->sites[k], &traffic->sites[k]);
        for (unsigned level = 0; level < MW_LEVEL_COUNT; level++)
            prediction->level_bytes[level] += cost->level_bytes[level];
        if (!mw_counts_as_useful(&workload->sites[k]))
            continue;
        prediction->useful_bytes += cost->useful_bytes;
        /* Bytes that one site fetches and its neighbour then uses are not wasted, so compare buffer by
         * buffer. */
        double buffer_useful = 0, buffer_moved = 0;
        for (size_t other = 0; other < workload->site_count; other++) {
            const mw_site *site = &workload->sites[other];
            const double *n = traffic->sites[other].n;
            if (site->space == MW_GLOBAL && site->buffer == workload->sites[k].buffer) {
                buffer_useful += n[MW_N_USEFUL_BYTES];
                buffer_moved += n[MW_N_DRAM_READ_BYTES] + n[MW_N_DRAM_WRITE_BYTES];
            }
        }
        if (buffer_moved > 0)
            wanted_dram_bytes += cost->level_bytes[MW_LEVEL_DRAM] * fmin(buffer_useful / buffer_moved, 1);
    }
    return wanted_dram_bytes;
}

static void describe_device(const mw_hardware *hardware, mw_traffic *traffic, mw_prediction *prediction)
{
    const double *n = traffic->all.total.n;
    const double hits = n[MW_N_SERVED + MW_FROM_L2] + n[MW_N_SERVED + MW_FROM_FAR_L2];
    prediction->l2_hit_rate =
        hits > 0 ? hits / (hits + n[MW_N_SERVED + MW_FROM_L3] + n[MW_N_SERVED + MW_FROM_DRAM]) : 0;
    prediction->dram_read_bytes = n[MW_N_DRAM_READ_BYTES];
    prediction->dram_write_bytes = n[MW_N_DRAM_WRITE_BYTES];
    prediction->peak_gbps = hardware->dram.peak_gbps;
    prediction->sustained_gbps = hardware->dram.peak_gbps * hardware->dram.read_efficiency;
    prediction->resident_warps = traffic->occupancy.sm_groups * traffic->group_warps;
    prediction->occupancy = prediction->resident_warps / hardware->compute.max_warps;
    prediction->occupancy_limit = traffic->occupancy.limit;
    const mw_skews skews = mw_skews_of(hardware, &traffic->all);
    prediction->slice_skew = fmax(skews.slices, skews.atomics);
    prediction->channel_skew = skews.channels;
    prediction->bank_conflict_seconds = mw_bank_conflict_seconds(hardware, &traffic->all.total);
    prediction->channel_count = traffic->channel_count;
    prediction->channel_shares = traffic->channel_shares;
    traffic->channel_shares = NULL;
}

static void list_peaks(const mw_hardware *h, const mw_traffic *traffic, mw_prediction *prediction)
{
    const double cycles_per_ns = h->compute.clock_mhz / 1e3 * h->compute.units;
    for (mw_level level = 0; level < MW_LEVEL_COUNT; level++) {
        const mw_level_facts facts = mw_level_facts_of(h, level);
        prediction->level_peak_gbps[level] = facts.is_present ? facts.peak_gbps : NAN;
    }
    prediction->instructions = traffic->all.work[MW_PIPE_ISSUE];
    prediction->peak_instructions_per_second = 1e9 * cycles_per_ns / h->compute.issue_cycles;
}

static int by_share(const void *left, const void *right)
{
    const mw_stall *a = left, *b = right;
    return a->share != b->share ? (a->share < b->share) - (a->share > b->share)
                                : strcmp(a->reason, b->reason);
}

static void list_stalls(const mw_timing *timing, mw_prediction *prediction)
{
    static const char *const reasons[MW_STALL_COUNT] = {[MW_STALL_START] = "starting and ending",
                                                        [MW_STALL_L2] = "the L2's latency",
                                                        [MW_STALL_L3] = "the L3's latency",
                                                        [MW_STALL_DRAM] = "DRAM's latency",
                                                        [MW_STALL_HOST] = "the host's latency",
                                                        [MW_STALL_ON_CHIP] = "on-chip latency",
                                                        [MW_STALL_DEPENDENCE] = "dependent instructions",
                                                        [MW_STALL_BARRIER] = "barriers",
                                                        [MW_STALL_SM_QUEUE] = "the SM's busy pipes",
                                                        [MW_STALL_L2_QUEUE] = "queues for the L2",
                                                        [MW_STALL_DRAM_QUEUE] = "queues for DRAM",
                                                        [MW_STALL_OTHER_QUEUE] =
                                                            "dispatch, the TLB or the host link"};
    double all = 0;
    for (unsigned kind = 0; kind < MW_STALL_COUNT; kind++)
        all += timing->stall_seconds[kind];
    for (unsigned kind = 0; kind < MW_STALL_COUNT; kind++)
        if (timing->stall_seconds[kind] > 0)
            prediction->stalls[prediction->stall_count++] =
                (mw_stall){reasons[kind], timing->stall_seconds[kind] / all};
    qsort(prediction->stalls, prediction->stall_count, sizeof *prediction->stalls, by_share);
}

static void write_warning(const mw_profile *profile, const mw_workload *workload, const char *caution,
                          mw_prediction *prediction)
{
    const mw_obstacle obstacle = mw_find_obstacle(profile, workload);
    const char *const parts[] = {obstacle.text, workload->omission, caution,
                                 workload->overread ? mw_file_name_of(workload->overread) : NULL};
    char *warning = prediction->warning;
    for (size_t k = 0; k < MW_COUNT(parts); k++)
        if (parts[k] && *parts[k])
            snprintf(warning + strlen(warning), sizeof prediction->warning - strlen(warning), "%s%s",
                     *warning ? "; " : "", parts[k]);
}

bool mw_predict(mw_workload *workload, const mw_profile *profile, const mw_predict_options *options,
                mw_prediction *prediction, mw_error *error)
{
    const mw_hardware *hardware = mw_profile_hardware(profile);
    const char *culprit;
    mw_traffic traffic;
    *prediction = (mw_prediction){0};
    if (!mw_hardware_check(hardware, &culprit, error) ||
        !mw_simulate(workload, hardware, options, &traffic, error))
        return false;
    prediction->sites = mw_alloc(workload->site_count, sizeof *prediction->sites, error);
    if (prediction->sites) {
        const mw_timing timing = mw_time(hardware, &traffic);
        const double wanted_dram_bytes = sum_sites(hardware, workload, &traffic, prediction);
        if (options->useful_bytes)
            prediction->useful_bytes = (double)options->useful_bytes;
        prediction->useful_bytes = round(prediction->useful_bytes);
        const mw_interval interval = mw_interval_of(hardware, workload, &traffic, &timing);
        prediction->seconds = timing.seconds;
        prediction->low_seconds = interval.low_seconds;
        prediction->high_seconds = interval.high_seconds;
        prediction->site_count = workload->site_count;
        prediction->is_rough = traffic.is_rough;
        prediction->sampled_share = traffic.sampled_share;
        prediction->debt_bytes = traffic.debt_bytes;
        prediction->inherited_share = traffic.inherited_share;
        write_warning(profile, workload, mw_caution(profile, workload, &traffic.doubt, &timing), prediction);
        describe_device(hardware, &traffic, prediction);
        list_peaks(hardware, &traffic, prediction);
        list_resources(&timing, prediction);
        list_stalls(&timing, prediction);
        share_time(hardware, &traffic, &timing, prediction->sites);
        mw_fill_waterfall(hardware, &timing, wanted_dram_bytes, prediction);
    }
    mw_traffic_release(&traffic);
    return prediction->sites != NULL;
}

void mw_prediction_free(mw_prediction *prediction)
{
    if (!prediction)
        return;
    free(prediction->sites);
    free(prediction->channel_shares);
    *prediction = (mw_prediction){0};
}
