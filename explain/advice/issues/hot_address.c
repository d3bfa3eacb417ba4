/* Lines that many groups update, which copies would spread over the L2. */
#include "explain/advice/issues/culprits.h"

#include "base/text.h"
#include "explain/advice/probe.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    COPIES = 64,
    COPY_ALIGNMENT = 512,
    CENSUS_GROUPS = 256,
    CENSUS_EVENTS = 256,
    MOST_HOT_LINES = 4096,
    FEWEST_WHOLE_COPIES = 16
};

/* A line is hot if it gets this many times its share of the updates, and they are too many for chance. */
enum { HOT_FACTOR = 8, FEWEST_HOT_VISITS = 4 };

static bool touches_line(const mw_event *request, uint64_t line, uint64_t line_bytes)
{
    for (uint64_t lanes = request->mask; lanes; lanes &= lanes - 1)
        if (mw_lane_address(request, (unsigned)__builtin_ctzll(lanes)) / line_bytes == line)
            return true;
    return false;
}

bool mw_is_hot(const mw_site_specimens *seen, uint64_t line_bytes)
{
    for (uint64_t lanes = seen->groups >= 3 ? seen->requests->mask : 0; lanes; lanes &= lanes - 1) {
        const uint64_t line = mw_lane_address(seen->requests, (unsigned)__builtin_ctzll(lanes)) / line_bytes;
        unsigned groups = 0;
        for (unsigned k = 0; k < seen->count; k++)
            groups |= (unsigned)touches_line(&seen->requests[k], line, line_bytes) << seen->group_of[k];
        if (4 * (unsigned)__builtin_popcount(groups) >= 3 * seen->groups)
            return true;
    }
    return false;
}

/* Copies are wrong for anything whose value is wanted before the launch ends. */
static bool can_be_copied(const mw_advice_request *kernel, size_t site)
{
    return mw_is_only_reduced(kernel, site) ||
           (mw_is_seen(kernel, site, MW_GLOBAL) && kernel->workload->sites[site].access == MW_STORE &&
            !mw_array_has(kernel, site, MW_LOAD) && !mw_array_has(kernel, site, MW_ATOMIC));
}

static void show_copies(const mw_advice_request *kernel, size_t site, const mw_site_change *how, mw_fix *fix)
{
    mw_show(kernel, site, fix,
            "$array += $group %% %" PRIu64 " * %" PRIu64 "; /* merge the copies afterwards */", how->count,
            how->pitch / kernel->workload->sites[site].width_bytes);
}

bool mw_find_hot_address(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_hardware *hardware = mw_profile_hardware(kernel->profile);
    const uint64_t line_bytes = (uint64_t)hardware->l2.line_bytes;
    mw_culprits found = {0};
    for (size_t k = 0; k < kernel->workload->site_count; k++) {
        const mw_site_specimens *seen = &kernel->specimens->sites[k];
        if (!can_be_copied(kernel, k) || !mw_is_hot(seen, line_bytes))
            continue;
        /* The specimens miss the ends of a table that is used all over. */
        const mw_buffer array = mw_array_of(kernel, k);
        const bool is_whole = array.bytes && array.bytes <= 2 * (seen->high - seen->low);
        const uint64_t base = (is_whole ? array.base : seen->low) / line_bytes * line_bytes;
        const uint64_t end = is_whole ? array.base + array.bytes : seen->high;
        const uint64_t pitch = (end - base + COPY_ALIGNMENT - 1) / COPY_ALIGNMENT * COPY_ALIGNMENT;
        if ((double)(COPIES * pitch) > hardware->l2.bytes / 2 && pitch > COPY_ALIGNMENT)
            continue;
        change->sites[k] = (mw_site_change){
            .kind = MW_REPLICATE, .base = base, .bytes = pitch, .pitch = pitch, .count = COPIES};
        mw_accuse(kernel, k, &found);
    }
    if (!mw_culprits_matter(kernel, &found, fix))
        return false;
    const uint64_t pitch = change->sites[found.worst].pitch;
    mw_say(kernel, fix->evidence,
           "all groups take turns at the same lines. Merging the copies is not counted");
    mw_say(kernel, fix->remedy,
           "Keep %d copies of %s, %s apart, and pick one by {group|blockIdx.x|tl.program_id}", COPIES,
           found.names, mw_bytes_text((double)pitch).text);
    show_copies(kernel, found.worst, &change->sites[found.worst], fix);
    return true;
}

typedef struct {
    const mw_change *change;
    mw_id_map visits; /* by line: how many groups, above the number of the last */
    double all_visits;
} census;

enum { GROUP_BITS = 40 };

