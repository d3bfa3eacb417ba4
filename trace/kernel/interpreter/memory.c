/* Turns pointers into requests, and moves the values that matter. The host is taken to be little-endian, as
 * every GPU is. */
#include "trace/kernel/interpreter/interpreter.h"
#include "trace/kernel/ir/evaluate.h"

#include <string.h>

/* What the overlay costs. A new word counts for more than its time, so that a budget also bounds its size. */
enum { STORED_LANE_STEPS = 6, NEW_WORD_STEPS = 40 };

/* So few are quicker to pack together than to compute in their places. */
enum { FEW_LANES = 4 };

/* Kept out of the vector builds. */
#define RARE __attribute__((noinline))

/* The bytes that one access touches, in each of some lanes. */
typedef struct {
    const warp_value *pointers;
    uint64_t offset;
    unsigned bytes;
    ir_value source;
} reach;

/* NULL if the pointer came from no region. */
static region *region_of(const interpreter *m, uint64_t pointer)
{
    const uint64_t number = (pointer + (UINT64_C(1) << (POINTER_TAG_SHIFT - 1))) >> POINTER_TAG_SHIFT;
    return number - 1 < m->kernel->region_count ? &m->regions[number - 1] : NULL;
}

/* Of the lanes in `mask`, those that point into the same region as the first. */
static uint64_t lanes_in_region(const context *c, const reach *r, uint64_t mask, region **target)
{
    uint64_t same = 0;
    *target = region_of(c->interpreter, lane_of(r->pointers, first_lane(mask)) + r->offset);
    FOR_EACH_LANE (lane, mask)
        same |= (uint64_t)(region_of(c->interpreter, lane_of(r->pointers, lane) + r->offset) == *target)
                << lane;
    return same;
}

static bool is_inside(const region *target, uint64_t offset, unsigned bytes)
{
    return target->bytes >= bytes && offset <= target->bytes - bytes;
}

RARE static bool check_each_lane(const context *c, const reach *r, uint64_t mask, const region *target)
{
    FOR_EACH_LANE (lane, mask) {
        const uint64_t pointer = lane_of(r->pointers, lane) + r->offset;
        if ((!target || !is_inside(target, pointer - target->pointer, r->bytes)) &&
            !mw_tolerate_overread(c, r->source, (unsigned)lane, target, pointer, r->bytes))
            return mw_fault_out_of_bounds(c, r->source, (unsigned)lane, target, pointer, r->bytes);
    }
    return true;
}

/* Adds `shift` to every lane, and gives a mask of the lanes that then fall outside [low, low + room]. */
static uint64_t shift_lanes(const uint64_t *restrict pointers, uint64_t shift, uint64_t low, uint64_t room,
                            size_t count, uint64_t *restrict out)
{
    uint64_t outside = 0;
    for (size_t k = 0; k < count; k++) {
        out[k] = pointers[k] + shift;
        outside |= lane_bits[k] & (0 - (((out[k] - low) | (room - (out[k] - low))) >> 63));
    }
    return outside;
}

/* A straight run of lanes is inside if its two ends are. */
static bool check_affine(const context *c, const reach *r, uint64_t mask, const region *target)
{
    const uint64_t stride = r->pointers->stride, start = r->pointers->base + r->offset - target->pointer;
    const uint64_t first = start + first_lane(mask) * stride,
                   last = start + (63U - (unsigned)__builtin_clzll(mask)) * stride;
    const uint64_t furthest = first > last ? first : last, limit = UINT64_C(1) << POINTER_TAG_SHIFT;
    return (furthest < target->bytes && furthest + r->bytes <= target->bytes && stride + limit < 2 * limit) ||
           check_each_lane(c, r, mask, target);
}

/* Checks the lanes in `mask`, and sets out[k] to `base` plus lane k's offset in the region. */
static bool locate_lanes(const context *c, const reach *r, uint64_t mask, const region *target, uint64_t base,
                         uint64_t *out)
{
    const uint64_t shift = r->offset - target->pointer + base;
    if (c->interpreter->is_reference) {
        for (unsigned k = 0; k < c->lanes; k++)
            out[k] = lane_of(r->pointers, k) + shift;
        return check_each_lane(c, r, mask, target);
    }
    if (r->pointers->is_affine) {
        const uint64_t start = r->pointers->base + shift, stride = r->pointers->stride;
        const size_t count = c->lanes;
        SET_LANES(start + lane_numbers[k] * stride);
        return check_affine(c, r, mask, target);
    }
    const uint64_t outside =
        shift_lanes(r->pointers->lane, shift, base, target->bytes - r->bytes, padded_lanes(c->lanes), out);
    return (!(outside & mask) && target->bytes >= r->bytes) || check_each_lane(c, r, mask, target);
}

