/* A work-item for each row, where the rows differ in length. */
#include "explain/advice/issues/culprits.h"

#include "base/alloc.h"
#include "base/text.h"
#include "explain/advice/source.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LINES = 12, PIECE_FACTOR = 8, LEAST_PIECE = 128 };

static double tail_share(const mw_prediction *p)
{
    for (size_t k = 0; k < p->resource_count; k++)
        if (strcmp(p->resources[k].name, "long tail") == 0)
            return p->resources[k].busy_seconds / p->seconds;
    return 0;
}

/* The accesses in which each lane walks a run of its own, while others have finished theirs. */
static bool find_rows(const mw_advice_request *kernel, mw_culprits *found, mw_fix *fix)
{
    const mw_workload *w = kernel->workload;
    if (w->is_regular || mw_has_serial_loop(w) || w->has_barriers || w->has_shuffles ||
        mw_dialect_of(w) == MW_TRITON_TERMS)
        return false;
    double lanes = 0, requests = 0;
    for (size_t k = 0; k < w->site_count; k++) {
        if (!mw_walks_uneven_runs(kernel, k) && !mw_is_strided(kernel, k))
            continue;
        mw_accuse(kernel, k, found);
        lanes += kernel->prediction->sites[k].useful_bytes / mw_lane_bytes(&w->sites[k]);
        requests += kernel->prediction->sites[k].requests;
    }
    const double tail = tail_share(kernel->prediction);
    if (!mw_culprits_matter(kernel, found, fix) || (tail < 0.2 && lanes > 0.8 * w->warp_lanes * requests))
        return false;
    if (tail >= 0.2)
        mw_say(kernel, fix->evidence,
               "for %.0f%% of the time, the device waits for a few work-items with long rows",
               100 * fmin(tail, 1));
    else
        mw_say(kernel, fix->evidence,
               "a warp runs as long as its longest row, with %.0f of its %u lanes active", lanes / requests,
               w->warp_lanes);
    return true;
}

/* "for (int j = FIRST; TEST; j++)", shortly after the load of its bounds; or, if that is not known, before
 * the access. */
enum { WHOLE, START, COUNTER, FIRST, TEST, STEP, LOOP_PARTS };

static const char *find_loop(const mw_advice_request *kernel, const mw_site *site, regmatch_t *parts)
{
    static const char pattern[] =
        "^[^\n]*(for *\\([^;=]*[ (*](" MW_IDENTIFIER ")|for *\\(" MW_IDENTIFIER ") *= *([^;]*);([^;]*); *"
        "(\\+\\+" MW_IDENTIFIER "|" MW_IDENTIFIER " *\\+\\+|" MW_IDENTIFIER " *\\+= *1) *\\)";
    const char *source = mw_source_of(kernel->launch);
    if (!source || strcmp(site->file, kernel->launch->kernel_path) != 0)
        return NULL;
    const uint32_t bounds = site->lineage.index_site;
    const int first = bounds ? kernel->workload->sites[bounds - 1].line : 0;
    for (int k = 0; k < MOST_LINES; k++) {
        const char *start = mw_line_start(source, first ? first + k : site->line - k);
        if (start && mw_match(start, pattern, parts, LOOP_PARTS))
            return start;
    }
    return NULL;
}

/* Each id names a warp, and a reduction by shuffles follows the loop, whose cost is added to the launch. */
static char *share_rows(const mw_advice_request *kernel, const char *loop, const regmatch_t *parts,
                        const char *counter)
{
    const char *source = kernel->launch->source;
    const unsigned lanes = kernel->workload->warp_lanes;
    char ids[5][96];
    snprintf(ids[0], sizeof *ids, "(get_global_id(0) / %u)", lanes);
    snprintf(ids[1], sizeof *ids, "(get_global_size(0) / %u)", lanes);
    snprintf(ids[2], sizeof *ids, "((blockIdx.x %% %u * blockDim.x + threadIdx.x) / %u)", lanes, lanes);
    snprintf(ids[3], sizeof *ids, "(blockIdx.x / %u)", lanes);
    snprintf(ids[4], sizeof *ids, "(gridDim.x / %u)", lanes);
    const char *const words[][2] = {
        {"get_global_id(0)", ids[0]}, {"get_global_size(0)", ids[1]},
        {"threadIdx.x", ids[2]},      {"blockIdx.x", ids[3]},
        {"gridDim.x", ids[4]},        {"$me", kernel->workload->is_cuda ? "threadIdx.x" : "get_local_id(0)"}};
    mw_error error;
    char *looped =
        mw_format(&error, "%.*s(%.*s) + (int)($me %% %u);%.*s; %s += %u%s",
                  (int)(loop - source + parts[FIRST].rm_so), source, parts[FIRST].rm_eo - parts[FIRST].rm_so,
                  loop + parts[FIRST].rm_so, lanes, parts[TEST].rm_eo - parts[TEST].rm_so,
                  loop + parts[TEST].rm_so, counter, lanes, loop + parts[STEP].rm_eo);
    char *shared = looped ? mw_replace_words(looped, words, MW_COUNT(words), &error) : NULL;
    free(looped);
    return shared;
}

