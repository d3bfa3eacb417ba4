/* The rewrites that leave fewer requests, or fewer lanes in them. */
#include "explain/advice/changes/rewriting.h"

#include "trace/walk.h"

#include <math.h>

/* A request from a sampled loop may stand for so many that it can simply stand for fewer. */
double mw_one_in(double factor, double *slot, double weight)
{
    if (weight >= factor)
        return weight / factor;
    const bool is_kept = *slot == 0;
    *slot = fmod(*slot + 1, factor);
    return is_kept ? weight : 0;
}

/* The trip that is kept spreads over the stretches of those that follow it. */
static double vectorise(const mw_rewriting *r, const mw_site_change *how, mw_event *request, double weight)
{
    const double kept = mw_one_in((double)how->count, &r->own->slots[how->slot], weight);
    const uint64_t first = mw_first_address(request) - how->base,
                   trip = weight >= (double)how->count ? 0 : first / how->pitch * how->pitch;
    mw_list_addresses(request);
    for (uint64_t lanes = request->mask; lanes; lanes &= lanes - 1) {
        uint64_t *address = &request->address[__builtin_ctzll(lanes)];
        *address = how->base + (trip + (*address - how->base - trip) * how->count) % how->bytes;
    }
    mw_request_find_stride(request);
    return kept;
}

static void combine_lanes(mw_event *request)
{
    mw_list_addresses(request);
    uint64_t last = UINT64_MAX;
    for (uint64_t lanes = request->mask; lanes; lanes &= lanes - 1) {
        const uint64_t address = request->address[__builtin_ctzll(lanes)];
        request->mask &= address == last ? ~(lanes & -lanes) : UINT64_MAX;
        last = address;
    }
}

/* Slot 0 holds the number of the warp's last try, and the others each lane's address in it. */
static bool is_retry(const mw_rewriting *r, const mw_site_change *how, const mw_event *request)
{
    double *last = r->own->slots + how->slot;
    bool repeats = last[0] == (double)r->own->requests;
    for (uint64_t lanes = request->mask; lanes; lanes &= lanes - 1) {
        const unsigned lane = (unsigned)__builtin_ctzll(lanes);
        repeats &= last[1 + lane] == (double)mw_lane_address(request, lane);
        last[1 + lane] = (double)mw_lane_address(request, lane);
    }
    last[0] = (double)r->own->requests + !repeats;
    return repeats;
}

static void note_rank(const mw_rewriting *r, const mw_site_change *how, const mw_event *request)
{
    const unsigned first = (unsigned)__builtin_ctzll(request->mask),
                   last = 63 - (unsigned)__builtin_clzll(request->mask);
    const double low = (double)(mw_lane_address(request, first) - how->base) / (double)how->bytes,
                 high = (double)(mw_lane_address(request, last) - how->base) / (double)how->bytes;
    double *rank = r->own->slots + how->slot;
    rank[1] = last > first ? (high - low) / (last - first) : 0;
    rank[0] = low - first * rank[1];
}

double mw_thin_request(mw_rewriting *r, const mw_site_change *how, mw_event *request, double weight)
{
    switch (how->kind) {
    case MW_SORT_KEY:
        note_rank(r, how, request);
        return weight;
    case MW_VECTORISE:
        return vectorise(r, how, request, weight);
    case MW_COMBINE:
        combine_lanes(request);
        return weight;
    case MW_FIRST_TRY:
        return is_retry(r, how, request) ? 0 : weight;
    default:
        return 0;
    }
}
