/* Decides what to simulate. A profiling pass runs scattered groups, one at a time and to their end, to learn
 * how much work there is. Then a window of neighbouring groups runs on the whole device, after others have
 * warmed the caches, to learn what the caches make of it. */
#include "model/memory/frames.h"
#include "model/simulation/scheduler.h"
#include "model/simulation/traffic.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>

/* Budgets, in a tally's effort. A million takes about a tenth of a second. */
#define PROFILING_EFFORT 0.4e6
#define WARM_EFFORT 6e6
#define BATCH_EFFORT 0.5e6 /* of warming, between looks at the caches */
#define WINDOW_EFFORT 1e6
#define WAVE_EFFORT 14e6 /* a wave that takes more is cut short */
#define PART_WAVE_EFFORT 3e6
#define MINIATURE_EFFORT 2e6

enum { PROFILING_GROUPS = 1024 };

/* The L2 is warm once this many times its capacity has passed through it. */
#define WARM_TURNOVER 1.5

/* Groups are uneven if the longest takes this many times the mean. */
#define UNEVEN_GROUPS 1.05

typedef struct {
    mw_workload *workload;
    const mw_hardware *hardware;
    mw_hierarchy *memory;
    mw_scheduler *scheduler;
    mw_tally profiled, warm, window, miniature;
    uint64_t wave_groups;
    double group_effort, footprint_bytes;
} simulation;

static bool run_groups(simulation *s, uint64_t first, uint64_t count, mw_tally *tally, mw_error *error)
{
    return mw_scheduler_start(s->scheduler, first, count, error) &&
           mw_scheduler_run(s->scheduler, tally, INFINITY, error);
}