static void count_visits(void *context, uint64_t group, unsigned warp, const mw_event *request)
{
    (void)warp;
    census *c = context;
    const uint64_t tag = group % (UINT64_C(1) << GROUP_BITS);
    mw_error ignored; /* a line that is lost only seems cold */
    for (uint64_t lanes = c->change->sites[request->site].kind ? request->mask : 0; lanes;
         lanes &= lanes - 1) {
        const uint64_t line =
                           mw_lane_address(request, (unsigned)__builtin_ctzll(lanes)) / c->change->line_bytes,
                       entry = mw_id_map_get(&c->visits, line);
        if (!entry || entry % (UINT64_C(1) << GROUP_BITS) != tag)
            c->all_visits +=
                mw_id_map_put(&c->visits, line, ((entry >> GROUP_BITS) + 1) << GROUP_BITS | tag, &ignored);
    }
}

/* Returns whether there are any. */
static bool list_hot_lines(const mw_advice_request *kernel, double array_bytes, mw_change *change)
{
    census c = {.change = change};
    const bool ok = mw_probe(kernel, CENSUS_GROUPS, CENSUS_EVENTS, count_visits, &c);
    const double least =
        fmax(fmin(HOT_FACTOR * c.all_visits * (double)change->line_bytes / array_bytes, 0.9 * CENSUS_GROUPS),
             FEWEST_HOT_VISITS);

    mw_error ignored;
    mw_id_map_sort(&c.visits);
    for (size_t k = 0; ok && k < c.visits.count && change->hot_lines.count < MOST_HOT_LINES; k++) {
        const double visits = (double)(c.visits.slots[k].value >> GROUP_BITS);
        if (visits >= least)
            mw_id_map_put(&change->hot_lines, c.visits.slots[k].key, change->hot_lines.count + 1, &ignored);
    }
    mw_id_map_free(&c.visits);
    return change->hot_lines.count > 0;
}

static void describe_hot_rows(const mw_advice_request *kernel, const mw_culprits *found,
                              const mw_change *change, mw_fix *fix)
{
    const mw_site_change *how = &change->sites[found->worst];
    const mw_site *site = &kernel->workload->sites[found->worst];
    const uint64_t elements = how->pitch / site->width_bytes;
    char part[48] = "";
    if (change->hot_lines.count)
        snprintf(part, sizeof part, "the hottest %s of ", mw_bytes_text((double)how->pitch).text);
    mw_say(kernel, fix->evidence,
           "a few rows get so many updates that one slice of the L2 has %.1f times its share. Merging the "
           "copies is not counted",
           kernel->prediction->slice_skew);
    mw_say(kernel, fix->remedy,
           "Keep %" PRIu64 " copies of %s%s, and pick one by {group|blockIdx.x|tl.program_id}", how->count,
           part, found->names);
    if (change->hot_lines.count)
        mw_show(kernel, found->worst, fix,
                "size_t at = $index; /* with the rows numbered by falling frequency */\n"
                "%s(at < %" PRIu64 " ? &copies[$group %% %" PRIu64 " * %" PRIu64
                " + at] : &$array[at], ...);",
                mw_atomic_word(site), elements, how->count, elements);
    else
        show_copies(kernel, found->worst, how, fix);
}

bool mw_find_hot_rows(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const mw_hardware *hardware = mw_profile_hardware(kernel->profile);
    mw_culprits found = {0};
    change->line_bytes = (uint64_t)hardware->l2.line_bytes;
    for (size_t k = 0; k < kernel->workload->site_count; k++) {
        const mw_buffer array = mw_array_of(kernel, k);
        if (!mw_is_only_reduced(kernel, k) || array.bytes < HOT_FACTOR * HOT_FACTOR * change->line_bytes)
            continue;
        change->sites[k] =
            (mw_site_change){.kind = MW_REPLICATE, .base = array.base, .bytes = array.bytes, .added = 3};
        mw_accuse(kernel, k, &found);
    }
    if (kernel->prediction->slice_skew < 1.3 || !mw_culprits_matter(kernel, &found, fix) ||
        !list_hot_lines(kernel, (double)change->sites[found.worst].bytes, change))
        return false;
    /* Copies of a whole table need no test, and no list of its hot rows. */
    const uint64_t bytes = change->sites[found.worst].bytes;
    const bool is_whole = (double)(FEWEST_WHOLE_COPIES * bytes) <= hardware->l2.bytes / 8;
    const uint64_t pitch = is_whole ? bytes : change->hot_lines.count * change->line_bytes;
    if (is_whole) {
        mw_id_map_free(&change->hot_lines);
        change->hot_lines = (mw_id_map){0};
    }
    uint64_t copies = COPIES;
    while (copies > 2 && (double)(copies * pitch) > hardware->l2.bytes / 8)
        copies /= 2;
    for (size_t k = 0; k < kernel->workload->site_count; k++) {
        change->sites[k].pitch = pitch;
        change->sites[k].count = copies;
    }
    describe_hot_rows(kernel, &found, change, fix);
    return true;
}
