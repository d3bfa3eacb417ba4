#include "model/timing/timing.h"

#include <math.h>

#define NANO 1e-9

enum { BISECTIONS = 48 };

/* One group's life on an idle device, and what its visits are. */
typedef struct {
    double memory_seconds; /* dispatch, and waits for the L2 and beyond */
    double sm_seconds;     /* instructions, barriers, and waits inside the SM */
    double l2_visits, dram_visits;
} group_path;

/* What the whole launch keeps busy, with the parts of one server merged. */
typedef struct {
    double sm, l2, dram, other;
} demand;

static double sm_wait_cycles(const mw_hardware *h, const double *n, double local_weight, double global_weight)
{
    return local_weight * n[MW_N_ROUND_TRIPS + MW_FROM_LOCAL] * h->local.latency_cycles +
           global_weight * n[MW_N_ROUND_TRIPS + MW_FROM_L1] * h->l1.latency_cycles;
}

static double memory_wait_ns(const mw_hardware *h, const double *n)
{
    const double *round_trips = n + MW_N_ROUND_TRIPS;
    return round_trips[MW_FROM_L2] * h->l2.latency_ns +
           round_trips[MW_FROM_FAR_L2] * (h->l2.latency_ns + h->l2.far_ns) +
           round_trips[MW_FROM_DRAM] * h->dram.latency_ns + round_trips[MW_FROM_HOST] * h->host.latency_ns +
           n[MW_N_L2_SPREAD] * h->l2.spread_ns + n[MW_N_DRAM_SPREAD] * h->dram.spread_ns;
}

double mw_wait_seconds(const mw_hardware *hardware, const mw_counts *counts)
{
    return sm_wait_cycles(hardware, counts->n, 1, 1) / (hardware->compute.clock_mhz * 1e6) +
           NANO * memory_wait_ns(hardware, counts->n);
}

/* A group waits for its unluckiest warp. Over s trips between barriers, the largest of w sums of random
 * delays exceeds their mean by about ln(w) sqrt(s) delays. */
static double unluckiest_warp(const mw_traffic *traffic, double trips)
{
    const double phases = fmin(traffic->barriers + 1, trips);
    return log(traffic->group_warps) * sqrt(trips * phases);
}

static double lone_warp_cycles(const mw_hardware *h, const double *work)
{
    return work[MW_PIPE_ISSUE] * h->compute.dependent_cycles +
           work[MW_PIPE_DOUBLE] * h->compute.double_delay_cycles +
           work[MW_PIPE_SPECIAL] * h->compute.special_delay_cycles;
}

static group_path path_of(const mw_hardware *h, const mw_traffic *traffic)
{
    const double *n = traffic->total.n, *straggle = traffic->straggle;
    const double warps = traffic->groups * traffic->group_warps, global = straggle[MW_STEP_GLOBAL] / warps;
    const double dram_trips = global * n[MW_N_ROUND_TRIPS + MW_FROM_DRAM];
    const double l2_trips =
        global * (n[MW_N_ROUND_TRIPS + MW_FROM_L2] + n[MW_N_ROUND_TRIPS + MW_FROM_FAR_L2]);
    const double storing_share = fmin(n[MW_N_PORT_WRITE_SECTORS] / traffic->groups, 1);
    const double memory_ns = h->dispatch.turnover_ns + traffic->group_warps * h->dispatch.warp_ns +
                             storing_share * h->dispatch.drain_ns + global * memory_wait_ns(h, n) +
                             unluckiest_warp(traffic, dram_trips) * h->dram.spread_ns +
                             unluckiest_warp(traffic, l2_trips) * h->l2.spread_ns;
    const double sm_cycles = sm_wait_cycles(h, n, straggle[MW_STEP_LOCAL] / warps, global) +
                             straggle[MW_STEP_INSTRUCTION] * lone_warp_cycles(h, traffic->work) / warps +
                             traffic->barriers * (h->compute.barrier_cycles +
                                                  traffic->group_warps * h->compute.barrier_warp_cycles);
    return (group_path){NANO * memory_ns, sm_cycles / (h->compute.clock_mhz * 1e6), l2_trips + dram_trips,
                        dram_trips};
}