static uint64_t greatest_common_divisor(uint64_t a, uint64_t b)
{
    while (b > 0) {
        const uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Steps of the golden ratio: however early the profiling pass stops, its groups are spread evenly, and they
 * do not fall into step with the rows of a grid. */
static bool run_profiling_pass(simulation *s, mw_error *error)
{
    const uint64_t count = s->workload->group_count;
    uint64_t step = (uint64_t)((double)count * 0.6180339887) | 1, group = count / 2;
    while (greatest_common_divisor(count, step) != 1)
        step++;
    for (uint64_t k = 0; k < count && k < PROFILING_GROUPS && s->profiled.effort < PROFILING_EFFORT; k++) {
        if (!run_groups(s, group, 1, &s->profiled, error))
            return false;
        group = (group + step) % count;
    }
    s->group_effort = s->profiled.effort / s->profiled.groups;
    return true;
}

/* The room that a buffer's data takes in the L2: at most the span of its addresses, and at most what is asked
 * for. Of the data that is read, what an SM reads from another partition is held twice. */
static double buffer_footprint(const simulation *s, int buffer)
{
    mw_span all = {UINT64_MAX, 0};
    double sectors = 0;
    bool is_read = false;
    for (size_t site = 0; site < s->workload->site_count; site++) {
        const mw_span span = s->memory->spans[site];
        if (s->workload->sites[site].buffer != buffer || span.low > span.high)
            continue;
        all = (mw_span){span.low < all.low ? span.low : all.low, span.high > all.high ? span.high : all.high};
        sectors +=
            s->profiled.sites[site].n[MW_N_SECTORS] * (double)s->workload->group_count / s->profiled.groups;
        is_read |= s->workload->sites[site].access == MW_LOAD;
    }
    if (sectors == 0)
        return 0;
    /* A few groups say little about the span of the rest. */
    const bool trust_span = buffer < 0 || s->profiled.groups >= 16;
    const double span_bytes =
        trust_span ? (double)(all.high - all.low) : (double)s->workload->buffers[buffer].bytes;
    const double copies = is_read ? 2 - 1 / s->hardware->l2.partitions : 1;
    return copies * fmin(span_bytes, sectors * s->hardware->l2.line_bytes);
}

/* Only resident warps have frames. */
static double private_footprint(const simulation *s)
{
    double sectors = 0;
    for (size_t site = 0; site < s->workload->site_count; site++)
        if (s->workload->sites[site].space == MW_PRIVATE)
            sectors += s->profiled.sites[site].n[MW_N_SECTORS] / s->profiled.groups;
    const double frame_bytes = (double)mw_warp_frame_bytes(s->workload) * s->workload->group_warps;
    return (double)s->wave_groups * fmin(frame_bytes, sectors * s->hardware->l2.line_bytes);
}

static double launch_footprint(const simulation *s)
{
    double bytes = private_footprint(s);
    for (int buffer = -1; buffer < (int)s->workload->buffer_count; buffer++)
        bytes += buffer_footprint(s, buffer);
    return bytes;
}

static void start_launch(simulation *s)
{
    s->workload->ops->rewind(s->workload);
    mw_hierarchy_start_launch(s->memory);
}

/* For when the previous launch is too long to simulate whole. */
static void forget_profiling_pass(simulation *s)
{
    s->footprint_bytes = launch_footprint(s);
    s->memory->l2.assumes_resident = !s->workload->cold_cache && s->footprint_bytes <= s->hardware->l2.bytes;
    mw_l2_clear(&s->memory->l2);
    start_launch(s);
}

/* How many groups the effort pays for, in whole multiples of `step`, and at least one. */
static uint64_t groups_for(const simulation *s, double effort, uint64_t step)
{
    const double steps = fmax(floor(effort / s->group_effort / (double)step), 1);
    return (uint64_t)fmin(steps * (double)step, (double)s->workload->group_count);
}

/* Less than a wave would leave some frames untouched. */
static uint64_t warming_step(const simulation *s)
{
    return private_footprint(s) > 0 ? s->wave_groups : s->memory->sms;
}

static uint64_t warm_groups(const simulation *s)
{
    return groups_for(s, WARM_EFFORT, warming_step(s));
}

static uint64_t window_groups(const simulation *s)
{
    return groups_for(s, WINDOW_EFFORT, s->wave_groups);
}

static bool run_last_groups(simulation *s, uint64_t last, mw_error *error)
{
    const uint64_t count = s->workload->group_count;
    forget_profiling_pass(s);
    if (last == count)
        s->memory->l2.assumes_resident = false;
    return run_groups(s, count - last, last, &s->warm, error);
}

/* Runs the end of the previous launch, which is what the L2 remembers. The profiling pass says how many
 * groups should fill it, but they bring in less if they share their data. */
static bool run_previous_launch(simulation *s, mw_error *error)
{
    if (s->workload->group_count == 1)
        return true; /* the profiling pass was that launch */
    const uint64_t most = warm_groups(s);
    const double filling = 1.1 * WARM_TURNOVER * s->profiled.groups / mw_l2_turnover(&s->memory->l2);
    if (filling >= 1 && 2 * filling < (double)most && launch_footprint(s) > 2 * s->hardware->l2.bytes) {
        if (!run_last_groups(s, (uint64_t)filling, error))
            return false;
        if (mw_l2_turnover(&s->memory->l2) >= WARM_TURNOVER)
            return true;
    }
    return run_last_groups(s, most, error);
}

static bool simulate_all(simulation *s, mw_error *error)
{
    if (s->workload->cold_cache)
        forget_profiling_pass(s);
    else if (!run_previous_launch(s, error))
        return false;
    start_launch(s);
    mw_l2_restart_counts(&s->memory->l2);
    return run_groups(s, 0, s->workload->group_count, &s->window, error);
}

/* Data that is assumed resident needs no warming, unless it nearly fills the L2. The L1s always need some. */
static bool is_warm(const simulation *s)
{
    const bool fits_easily =
        s->memory->l2.assumes_resident && s->footprint_bytes <= s->hardware->l2.bytes * 0.7;
    return s->warm.effort >= 3 * BATCH_EFFORT &&
           (fits_easily || mw_l2_turnover(&s->memory->l2) >= WARM_TURNOVER);
}

static bool simulate_waves(simulation *s, mw_error *error)
{
    const uint64_t warm = warm_groups(s), window = window_groups(s);
    const uint64_t batch = groups_for(s, BATCH_EFFORT, warming_step(s));
    const uint64_t first = (s->workload->group_count - warm - window) / 2;
    uint64_t done = 0;
    forget_profiling_pass(s);
    while (done + batch <= warm && !is_warm(s)) {
        if (!run_groups(s, first + done, batch, &s->warm, error))
            return false;
        done += batch;
    }
    mw_l2_restart_counts(&s->memory->l2);
    return run_groups(s, first + done, window, &s->window, error);
}

static bool groups_drift_apart(const simulation *s)
{
    return s->profiled.longest_group_cycles * s->profiled.groups > UNEVEN_GROUPS * s->profiled.group_cycles &&
           s->wave_groups <= warm_groups(s);
}

/* Uneven groups do not move in waves, so the device is kept full from the warming through the window. */
static bool simulate_steady_flow(simulation *s, mw_error *error)
{
    const uint64_t count = s->workload->group_count, warm = warm_groups(s), window = window_groups(s);
    const uint64_t first = (count - warm - window) / 2;
    forget_profiling_pass(s);
    if (!mw_scheduler_start(s->scheduler, first, count - first, error))
        return false;
    while (s->warm.effort < (double)warm * s->group_effort &&
           (s->warm.groups < 2 * (double)s->wave_groups || !is_warm(s)))
        if (!mw_scheduler_run(s->scheduler, &s->warm, s->warm.effort + 1, error))
            return false;
    mw_l2_restart_counts(&s->memory->l2);
    return mw_scheduler_run(s->scheduler, &s->window, (double)window * s->group_effort, error);
}

static bool simulate_part_of_a_wave(simulation *s, mw_error *error)
{
    const uint64_t first = (s->workload->group_count - s->wave_groups) / 2;
    forget_profiling_pass(s);
    if (!mw_scheduler_start(s->scheduler, first, s->wave_groups, error) ||
        !mw_scheduler_stagger(s->scheduler, error))
        return false;
    while (s->warm.effort < PART_WAVE_EFFORT && !is_warm(s) && !mw_scheduler_is_idle(s->scheduler))
        if (!mw_scheduler_run(s->scheduler, &s->warm, s->warm.effort + BATCH_EFFORT, error))
            return false;
    mw_l2_restart_counts(&s->memory->l2);
    return mw_scheduler_run(s->scheduler, &s->window, PART_WAVE_EFFORT, error);
}

static bool has_unreached_sites(const simulation *s)
{
    for (size_t site = 0; site < s->workload->site_count; site++)
        if (s->profiled.sites[site].n[MW_N_SECTORS] > 0 &&
            s->warm.sites[site].n[MW_N_REQUESTS] + s->window.sites[site].n[MW_N_REQUESTS] == 0)
            return true;
    return false;
}

/* A few SMs with their share of the L2. Small buffers are taken to be common to all SMs, and keep their
 * room. */
static mw_hardware miniature_of(const simulation *s, double sms)
{
    mw_hardware small = *s->hardware;
    double common = 0;
    for (int buffer = 0; buffer < (int)s->workload->buffer_count; buffer++)
        if (buffer_footprint(s, buffer) < small.l2.bytes / 2 - common)
            common += buffer_footprint(s, buffer);
    const double share = common + (small.l2.bytes - common) * sms / small.compute.units;
    if (!s->memory->l2.assumes_resident && small.l2.bytes > 0)
        small.l2.bytes = fmax(share, small.l2.line_bytes * small.l2.ways * small.l2.partitions);
    small.compute.units = sms;
    return small;
}

/* Part of a wave never gets to a kernel's later loops, so a miniature of the device runs its groups to the
 * end. */
static bool simulate_miniature(simulation *s, const mw_occupancy *occupancy, mw_error *error)
{
    const double sms =
        fmin(floor(MINIATURE_EFFORT / (s->group_effort * occupancy->sm_groups)), s->hardware->compute.units);
    if (sms < 1 || !has_unreached_sites(s))
        return true;
    const mw_hardware hardware = miniature_of(s, sms);
    const uint64_t count = (uint64_t)fmin(sms * occupancy->sm_groups, (double)s->wave_groups);
    simulation small = {.memory = mw_hierarchy_new(&hardware, s->workload, occupancy->l1_bytes, error)};
    if (!small.memory)
        return false;
    small.memory->l2.assumes_resident = s->memory->l2.assumes_resident;
    small.scheduler = mw_scheduler_new(s->workload, small.memory, occupancy->sm_groups, error);
    bool ok = small.scheduler && mw_scheduler_start(s->scheduler, 0, 0, error);
    s->workload->ops->rewind(s->workload);
    ok = ok && run_groups(&small, (s->workload->group_count - count) / 2, count, &s->miniature, error);
    mw_scheduler_free(small.scheduler);
    mw_hierarchy_free(small.memory);
    return ok;
}

static void read_balance(const mw_l2 *l2, mw_traffic *traffic)
{
    traffic->slice_skew = mw_balance_skew(&l2->pipelines);
    traffic->atomic_skew = mw_balance_skew(&l2->atomic_units);
    traffic->channel_skew = mw_balance_skew(&l2->dram.balance);
    for (size_t k = 0; k < traffic->channel_count; k++)
        traffic->channel_shares[k] =
            l2->dram.balance.sum > 0 ? l2->dram.channel_bytes[k] / l2->dram.balance.sum : 0;
}

static bool simulate_sample(simulation *s, bool wave_is_long, const mw_occupancy *occupancy, mw_error *error)
{
    if (wave_is_long)
        return simulate_part_of_a_wave(s, error) && simulate_miniature(s, occupancy, error);
    return groups_drift_apart(s) ? simulate_steady_flow(s, error) : simulate_waves(s, error);
}

static bool simulate(simulation *s, bool exact, mw_traffic *traffic, mw_error *error)
{
    const uint64_t count = s->workload->group_count;
    start_launch(s);
    if (!run_profiling_pass(s, error))
        return false;
    const bool wave_is_long = count > 1 && s->group_effort * (double)s->wave_groups > WAVE_EFFORT;
    const bool is_small = !wave_is_long && count < warm_groups(s) + window_groups(s);
    const bool all = exact || is_small;
    if (!(all ? simulate_all(s, error) : simulate_sample(s, wave_is_long, &traffic->occupancy, error)))
        return false;
    const mw_tally *const windows[] = {&s->window, &s->warm, &s->miniature};
    mw_extrapolate(all ? &s->window : &s->profiled, windows, MW_COUNT(windows), traffic);
    traffic->saw_whole_groups = all || !wave_is_long;
    read_balance(&s->memory->l2, traffic);
    return true;
}

static bool prepare(simulation *s, mw_traffic *traffic, mw_error *error)
{
    mw_counts **site_arrays[] = {&s->profiled.sites, &s->warm.sites, &s->window.sites, &s->miniature.sites,
                                 &traffic->sites};
    for (size_t k = 0; k < MW_COUNT(site_arrays); k++) {
        *site_arrays[k] = mw_alloc(traffic->site_count, sizeof(mw_counts), error);
        if (!*site_arrays[k])
            return false;
    }
    traffic->channel_shares = mw_alloc(traffic->channel_count, sizeof(double), error);
    if (!traffic->channel_shares || !mw_occupancy_of(s->hardware, s->workload, &traffic->occupancy, error))
        return false;
    s->wave_groups =
        (uint64_t)fmin(traffic->occupancy.sm_groups * s->hardware->compute.units, traffic->groups);
    s->memory = mw_hierarchy_new(s->hardware, s->workload, traffic->occupancy.l1_bytes, error);
    s->scheduler =
        s->memory ? mw_scheduler_new(s->workload, s->memory, traffic->occupancy.sm_groups, error) : NULL;
    return s->scheduler != NULL;
}

bool mw_simulate(mw_workload *workload, const mw_hardware *hardware, bool exact, mw_traffic *traffic,
                 mw_error *error)
{
    *traffic = (mw_traffic){.site_count = workload->site_count,
                            .is_cuda = workload->is_cuda,
                            .groups = (double)workload->group_count,
                            .group_warps = workload->group_warps,
                            .channel_count = (size_t)hardware->dram.channels};
    if (workload->group_count == 0 || workload->group_warps == 0)
        return mw_fail(error, "the launch has no work-items");
    simulation s = {.workload = workload, .hardware = hardware};
    const bool ok = prepare(&s, traffic, error) && simulate(&s, exact, traffic, error);
    mw_scheduler_free(s.scheduler);
    mw_hierarchy_free(s.memory);
    free(s.profiled.sites);
    free(s.warm.sites);
    free(s.window.sites);
    free(s.miniature.sites);
    if (!ok)
        mw_traffic_release(traffic);
    return ok;
}

void mw_traffic_release(mw_traffic *traffic)
{
    free(traffic->sites);
    free(traffic->channel_shares);
    *traffic = (mw_traffic){0};
}
