/* libmemwall: feed it a kernel's memory requests, and get a prediction of its time on a GPU.
 *
 * Errors. A function that fails returns NULL or -1, and memwall_error() then says why. None prints or exits.
 * Every *_free accepts NULL; no other function accepts a NULL handle.
 *
 * Threads. Several threads may predict at once, sharing profiles and launches that nobody is changing.
 *
 * Stability. Handles are opaque and constants keep their values, so a program built against this header keeps
 * working with any later libmemwall.so.1.
 *
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef MEMWALL_H
#define MEMWALL_H

#include <stdint.h>

#define MEMWALL_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* Such as "0.1.0". */
MEMWALL_API const char *memwall_version(void);

/* Why this thread's latest failed call failed. */
MEMWALL_API const char *memwall_error(void);

/* ---- The hardware ---- */

typedef struct memwall_profile memwall_profile;

/* A built-in profile's name, such as "h100", or a profile file's path. */
MEMWALL_API memwall_profile *memwall_profile_open(const char *name_or_path);
MEMWALL_API void memwall_profile_free(memwall_profile *profile);

/* Replaces a value, such as "l2.bytes" by "8MiB". Returns 0. */
MEMWALL_API int memwall_profile_set(memwall_profile *profile, const char *key, const char *value);

/* The work-items in a warp: 8 to 64. */
MEMWALL_API unsigned memwall_profile_warp_lanes(const memwall_profile *profile);

/* ---- The work ---- */

typedef struct memwall_launch memwall_launch;

enum {
    MEMWALL_BARRIERS = 1,  /* the kernel has barriers */
    MEMWALL_COLD_CACHE = 2 /* caches start empty, and not as an earlier launch left them */
};

typedef enum { MEMWALL_GLOBAL = 0, MEMWALL_LOCAL = 1 } memwall_space;
typedef enum {
    MEMWALL_LOAD = 0,
    MEMWALL_STORE = 1,
    MEMWALL_ATOMIC = 2,      /* whose old value is ignored */
    MEMWALL_FETCH_ATOMIC = 3 /* whose old value is waited for, as a load's is */
} memwall_access;

/* `groups` work-groups, each of 1 to 1024 work-items. `flags` is 0, or the flags above joined by |. */
MEMWALL_API memwall_launch *memwall_launch_new(uint64_t groups, unsigned group_items, unsigned flags);
MEMWALL_API void memwall_launch_free(memwall_launch *launch);

/* Declares an array, in global memory or in each group's local memory. Returns its number. */
MEMWALL_API int memwall_launch_add_buffer(memwall_launch *launch, memwall_space space, uint64_t bytes);

/* Declares one memory instruction, by which each work-item accesses 1 to 128 bytes of a buffer. Returns its
 * number. */
MEMWALL_API int memwall_launch_add_site(memwall_launch *launch, int buffer, memwall_access access,
                                        unsigned width_bytes);

/* ---- The requests ---- */

typedef struct memwall_warp memwall_warp;

/* Yours: describes all that one warp does, in program order, by the calls below. Lane k of the warp is
 * work-item first_item + k, counting through the whole launch; `lanes` falls short of a full warp only at the
 * end of a group. The model asks only for the warps that it samples, in any order and perhaps more than once,
 * so the answer must not depend on earlier calls. It asks on the thread that called memwall_predict.
 * Return 0, or anything else to make the prediction fail. */
typedef int (*memwall_feed)(memwall_warp *warp, uint64_t first_item, unsigned lanes, void *user);

#define MEMWALL_ALL_LANES UINT64_MAX

/* A mistake in any of these calls, such as an access out of bounds, makes memwall_predict fail. */

/* A request in which each lane k whose bit is set in `mask` accesses byte offsets[k] of the site's buffer. */
MEMWALL_API void memwall_warp_request(memwall_warp *warp, int site, uint64_t mask, const uint64_t *offsets);

/* The same, with lane k at byte first_offset + k * stride_bytes. */
MEMWALL_API void memwall_warp_request_strided(memwall_warp *warp, int site, uint64_t mask,
                                              uint64_t first_offset, int64_t stride_bytes);

/* What follows needs the results of the loads so far. Without this they are all in flight
 * together. */
MEMWALL_API void memwall_warp_wait(memwall_warp *warp);

/* Waits for the warp's loads, and for the rest of its group. */
MEMWALL_API void memwall_warp_barrier(memwall_warp *warp);

/* Instructions other than requests. */
MEMWALL_API void memwall_warp_compute(memwall_warp *warp, uint32_t instructions);

/* ---- The answer ---- */

typedef struct memwall_prediction memwall_prediction;

enum { MEMWALL_EXACT = 1 /* simulate every request instead of a sample */ };

/* `flags` is 0 or MEMWALL_EXACT. The prediction does not need the profile or the launch afterwards. */
MEMWALL_API memwall_prediction *memwall_predict(const memwall_profile *profile, const memwall_launch *launch,
                                                memwall_feed feed, void *user, unsigned flags);
MEMWALL_API void memwall_prediction_free(memwall_prediction *prediction);

typedef enum {
    MEMWALL_SECONDS = 0,
    MEMWALL_USEFUL_BYTES = 1, /* loaded from or stored to global memory; an atomic counts as both */
    MEMWALL_GBPS = 2,         /* useful bytes over time, in 1e9 bytes a second */
    MEMWALL_PEAK_GBPS = 3,
    MEMWALL_DRAM_READ_BYTES = 4,
    MEMWALL_DRAM_WRITE_BYTES = 5,
    MEMWALL_L2_HIT_RATE = 6,   /* 0 to 1 */
    MEMWALL_SAMPLED_SHARE = 7, /* of all requests, those simulated in detail */
    MEMWALL_LOW_SECONDS = 8,   /* the ends of the time's 90% interval, which need not be symmetric */
    MEMWALL_HIGH_SECONDS = 9
} memwall_figure;

/* NaN for a figure that this version of the library does not know. */
MEMWALL_API double memwall_prediction_get(const memwall_prediction *prediction, memwall_figure figure);

/* The share of the time, from 0 to 1, that a site is to blame for. NaN if there is no such site. */
MEMWALL_API double memwall_prediction_site_share(const memwall_prediction *prediction, int site);

/* The name of what bounds the time; and "" or why the prediction lies outside what the model was validated
 * for. Both last as long as the prediction. */
MEMWALL_API const char *memwall_prediction_limiter(const memwall_prediction *prediction);
MEMWALL_API const char *memwall_prediction_warning(const memwall_prediction *prediction);

#ifdef __cplusplus
}
#endif

#endif