/* For a pointer that could be into any of several regions. */
RARE static bool fill_from_tags(const context *c, const reach *r, mw_space space, bool is_one_space,
                                mw_event *event)
{
    uint64_t left = event->mask;
    event->mask = 0;
    event->is_affine = false;
    while (left) {
        region *target;
        const uint64_t same = lanes_in_region(c, r, left, &target);
        left &= ~same;
        if (!check_each_lane(c, r, same, target && (!is_one_space || target->space == space) ? target : NULL))
            return false;
        if (!target || target->space != space)
            continue;
        event->mask |= same;
        FOR_EACH_LANE (lane, same)
            event->address[lane] = lane_of(r->pointers, lane) + r->offset - target->pointer + target->base;
    }
    return true;
}

static bool fill_from_pointer(const context *c, const step *s, const request_plan *request, mw_event *event)
{
    const interpreter *m = c->interpreter;
    const reach r = {value_at(c, s->in[0]), request->offset, request->width_bytes, s->source};
    if (request->region == IR_NONE)
        return fill_from_tags(c, &r, request->space, request->is_one_space, event);
    const region *target = &m->regions[request->region];
    event->is_affine = r.pointers->is_affine && !(request->hides_uniformity && r.pointers->stride == 0);
    event->stride = event->is_affine ? (int64_t)r.pointers->stride : 0;
    if (!event->is_affine)
        return locate_lanes(c, &r, event->mask, target, target->base, event->address);
    event->address[0] = r.pointers->base + r.offset - target->pointer + target->base;
    return check_affine(c, &r, event->mask, target);
}

static void align_down(mw_event *event, uint64_t alignment_bytes, unsigned lanes)
{
    if (event->is_affine && (uint64_t)event->stride % alignment_bytes == 0)
        lanes = 1;
    for (unsigned k = lanes; k-- > 0;)
        event->address[k] = mw_lane_address(event, k) / alignment_bytes * alignment_bytes;
    event->is_affine &= lanes == 1;
}

MW_VECTORISED MW_FLATTENED bool mw_place_request(const context *c, const step *s, const request_plan *request,
                                                 mw_event *event)
{
    if (!fill_from_pointer(c, s, request, event))
        return false;
    if (request->alignment_bytes && event->mask)
        align_down(event, request->alignment_bytes, c->lanes);
    return true;
}

/* Where a region is for a lane, or NULL if its stores go to the overlay. */
static uint8_t *storage_of(const context *c, const region *target, uint64_t lane)
{
    const interpreter *m = c->interpreter;
    if (target->space == MW_LOCAL)
        return (uint8_t *)c->group + m->local_at + target->storage_offset;
    if (target->space == MW_PRIVATE && !target->data)
        return (uint8_t *)c->warp + m->private_at + lane * m->item_bytes + target->storage_offset;
    return target->carried;
}

static uint64_t read_bytes(const uint8_t *from, unsigned bytes)
{
    uint64_t value = 0;
    if (bytes == 4) /* by far the commonest, and one move when its size is known */
        memcpy(&value, from, 4);
    else
        memcpy(&value, from, bytes);
    return value;
}

/* The case's contents at `count` offsets. They are computed a scalar at a time, so an access that is not
 * exactly one scalar is cut out of, or put together from, those that it overlaps. */
