/* From a workload and a profile to a time, and the reasons for it. See docs/model.md. */
#ifndef MEMWALL_MODEL_PREDICT_H
#define MEMWALL_MODEL_PREDICT_H

#include "base/footprint.h"
#include "model/profile.h"

typedef enum {
    MW_LEVEL_LOCAL,
    MW_LEVEL_L1,
    MW_LEVEL_CLUSTER,
    MW_LEVEL_L2,
    MW_LEVEL_L3,
    MW_LEVEL_DRAM,
    MW_LEVEL_HOST,
    MW_LEVEL_COUNT
} mw_level;

const char *mw_level_name(mw_level level);

/* What one site does over the whole launch. */
typedef struct {
    double requests;
    double sectors;                     /* distinct sectors, summed over requests */
    double wavefronts;                  /* passes through the L1 or the local-memory banks */
    double useful_bytes;                /* active lanes times their width */
    double level_bytes[MW_LEVEL_COUNT]; /* moved at each level */
    double served[MW_LEVEL_COUNT];      /* the share of its sectors that each level served */
    double time_share;
} mw_site_cost;

/* One step from the bus peak down to the effective bandwidth. */
typedef struct {
    const char *label;
    double gbps; /* what is left after it; cache hits raise it */
} mw_waterfall_step;

typedef struct {
    const char *name;
    double busy_seconds;
} mw_resource_load;

/* The level whose traffic keeps a prediction's index-th resource busy; MW_LEVEL_COUNT if there is none. */
mw_level mw_level_of_resource(size_t index);

/* One reason for which warps wait. */
typedef struct {
    const char *reason; /* static */
    double share;       /* of the time of the groups' slowest warps */
} mw_stall;

#define MW_MAX_STALLS 12
#define MW_WATERFALL_STEPS 8
#define MW_MAX_RESOURCES 18

typedef struct {
    double seconds;
    double low_seconds, high_seconds; /* a 90% interval */
    double useful_bytes;
    const char *limiter;  /* a resource's name, "latency", "launch" or "long tail"; static */
    double sampled_share; /* of all requests, those simulated in detail; 1 when exact */
    bool is_rough;        /* that was asked for, and the launch allowed it */
    char warning[480];    /* "" or why the prediction lies outside what was validated */

    double peak_gbps, sustained_gbps;
    mw_waterfall_step waterfall[MW_WATERFALL_STEPS]; /* the first is the peak, the last ends at the result */
    size_t waterfall_count;
    mw_resource_load resources[MW_MAX_RESOURCES];
    size_t resource_count;
    mw_stall stalls[MW_MAX_STALLS]; /* the largest first; their shares sum to 1 */
    size_t stall_count;

    double level_bytes[MW_LEVEL_COUNT];
    double level_peak_gbps[MW_LEVEL_COUNT];            /* NaN for a level that the device lacks */
    double instructions, peak_instructions_per_second; /* of warps */
    double inherited_share; /* of its data, what earlier launches left in the L2; NaN if it follows none */
    double debt_bytes;      /* what it writes back for them, less what it leaves dirty itself */
    double dram_read_bytes, dram_write_bytes, l2_hit_rate;
    double resident_warps, occupancy; /* on one SM, and as a share of the most it can hold */

    const char *occupancy_limit;     /* what stops an SM holding more; static */
    double slice_skew, channel_skew; /* the busiest L2 slice's and DRAM channel's load over the mean */
    double bank_conflict_seconds;    /* for which DRAM's bus waits, since arrays meet in one bank */
    double *channel_shares;          /* each DRAM channel's share of the bytes */
    size_t channel_count;

    mw_site_cost *sites; /* parallel to the workload's */
    size_t site_count;
} mw_prediction;

typedef struct {
    bool exact;    /* simulate every request */
    bool is_rough; /* a smaller sample will do, as when many launches are compared; `exact` overrides it */
    uint64_t useful_bytes; /* the user's own count, or 0 to count them */
    unsigned threads; /* that it may use, the caller's included; the result is the same with any number */

    /* What ran before it, and its own footprints. With NULL it follows itself, or starts cold. */
    const mw_footprints *earlier, *own;

    /* May be NULL. It is called often, on the predicting thread, with how much of an activity is done. */
    void (*progress)(void *context, const char *activity, double share);
    void *progress_context;
} mw_predict_options;

/* The same input gives the same output. Several threads may predict at once, each on its own workload. */
bool mw_predict(mw_workload *workload, const mw_profile *profile, const mw_predict_options *options,
                mw_prediction *prediction, mw_error *error);
void mw_prediction_free(mw_prediction *prediction);

#endif