static demand demand_of(const mw_hardware *h, const double *busy)
{
    /* Where local memory is carved from the L1, both go through one pipe. */
    const double data = h->local.shares_l1 != 0 ? busy[MW_RESOURCE_L1] + busy[MW_RESOURCE_LOCAL]
                                                : fmax(busy[MW_RESOURCE_L1], busy[MW_RESOURCE_LOCAL]);
    return (demand){
        .sm = mw_overlap(mw_overlap(data, busy[MW_RESOURCE_ISSUE], h->compute.overlap),
                         busy[MW_RESOURCE_PORT], h->compute.overlap),
        .l2 = fmax(fmax(busy[MW_RESOURCE_L2], busy[MW_RESOURCE_ATOMICS]),
                   fmax(busy[MW_RESOURCE_CROSSBAR], busy[MW_RESOURCE_LINK])),
        .dram = mw_overlap(busy[MW_RESOURCE_DRAM_BUS], busy[MW_RESOURCE_DRAM_ROWS], h->dram.overlap),
        .other = fmax(fmax(busy[MW_RESOURCE_TLB], busy[MW_RESOURCE_HOST]), busy[MW_RESOURCE_DISPATCH])};
}

/* Groups that are resident together. */
typedef struct {
    const mw_hardware *hardware;
    group_path path;
    demand busy;      /* for these groups alone; `sm` is for the fullest SM */
    double customers; /* that take turns in that SM */
} wave;

/* The mean length of a queue whose server is busy for `busy` out of `seconds`. */
static double queue_length(double busy, double seconds)
{
    return busy < seconds ? busy / (seconds - busy) : INFINITY;
}

/* How long a group lives if the wave takes `seconds`. It falls as `seconds` grows. */
static double life_seconds(const wave *w, double seconds)
{
    const mw_hardware *h = w->hardware;
    double queued_ns = 0;
    if (w->path.l2_visits > 0)
        queued_ns += w->path.l2_visits * h->l2.queue_ns * queue_length(w->busy.l2, seconds);
    if (w->path.dram_visits > 0)
        queued_ns += w->path.dram_visits * h->dram.queue_ns * queue_length(w->busy.dram, seconds);
    /* Schweitzer's approximation: an arrival finds the queue that the other customers would make. */
    const double own_service = w->busy.sm / w->customers;
    const double in_sm = own_service * (1 + queue_length(w->busy.sm - own_service, seconds));
    return w->path.memory_seconds + NANO * queued_ns +
           mw_overlap(in_sm, w->path.sm_seconds, h->compute.overlap);
}

static double wave_seconds(const wave *w)
{
    double low = fmax(fmax(w->busy.sm, w->busy.other), fmax(w->busy.l2, w->busy.dram));
    double high = fmax(2 * low, life_seconds(w, 2 * low + NANO));
    for (int k = 0; k < BISECTIONS; k++) {
        const double middle = (low + high) / 2;
        *(life_seconds(w, middle) > middle ? &low : &high) = middle;
    }
    return high;
}

static wave wave_of(const mw_hardware *h, const mw_traffic *traffic, group_path path, demand all,
                    double groups)
{
    const double share = groups / traffic->groups, sm_groups = ceil(groups / h->compute.units);
    /* Barriers hold a group's warps in the same phase, so that they queue as one. */
    const double customers = traffic->barriers >= 1 ? sm_groups : sm_groups * traffic->group_warps;
    const demand busy = {all.sm * h->compute.units * sm_groups / traffic->groups, all.l2 * share,
                         all.dram * share, all.other * share};
    return (wave){h, path, busy, customers};
}

mw_timing mw_time(const mw_hardware *hardware, const mw_traffic *traffic)
{
    const double launch_share = traffic->is_cuda ? hardware->dispatch.cuda_launch_share : 1;
    mw_timing timing = {.launch_seconds = hardware->dispatch.launch_us * launch_share * 1e-6};
    for (mw_resource resource = 0; resource < MW_RESOURCE_COUNT; resource++)
        timing.busy_seconds[resource] = mw_busy_seconds(resource, hardware, traffic, &traffic->total);
    const demand all = demand_of(hardware, timing.busy_seconds);
    const group_path path = path_of(hardware, traffic);

    const double resident = traffic->occupancy.sm_groups * hardware->compute.units;
    const double full_waves = floor(traffic->groups / resident),
                 last_groups = traffic->groups - full_waves * resident;
    const wave full = wave_of(hardware, traffic, path, all, resident),
               last = wave_of(hardware, traffic, path, all, last_groups);
    const double waves_seconds =
        full_waves * wave_seconds(&full) + (last_groups > 0 ? wave_seconds(&last) : 0);

    const double idle_life = path.memory_seconds + path.sm_seconds;
    timing.latency_seconds = idle_life * fmax(ceil(traffic->groups / resident), traffic->longest_group);
    timing.seconds = timing.launch_seconds + fmax(waves_seconds, idle_life * traffic->longest_group);
    return timing;
}
