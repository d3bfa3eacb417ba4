#include "explain/explain.h"

#include "base/alloc.h"

#include <math.h>
#include <string.h>

/* A resource that is busy for less of the time than this is only the busiest of several idle ones. */
#define BUSY_SHARE 0.5

/* One that is busy for this much leaves little to gain by anything else. */
#define SATURATED_SHARE 0.8

#define FULL_SHARE 0.9 /* below it, more loads in flight may still help */

typedef struct {
    const char *name, *meaning;
} limiter;

/* Parts of the hardware with a throughput. A limiter that is not listed here is never called the hardware's
 * limit. */
static const limiter hardware[] = {
    {"instruction issue", "The kernel is compute-bound: it has too many instructions for each byte."},
    {"L1 wavefronts", "Every request passes through the L1, and a scattered one must pass several times."},
    {"local memory banks", "Each bank of local memory gives one word a pass."},
    {"L1-L2 port", "Each SM's own path to the L2 is full."},
    {"crossbar", "The network to the L2 is full: each request, and each sector written, takes a turn on it."},
    {"L2 slices", "Each slice of the L2 takes one request at a time, however small."},
    {"L2 atomics", "Atomics are done in the L2, and those on one line take turns."},
    {"L2 partition link", "Data crosses between the halves of the L2 as fast as it can."},
    {"DRAM bandwidth", "The memory bus is full, so only moving fewer bytes will help."},
    {"DRAM access rate", "Each scattered access opens a row of DRAM, and rows cannot be opened any faster."},
    {"TLB misses", "The accesses range over more pages than the TLB holds."},
    {"host link",
     "The data is in host memory{|, as from cudaMallocHost}, and every access crosses the link to it."},
    {"dispatch", "Work-groups finish faster than the device can start them."},
};

static const limiter waits[] = {
    {"latency", "Too few loads are in flight to hide the wait for each."},
    {"long tail", "A few work-groups run on after the rest have finished, while most of the device is idle."},
    {"launch", "The kernel is so short that starting it is most of the cost."},
};

static const char *meaning_among(const limiter *list, size_t count, const mw_prediction *prediction)
{
    for (size_t k = 0; k < count; k++)
        if (strcmp(list[k].name, prediction->limiter) == 0)
            return list[k].meaning;
    return "";
}

double mw_limiter_share(const mw_prediction *prediction)
{
    for (size_t k = 0; k < prediction->resource_count; k++)
        if (strcmp(prediction->resources[k].name, prediction->limiter) == 0)
            return fmin(prediction->resources[k].busy_seconds / prediction->seconds, 1);
    return NAN;
}

const char *mw_limiter_meaning(const mw_prediction *prediction)
{
    const char *meaning = meaning_among(hardware, MW_COUNT(hardware), prediction);
    if (!*meaning)
        return meaning_among(waits, MW_COUNT(waits), prediction);
    if (mw_limiter_is_busy_hardware(prediction) && mw_limiter_share(prediction) < FULL_SHARE &&
        strcmp(prediction->limiter, "DRAM bandwidth") == 0)
        return "The memory bus is the busiest resource, though it is not always full.";
    return mw_limiter_is_busy_hardware(prediction)
               ? meaning
               : "It is the busiest resource, but is idle for most of the time.";
}

bool mw_limiter_is_busy_hardware(const mw_prediction *prediction)
{
    return *meaning_among(hardware, MW_COUNT(hardware), prediction) &&
           mw_limiter_share(prediction) >= BUSY_SHARE;
}

bool mw_is_at_hardware_limit(const mw_prediction *prediction)
{
    const double share = mw_limiter_share(prediction);
    return mw_limiter_is_busy_hardware(prediction) && share >= SATURATED_SHARE &&
           share * prediction->seconds >= BUSY_SHARE * prediction->high_seconds;
}