RARE static bool read_contents(const region *target, const uint64_t *offsets, size_t count, unsigned bytes,
                               uint64_t *values, mw_error *error)
{
    const unsigned size = target->scalar_bytes, shift = (unsigned)__builtin_ctz(size);
    uint64_t indices[MW_MAX_LANES], scalars[MW_MAX_LANES], misaligned = 0;
    for (size_t k = 0; k < count; k++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): a warp has a lane */
        indices[k] = offsets[k] >> shift;
        misaligned |= offsets[k] & (size - 1);
    }
    if (!mw_contents_gather(target->contents, indices, count, values, error))
        return false;
    if (!misaligned && bytes == size)
        return true;
    for (size_t k = 0; k < count; k++)
        values[k] >>= 8 * (offsets[k] & (size - 1));
    for (unsigned passed = size; passed < bytes + misaligned; passed += size) {
        for (size_t k = 0; k < count; k++)
            indices[k] += passed < bytes + (offsets[k] & (size - 1));
        if (!mw_contents_gather(target->contents, indices, count, scalars, error))
            return false;
        for (size_t k = 0; k < count; k++)
            if (passed < bytes + (offsets[k] & (size - 1)))
                values[k] |= scalars[k] << 8 * (passed - (offsets[k] & (size - 1)));
    }
    for (size_t k = 0; k < count; k++)
        values[k] &= ir_mask(8 * bytes);
    return true;
}

/* Whether each lane in `mask` reads one whole scalar. The others get the index 0, which never fails. */
static bool index_scalars(const region *target, const uint64_t *restrict offsets, uint64_t mask, size_t count,
                          uint64_t *restrict indices)
{
    const uint64_t shift = (uint64_t)__builtin_ctz(target->scalar_bytes);
    uint64_t seen = 0;
    for (size_t k = 0; k < count; k++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): masked off in a spare lane */
        const uint64_t offset = offsets[k] & (0 - (uint64_t)((mask & lane_bits[k]) != 0));
        indices[k] = offset >> shift;
        seen |= offset;
    }
    return (seen & (target->scalar_bytes - 1)) == 0;
}

static bool gather_scalars(const region *target, const uint64_t *indices, uint64_t mask, size_t count,
                           uint64_t *out, mw_error *error)
{
    _Alignas(64) uint64_t values[MW_MAX_LANES];
    if (mask == ir_mask((unsigned)count))
        return mw_contents_gather(target->contents, indices, count, out, error);
    if (!mw_contents_gather(target->contents, indices, count, values, error))
        return false;
    blend_lanes(values, mask, count, out);
    return true;
}

/* What the lanes in `mask` would read had nothing been stored to global memory. */
static bool read_originals(const context *c, const region *target, const uint64_t *offsets, uint64_t mask,
                           unsigned bytes, uint64_t *out)
{
    if (!target->contents) {
        FOR_EACH_LANE (lane, mask)
            out[lane] = read_bytes(
                (target->data ? target->data : storage_of(c, target, lane)) + offsets[lane], bytes);
        return true;
    }
    _Alignas(64) uint64_t indices[MW_MAX_LANES];
    const size_t span = padded_lanes(64 - (unsigned)__builtin_clzll(mask));
    if (!c->interpreter->is_reference && bytes == target->scalar_bytes &&
        __builtin_popcountll(mask) > FEW_LANES && index_scalars(target, offsets, mask, span, indices))
        return gather_scalars(target, indices, mask, span, out, c->error);
    uint64_t packed[MW_MAX_LANES], values[MW_MAX_LANES];
    size_t count = 0;
    FOR_EACH_LANE (lane, mask)
        packed[count++] = offsets[lane];
    if (!read_contents(target, packed, count, bytes, values, c->error))
        return false;
    count = 0;
    FOR_EACH_LANE (lane, mask)
        out[lane] = values[count++];
    return true;
}

static void start_overlay(const interpreter *m, region *target)
{
    for (size_t k = 0; target->owner && k < m->kernel->region_count; k++)
        m->regions[k].is_overlaid |= m->regions[k].owner == target->owner;
    target->is_overlaid = true;
}

static bool write_lane(const context *c, region *target, uint64_t lane, uint64_t offset, unsigned bytes,
                       uint64_t value)
{
    uint8_t *storage = storage_of(c, target, lane);
    if (!storage) {
        overlay *stores = &c->interpreter->stores;
        const size_t before = stores->count;
        if (!target->is_overlaid)
            start_overlay(c->interpreter, target);
        const bool ok = mw_overlay_store(stores, target->base + offset, bytes, value, c->error);
        c->warp->sampling.steps += stores->count > before ? NEW_WORD_STEPS : 0;
        return ok;
    }
    if (bytes == 4)
        memcpy(storage + offset, &value, 4);
    else
        memcpy(storage + offset, &value, bytes);
    return true;
}

static uint64_t read_current(const context *c, const region *target, uint64_t offset, unsigned bytes,
                             uint64_t original)
{
    return target->is_overlaid
               ? mw_overlay_load(&c->interpreter->stores, target->base + offset, bytes, original)
               : original;
}

