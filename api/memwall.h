/* libmemwall: predicts a kernel's time on a GPU. Either feed it the memory requests yourself, or make a study
 * of anything that the program takes, which it can also explain, measure and tune.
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

#include <stddef.h>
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

/* A value, such as "l2.bytes" or "compiler.sm_arch". NaN if there is no such key. */
MEMWALL_API double memwall_profile_get(const memwall_profile *profile, const char *key);

/* The architecture of the device that would measure CUDA kernels, such as 90 for sm_90. `device` is as for
 * memwall_study_set_device. This uses CUDA, which rules out MEMWALL_ISOLATE afterwards. */
MEMWALL_API int memwall_device_sm_arch(const char *device);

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

enum {
    MEMWALL_EXACT = 1,     /* simulate every request instead of a sample */
    MEMWALL_NO_ADVICE = 2, /* explain without looking for fixes, which is quicker */
    /* Measure in a forked process, so that a kernel that crashes or hangs costs only its own point. The
     * caller must have one thread, and must not have used OpenCL or CUDA. */
    MEMWALL_ISOLATE = 4,
    MEMWALL_THOROUGH = 8 /* tune without screening the variants with rough samples */
};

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

/* ---- Studies ---- */

/* What a command line says: inputs, settings and profiles. A study copies all that it is given, and reads its
 * inputs each time it is run, so their faults are reported then. Several threads may run one at once. */
typedef struct memwall_study memwall_study;

MEMWALL_API memwall_study *memwall_study_new(void);
MEMWALL_API void memwall_study_free(memwall_study *study);

/* A file that exists only in memory, and replaces any of its name: a case (.ini), a kernel (.cl, .cu or .ptx)
 * or data. An input or a case that uses the name gets it instead of a file on disk. Raw data (.bin) is never
 * copied again, however many inputs use it. Returns 0. */
MEMWALL_API int memwall_study_add_file(memwall_study *study, const char *name, const void *data,
                                       size_t bytes);

/* A case file, a built-in case, a kernel, a trace, a Spatter file or a capture. A kernel is a case that so
 * far has only its `kernel` key. `label` is NULL, or for a case or kernel such as "BLOCK=128 num_warps=4":
 * labelled inputs that follow one another are the variants of one input, among which memwall_study_set picks.
 * Returns the input's number. */
MEMWALL_API int memwall_study_add_input(memwall_study *study, const char *name_or_path, const char *label);

/* Sets a line of a case or kernel, as if its file had "key = value" under [section]: ("case", "grid",
 * "n / 256"), ("params", "T", "16, 32"), ("args", "x", "float[n]") or ("constraints", "fits", "T <= n"). A
 * new key goes at the end of its section. Returns 0. */
MEMWALL_API int memwall_study_edit(memwall_study *study, int input, const char *section, const char *key,
                                   const char *value);

/* Makes an argument, or a buffer that the case has under [buffers], hold these elements of a `type` such as
 * "uint" or "float4". Returns 0. */
MEMWALL_API int memwall_study_set_buffer(memwall_study *study, int input, const char *name, const char *type,
                                         const void *data, size_t bytes);

/* As --set: ("n", "1Mi, 16Mi") for the inputs' parameter, or ("l2.bytes", "8MiB") for the profiles. Returns
 * 0.
 */
MEMWALL_API int memwall_study_set(memwall_study *study, const char *name, const char *values);

/* As --where: leaves out the points of every case at which the expression is 0. Returns 0. */
MEMWALL_API int memwall_study_where(memwall_study *study, const char *expression);

/* As --profile: a built-in name or a file's path. Returns 0. */
MEMWALL_API int memwall_study_add_profile(memwall_study *study, const char *name_or_path);

/* For measuring. `device` is an index or part of a name, as --device is; NULL, the default, takes the first
 * GPU. With MEMWALL_ISOLATE, a point fails after `timeout_seconds`; 0 stands for the default of 120. Returns
 * 0. */
MEMWALL_API int memwall_study_set_device(memwall_study *study, const char *device, double timeout_seconds);

typedef struct memwall_result memwall_result;

/* Each does what the command of its name does. A point that fails goes into the result's MEMWALL_FAILURES,
 * and the call itself fails only if no point is left. A result does not need its study afterwards. */

/* `flags` may have MEMWALL_EXACT. */
MEMWALL_API memwall_result *memwall_study_predict(const memwall_study *study, unsigned flags);

/* `flags` may have MEMWALL_EXACT and MEMWALL_NO_ADVICE. */
MEMWALL_API memwall_result *memwall_study_explain(const memwall_study *study, unsigned flags);

/* `flags` may have MEMWALL_ISOLATE. The profiles are not used. */
MEMWALL_API memwall_result *memwall_study_measure(const memwall_study *study, unsigned flags);

/* Ranks the points of all inputs on the one profile, and measures the first `measured` of them. `flags` may
 * have MEMWALL_EXACT, MEMWALL_THOROUGH and MEMWALL_ISOLATE. */
MEMWALL_API memwall_result *memwall_study_tune(const memwall_study *study, unsigned measured, unsigned flags);

MEMWALL_API void memwall_result_free(memwall_result *result);

/* ---- A study's result ---- */

/* A result's tables have the columns of the program's CSV. One that does not apply has no rows. */
typedef enum {
    MEMWALL_ROWS = 0,     /* a row for each point; when explaining a program, for each launch */
    MEMWALL_FAILURES = 1, /* `case`, `params`, `profile` and `reason`, for each point that has no row */
    MEMWALL_ACCESSES = 2, /* as explain --format csv */
    MEMWALL_FIXES = 3     /* as explain --fixes --format csv */
} memwall_table;

/* All texts last as long as the result. */

MEMWALL_API size_t memwall_result_rows(const memwall_result *result, memwall_table table);

/* NULL after the last. */
MEMWALL_API const char *memwall_result_column(const memwall_result *result, memwall_table table,
                                              size_t index);

/* "" and NaN for an empty or absent cell; NaN also for one that is no number. */
MEMWALL_API const char *memwall_result_text(const memwall_result *result, memwall_table table, size_t row,
                                            const char *column);
MEMWALL_API double memwall_result_number(const memwall_result *result, memwall_table table, size_t row,
                                         const char *column);

/* The table as an array of objects, in which an empty cell is null. */
MEMWALL_API const char *memwall_result_json(memwall_result *result, memwall_table table);

/* What `memwall explain` prints; "" for the other results. */
MEMWALL_API const char *memwall_result_explanation(const memwall_result *result);

/* What the program would say on stderr, a line for each: which point was explained, or that the device is no
 * GPU. */
MEMWALL_API const char *memwall_result_notes(const memwall_result *result);

#ifdef __cplusplus
}
#endif

#endif
