/* Operations in which lanes, or the warps of a group, see one another's values. */
#include "trace/kernel/interpreter/interpreter.h"
#include "trace/kernel/ir/evaluate.h"

/* Also sets before[k] to the total of the lanes before k, for each k in the mask but the first. */
static uint64_t reduce(const step *s, const warp_value *a, uint64_t mask, uint64_t *before)
{
    const ir_operation combine = {(uint8_t)s->how.detail, s->how.bits, s->how.bits, 0};
    uint64_t total = lane_of(a, first_lane(mask));
    FOR_EACH_LANE (lane, mask & (mask - 1)) {
        before[lane] = total;
        total = mw_ir_evaluate(combine, total, lane_of(a, lane), 0);
    }
    return total;
}

/* A lane always takes part in its own reduction, so the mask 0 of a reduction that has none means all. */
static void reduce_in_teams(const context *c, const step *s, const warp_value *a, const warp_value *members,
                            warp_value *out)
{
    uint64_t unused[MW_MAX_LANES];
    for (uint64_t left = c->warp->mask; left;) {
        const uint64_t named = lane_of(members, first_lane(left));
        const uint64_t team = (named ? named & left : left) | (left & (0 - left));
        const uint64_t total = reduce(s, a, team, unused);
        if (team == c->warp->mask)
            set_affine(out, total, 0);
        FOR_EACH_LANE (lane, team)
            out->lane[lane] = total;
        left &= ~team;
    }
}

static void match(const context *c, const warp_value *a, warp_value *out)
{
    FOR_EACH_LANE (lane, c->warp->mask) {
        out->lane[lane] = 0;
        for (unsigned other = 0; other < c->lanes; other++)
            out->lane[lane] |= (uint64_t)(lane_of(a, other) == lane_of(a, lane)) << other & c->warp->mask;
    }
}

/* One warp may count for the next barrier before another has read the last count, so two take turns. */
static void tally(const context *c, const step *s, const warp_value *a, warp_value *out)
{
    const uint32_t barrier = c->warp->barriers + !s->how.detail;
    barrier_tally *own = &c->group->tallies[barrier % 2];
    if (own->barrier != barrier)
        *own = (barrier_tally){barrier, 0};
    if (!s->how.detail)
        own->count += (uint32_t)__builtin_popcountll(true_lanes(c, a));
    set_affine(out, s->how.detail ? own->count : 0, 0);
}

void mw_compute_collective(const context *c, const step *s)
{
    const warp_value *a = value_at(c, s->in[0]), *b = value_at(c, s->in[1]);
    warp_value *out = value_at(c, s->out);
    out->is_affine = false;
    switch (s->how.op) {
    case OP_SHUFFLE:
        for (unsigned k = 0; k < c->lanes; k++)
            out->lane[k] = lane_of(a, lane_of(b, k) < c->lanes ? lane_of(b, k) : k);
        break;
    case OP_REDUCE: reduce_in_teams(c, s, a, b, out); break;
    case OP_MATCH: match(c, a, out); break;
    case OP_TALLY: tally(c, s, a, out); break;
    default:
        out->lane[first_lane(c->warp->mask)] = lane_of(b, first_lane(c->warp->mask));
        reduce(s, a, c->warp->mask, out->lane);
    }
}