/* Lanes take their turns in order. */
static bool update(const context *c, const step *s, region *target, const uint64_t *offsets, uint64_t mask)
{
    const ir_operation combine = {(uint8_t)s->how.detail, s->how.bits, s->how.bits, 0};
    const unsigned bytes = s->how.bits / 8U;
    const warp_value *given = value_at(c, s->in[1]), *expected = value_at(c, s->in[2]);
    uint64_t *old = value_at(c, s->out)->lane;
    FOR_EACH_LANE (lane, mask) {
        const uint8_t *storage = storage_of(c, target, lane);
        old[lane] = storage ? read_bytes(storage + offsets[lane], bytes)
                            : read_current(c, target, offsets[lane], bytes, old[lane]);
        uint64_t value = lane_of(given, lane);
        if (combine.op == OP_EQ && old[lane] != lane_of(expected, lane))
            continue;
        if (combine.op != OP_EQ && combine.op != OP_ZEXT)
            value = mw_ir_evaluate(combine, old[lane], value, 0);
        if (!write_lane(c, target, lane, offsets[lane], bytes, value))
            return false;
    }
    return true;
}

static bool move_in_region(const context *c, const step *s, const reach *r, region *target, uint64_t mask)
{
    _Alignas(64) uint64_t offsets[MW_MAX_LANES];
    if (!locate_lanes(c, r, mask, target, 0, offsets))
        return false;
    c->warp->sampling.steps +=
        (uint32_t)__builtin_popcountll(mask) * (target->is_overlaid ? STORED_LANE_STEPS : 1);
    if (target->is_overlaid)
        mw_overlay_expect(&c->interpreter->stores, target->base, offsets, mask, s->how.op != OP_LOAD);
    if (s->how.op == OP_STORE) {
        FOR_EACH_LANE (lane, target->is_kept ? mask : 0)
            if (!write_lane(c, target, lane, offsets[lane], r->bytes, lane_of(value_at(c, s->in[1]), lane)))
                return false;
        return true;
    }
    warp_value *out = value_at(c, s->out);
    const bool is_same_everywhere = s->how.op == OP_LOAD && is_uniform(r->pointers) &&
                                    !c->interpreter->is_reference &&
                                    (target->space != MW_PRIVATE || target->data || c->lanes == 1);
    out->is_affine = false;
    mask = is_same_everywhere ? 1 : mask;
    FOR_EACH_LANE (lane, c->interpreter->launch->allows_overreads ? mask : 0) {
        if (!is_inside(target, offsets[lane], r->bytes)) {
            out->lane[lane] = 0;
            mask &= ~(UINT64_C(1) << lane);
        }
    }
    if (mask && !read_originals(c, target, offsets, mask, r->bytes, out->lane))
        return false;
    if (s->how.op == OP_ATOMIC)
        return update(c, s, target, offsets, mask);
    if (target->is_overlaid && !c->interpreter->is_reference)
        mw_overlay_load_lanes(&c->interpreter->stores, target->base, offsets, mask, r->bytes, out->lane);
    FOR_EACH_LANE (lane, c->interpreter->is_reference ? mask : 0)
        out->lane[lane] = read_current(c, target, offsets[lane], r->bytes, out->lane[lane]);
    if (is_same_everywhere)
        set_affine(out, out->lane[0], 0);
    return true;
}

MW_VECTORISED MW_FLATTENED bool mw_move_data(const context *c, const step *s)
{
    const interpreter *m = c->interpreter;
    const ir_instruction *access = &m->kernel->code[s->source];
    const reach r = {value_at(c, s->in[0]), access->constant, ir_access_bytes(access), s->source};
    uint64_t left = taking_lanes(c, s, ir_guard(access));
    if (!left && s->how.op == OP_LOAD)
        set_affine(value_at(c, s->out), 0, 0);
    while (left) {
        region *target = access->target.region == IR_NONE ? NULL : &m->regions[access->target.region];
        uint64_t same = left;
        if (!target) {
            same = lanes_in_region(c, &r, left, &target);
            if (!target || !(access->target.regions & ir_region_bit((size_t)(target - m->regions))))
                return check_each_lane(c, &r, same, NULL);
        }
        left &= ~same;
        if (!move_in_region(c, s, &r, target, same))
            return false;
    }
    return true;
}
