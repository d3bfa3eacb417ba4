/* Whether a line survives from one launch to the next depends on everything that is touched in between, which
 * no sampled window sees. So the launches' footprints are played through a scale model: the same L2 with a
 * fraction of its sets, fed that fraction of the lines (set sampling: Kessler, Hill and Wood, 1994).
 *
 * Say a producer writes 80 MB forwards through 50 MB of L2. A consumer that reads forwards evicts the last 50
 * before it gets there, and inherits nothing. One that reads backwards inherits over half. */
#include "model/memory/inheritance.h"

#include "base/alloc.h"
#include "model/memory/l2.h"

#include <math.h>
#include <stdlib.h>

enum {
    MODEL_LINES = 16384,
    REVISIT_SLICES = 32,
    SLICES = 256 /* of a step, in each of which all its footprints advance */
};

/* After this many times its capacity, nothing older is left in the L2. */
#define FORGETTING_TURNOVER 4.0

#define SCATTERING_STRIDE 2654435761U /* a prime */

typedef struct {
    double lines, far_lines, home, near, dirty;
} findings;

typedef struct {
    mw_l2 l2;
    double line_span; /* the bytes that each of its lines stands for */
    double capacity;  /* in those bytes */
} scale_model;

static void look(mw_l2 *l2, uint32_t line, unsigned home, unsigned partition, findings *found)
{
    const mw_line at_home = mw_cache_peek(&l2->caches[home], line),
                  copy = mw_cache_peek(&l2->caches[partition], line);
    found->lines++;
    found->far_lines += partition != home;
    found->home += at_home.set && at_home.set->valid[at_home.way];
    found->dirty += at_home.set && at_home.set->dirty[at_home.way];
    found->near += partition != home && copy.set && copy.set->valid[copy.way];
}

/* The same SM is taken to reach a line each time, as it is in a launch that repeats. */
static void touch(mw_l2 *l2, const mw_footprint *footprint, uint32_t line, findings *found)
{
    const uint64_t address = (uint64_t)line << l2->line_shift;
    uint32_t written[MW_MAX_SECTORS];
    const mw_route whole = mw_route_line(&l2->map, address, (1U << l2->line_sectors) - 1);
    for (unsigned k = 0; k < l2->line_sectors; k++)
        written[k] = MW_WHOLE_SECTOR;
    mw_counts unwanted = {0};
    mw_l2_client client = {.partition = (mw_scramble(~line) >> 16) % l2->partitions.count,
                           .may_have_copies = true,
                           .sites = &unwanted};
    mw_packet packet = {.line = &whole, .payload = written, .sectors = mw_route_sectors(&whole)};
    const unsigned home = whole.home;
    if (found)
        look(l2, line, home, client.partition, found);
    /* An upload leaves what a read from the line's own partition would. */
    const bool is_upload = !footprint->is_read && !footprint->is_written;
    client.partition = is_upload ? home : client.partition;
    for (client.access = MW_LOAD; client.access <= MW_STORE; client.access++)
        if (client.access == MW_LOAD ? footprint->is_read || is_upload : footprint->is_written)
            mw_l2_serve(l2, &client, &packet, 1);
}

/* From one share of the way through the footprint to another. */
static void advance(scale_model *model, const mw_footprint *footprint, double from, double to,
                    findings *found)
{
    const uint64_t first = (uint64_t)((double)footprint->low / model->line_span),
                   count = (uint64_t)((double)(footprint->high - 1) / model->line_span) - first + 1;
    /* Of a line that stands for many, the first touch counts in the launch itself, and the last before it. */
    double (*const rounding)(double) = found ? ceil : floor;
    const uint64_t end = to < 1 ? (uint64_t)rounding(to * (double)count) : count;
    for (uint64_t k = (uint64_t)rounding(from * (double)count); k < end; k++) {
        const uint64_t place = footprint->order == MW_BACKWARDS   ? count - 1 - k
                               : footprint->order >= MW_ANY_ORDER ? k * SCATTERING_STRIDE % count
                                                                  : k;
        const uint32_t line = (uint32_t)(first + place);
        if (mw_scramble(line) < footprint->density * 0x1p32 || place == 0)
            touch(&model->l2, footprint, line, found);
    }
}

static bool is_held_throughout(const scale_model *model, const mw_footprint *footprint)
{
    return footprint->order == MW_THROUGHOUT && mw_touched_bytes(footprint) < model->capacity / 4;
}