bool mw_find_uneven_rows(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_workload *w = kernel->workload;
    mw_culprits found = {0};
    regmatch_t parts[LOOP_PARTS], name;
    const char *loop =
        find_rows(kernel, &found, fix) ? find_loop(kernel, &w->sites[found.worst], parts) : NULL;
    if (!loop || kernel->launch->global[1] > 1 || w->group_items % w->warp_lanes ||
        !mw_match(loop + parts[STEP].rm_so, MW_IDENTIFIER, &name, 1))
        return false;
    const mw_snippet counter = mw_snippet_of(loop + parts[STEP].rm_so, name);
    char *source = share_rows(kernel, loop, parts, counter.text);
    if (!source)
        return false;
    mw_vary_launch(kernel, change, source)->global[0] *= w->warp_lanes;
    change->final_instructions = 2 * (unsigned)log2(w->warp_lanes);
    mw_say(kernel, fix->remedy,
           "If the loop is a sum or the like, give each row a warp, in a launch %u times the size",
           w->warp_lanes);
    mw_show(
        kernel, found.worst, fix,
        "int row = ($id) / %u, lane = $me %% %u;\n%s = %s + lane;%s; %s += %u) ...\n%s", w->warp_lanes,
        w->warp_lanes, mw_snippet_of(loop, parts[START]).text, mw_snippet_of(loop, parts[FIRST]).text,
        mw_snippet_of(loop, parts[TEST]).text, counter.text, w->warp_lanes,
        w->is_cuda
            ? "for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d); /* lane 0 stores it */"
            : "sum = sub_group_reduce_add(sum); /* or through local memory; lane 0 stores it */");
    return true;
}

/* The pieces that are cut off become rows of their own, which cost what the others do. */
bool mw_find_long_rows(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_workload *w = kernel->workload;
    mw_culprits found = {0};
    if (tail_share(kernel->prediction) < 0.2 || !find_rows(kernel, &found, fix))
        return false;
    double requests = 0, in_rows = 0;
    for (size_t k = 0; k < w->site_count; k++) {
        const double own = kernel->prediction->sites[k].requests / mw_warp_count(w);
        *(own > 1.1 || mw_walks_uneven_runs(kernel, k) ? &in_rows : &requests) += own;
    }
    /* The compiler's copies of the access are all trips of one loop. */
    const mw_site *worst = &w->sites[found.worst];
    double trips = 0, mean_row = 0;
    for (size_t k = 0; k < w->site_count; k++) {
        if (w->sites[k].buffer != worst->buffer || w->sites[k].line != worst->line)
            continue;
        trips += kernel->prediction->sites[k].requests / mw_warp_count(w);
        mean_row += kernel->prediction->sites[k].useful_bytes / worst->width_bytes / (double)w->group_count /
                    w->group_items;
    }
    const double entries = exp2(ceil(log2(fmax(PIECE_FACTOR * mean_row, LEAST_PIECE))));
    change->part_requests = (uint64_t)(entries * fmax(in_rows / trips, 1) + requests);
    change->leaves_work = true;
    mw_say(kernel, fix->remedy,
           "If the loop is a sum or the like, cut the long rows into pieces of %.0f entries", entries);
    mw_show(kernel, found.worst, fix,
            "int piece = $id; /* the host lists each piece's row and bounds */\n"
            "for (int j = first[piece]; j < end[piece]; j++) sum += ... $array[j] ...;\n"
            "if (is_cut[piece]) $add(&result[row[piece]], sum); else result[row[piece]] = sum;");
    return true;
}