/* What is touched throughout is gone over in the step's first and last slices, and a few times in between. */
static void play(scale_model *model, const mw_footprint *step, size_t count, double from, double to,
                 findings *found)
{
    for (unsigned slice = 0; slice < SLICES; slice++) {
        const double start = from + (to - from) * slice / SLICES,
                     end = slice + 1 < SLICES ? from + (to - from) * (slice + 1) / SLICES : to;
        for (size_t k = 0; k < count; k++) {
            if (!is_held_throughout(model, &step[k]))
                advance(model, &step[k], start, end, found ? &found[k] : NULL);
            else if (slice % REVISIT_SLICES == 0 || slice + 1 == SLICES)
                advance(model, &step[k], 0, 1, found && slice == 0 ? &found[k] : NULL);
        }
    }
}

/* The share of a step that it takes to forget all else. */
static double enough_of(const scale_model *model, double bytes)
{
    return fmin(FORGETTING_TURNOVER * model->capacity / bytes, 1);
}

static void play_earlier(scale_model *model, const mw_footprints *earlier)
{
    double bytes;
    size_t start = 0;
    for (size_t first = 0, end; first < earlier->count; first = end) {
        end = mw_step_end(earlier, first, &bytes);
        start = enough_of(model, bytes) < 1 ? first : start;
    }
    for (size_t first = start, end; first < earlier->count; first = end) {
        end = mw_step_end(earlier, first, &bytes);
        play(model, &earlier->items[first], end - first, 1 - enough_of(model, bytes), 1, NULL);
    }
}

static double dirty_bytes(const scale_model *model)
{
    double lines = 0;
    for (const mw_cache *cache = model->l2.caches; cache < model->l2.caches + model->l2.partitions.count;
         cache++)
        for (const mw_cache_set *set = cache->sets; set < cache->sets + cache->interleave.count; set++)
            for (unsigned way = 0; way < cache->ways; way++)
                lines += set->tags[way] && set->dirty[way];
    return lines * model->line_span;
}

/* The sample may have missed a buffer's ends. */
static mw_inherited range_around(const mw_workload *workload, const mw_footprint *footprint)
{
    for (const mw_buffer *b = workload->buffers; b < workload->buffers + workload->buffer_count; b++)
        if (footprint->low < b->base + b->bytes && b->base < footprint->high)
            return (mw_inherited){.low = b->base, .high = b->base + b->bytes};
    return (mw_inherited){.low = footprint->low, .high = footprint->high};
}

static void play_own(scale_model *model, const mw_workload *workload, const mw_footprints *own,
                     findings *found, mw_inheritance *inheritance)
{
    double bytes;
    mw_step_end(own, 0, &bytes);
    const double share = enough_of(model, bytes);
    play(model, own->items, own->count, 0, share, found);
    for (size_t k = 0; k < own->count; k++) {
        mw_inherited *range = &inheritance->ranges[inheritance->count++];
        *range = range_around(workload, &own->items[k]);
        const double played = is_held_throughout(model, &own->items[k]) ? 1 : share;
        range->home = played * found[k].home / fmax(found[k].lines, 1);
        range->dirty = played * found[k].dirty / fmax(found[k].lines, 1);
        range->near = played * found[k].near / fmax(found[k].far_lines, 1);
        inheritance->share += range->home * mw_touched_bytes(&own->items[k]) / bytes;
    }
}

bool mw_find_inheritance(const mw_hardware *hardware, const mw_workload *workload,
                         const mw_footprints *earlier, const mw_footprints *own, mw_inheritance *inheritance,
                         mw_error *error)
{
    const double scale = fmax(hardware->l2.bytes / hardware->l2.line_bytes / MODEL_LINES, 1);
    mw_hardware small = *hardware;
    small.l2.bytes /= scale;
    small.l3.bytes = 0;
    small.l1.line_bytes = small.l2.line_bytes;
    scale_model model = {.line_span = scale * hardware->l2.line_bytes, .capacity = hardware->l2.bytes};
    findings *found = mw_alloc(own->count, sizeof *found, error);
    *inheritance = (mw_inheritance){.ranges = mw_alloc(own->count, sizeof(mw_inherited), error)};
    const bool ok = found && inheritance->ranges && mw_l2_init(&model.l2, &small, 0, error);
    if (ok && model.l2.caches[0].sets && !model.l2.is_private && own->count > 0) {
        play_earlier(&model, earlier);
        inheritance->debt_bytes = dirty_bytes(&model);
        play_own(&model, workload, own, found, inheritance);
        inheritance->debt_bytes -= dirty_bytes(&model);
    }
    mw_l2_release(&model.l2);
    free(found);
    return ok;
}
