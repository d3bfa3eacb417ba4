/* Reports the copies and fills that the driver accepts. One of several rows counts as all from its first byte
 * to its last. */
#include "measure/capture/cuda/injection.h"

/* A hook's detail is the size of a fill's element, with this if the last parameter is a stream. */
enum { HAS_STREAM = 8 };
enum { DEVICE_MEMORY = 2, UNIFIED_MEMORY = 4 };

/* `stream` is read only if the call has one. */
static bool has_effect(const mw_driver_call *call, const cu_handle *stream)
{
    return call->has_succeeded && mw_agent_is_watched() &&
           !(call->detail & HAS_STREAM && mw_injected_is_capturing(mw_injected_stream(call, *stream)));
}

static bool is_on_device(uint64_t address, mw_place *place)
{
    return mw_injected_find(address, place) && place->placement != MW_IN_HOST;
}

static void report(uint64_t address, uint64_t bytes, mw_copy_kind kind)
{
    mw_place start;
    if (is_on_device(address, &start))
        mw_agent_copied(start, bytes, kind);
}

static void report_sides(uint64_t to, uint64_t to_bytes, uint64_t from, uint64_t from_bytes)
{
    mw_place place;
    report(from, from_bytes, is_on_device(to, &place) ? MW_COPY_READS : MW_COPY_DOWNLOADS);
    report(to, to_bytes, is_on_device(from, &place) ? MW_COPY_WRITES : MW_COPY_UPLOADS);
}

static void report_copy(uint64_t to, uint64_t from, uint64_t bytes)
{
    report_sides(to, bytes, from, bytes);
}

static void copied(const mw_driver_call *call)
{
    const struct {
        uint64_t to, from, bytes;
        cu_handle stream;
    } *p = call->parameters;
    if (has_effect(call, &p->stream))
        report_copy(p->to, p->from, p->bytes);
}

static void copied_to_peer(const mw_driver_call *call)
{
    const struct {
        uint64_t to, to_context, from, from_context, bytes;
        cu_handle stream;
    } *p = call->parameters;
    if (has_effect(call, &p->stream))
        report_copy(p->to, p->from, p->bytes);
}

/* A batch cannot be captured into a graph. */
static void copied_batch(const mw_driver_call *call)
{
    const struct {
        const uint64_t *to, *from, *bytes;
        size_t count;
    } *p = call->parameters;
    for (size_t k = 0; call->has_succeeded && k < p->count; k++)
        report_copy(p->to[k], p->from[k], p->bytes[k]);
}

typedef struct {
    uint64_t x, y;
    int type;
    uint64_t host, device, array, pitch;
} side_2d;

typedef struct {
    uint64_t x, y, z, level;
    int type;
    uint64_t host, device, array, context, pitch, height;
} side_3d;

typedef struct {
    uint64_t width, height, depth;
} extent;

/* The sides are from and to. */
static void report_box(const side_3d *sides, extent size)
{
    uint64_t starts[2], bytes[2];
    for (int k = 0; k < 2; k++) {
        const side_3d side = sides[k];
        starts[k] = side.type == DEVICE_MEMORY || side.type == UNIFIED_MEMORY
                        ? side.device + (side.z * side.height + side.y) * side.pitch + side.x
                        : 0;
        bytes[k] = ((size.depth - 1) * side.height + size.height - 1) * side.pitch + size.width;
    }
    if (size.width && size.height && size.depth)
        report_sides(starts[1], bytes[1], starts[0], bytes[0]);
}

static void copied_2d(const mw_driver_call *call)
{
    const struct {
        const struct {
            side_2d sides[2]; /* from and to */
            uint64_t width, height;
        } * copy;
        cu_handle stream;
    } *p = call->parameters;
    if (!has_effect(call, &p->stream))
        return;
    side_3d sides[2];
    for (int k = 0; k < 2; k++) {
        const side_2d *side = &p->copy->sides[k];
        sides[k] =
            (side_3d){side->x, side->y, .type = side->type, .device = side->device, .pitch = side->pitch};
    }
    report_box(sides, (extent){p->copy->width, p->copy->height, 1});
}

static void copied_3d(const mw_driver_call *call)
{
    const struct {
        const struct {
            side_3d sides[2];
            extent size;
        } * copy;
        cu_handle stream;
    } *p = call->parameters;
    if (has_effect(call, &p->stream))
        report_box(p->copy->sides, p->copy->size);
}

static void filled(const mw_driver_call *call)
{
    const struct {
        uint64_t to, padded_value, count;
        cu_handle stream;
    } *p = call->parameters;
    if (has_effect(call, &p->stream))
        report(p->to, p->count * (uint64_t)(call->detail % HAS_STREAM), MW_COPY_WRITES);
}

static void filled_2d(const mw_driver_call *call)
{
    const struct {
        uint64_t to, pitch, padded_value, width, height;
        cu_handle stream;
    } *p = call->parameters;
    if (has_effect(call, &p->stream) && p->width && p->height)
        report(p->to, (p->height - 1) * p->pitch + p->width * (uint64_t)(call->detail % HAS_STREAM),
               MW_COPY_WRITES);
}

const mw_driver_hook mw_copy_hooks[] = {{305, 408, NULL, copied, 0},          /* cuMemcpy */
                                        {276, 397, NULL, copied, 0},          /* cuMemcpyHtoD_v2 */
                                        {278, 398, NULL, copied, 0},          /* cuMemcpyDtoH_v2 */
                                        {280, 399, NULL, copied, 0},          /* cuMemcpyDtoD_v2 */
                                        {306, 418, NULL, copied, HAS_STREAM}, /* cuMemcpyAsync */
                                        {277, 421, NULL, copied, HAS_STREAM}, /* cuMemcpyHtoDAsync_v2 */
                                        {279, 422, NULL, copied, HAS_STREAM}, /* cuMemcpyDtoHAsync_v2 */
                                        {281, 423, NULL, copied, HAS_STREAM}, /* cuMemcpyDtoDAsync_v2 */
                                        {318, 409, NULL, copied_to_peer, 0},  /* cuMemcpyPeer */
                                        {319, 426, NULL, copied_to_peer, HAS_STREAM}, /* cuMemcpyPeerAsync */
                                        {776, 777, NULL, copied_batch, 0},            /* cuMemcpyBatchAsync */
                                        {796, 797, NULL, copied_batch, 0},        /* cuMemcpyBatchAsync_v2 */
                                        {287, 405, NULL, copied_2d, 0},           /* cuMemcpy2D_v2 */
                                        {288, 406, NULL, copied_2d, 0},           /* cuMemcpy2DUnaligned_v2 */
                                        {289, 424, NULL, copied_2d, HAS_STREAM},  /* cuMemcpy2DAsync_v2 */
                                        {290, 407, NULL, copied_3d, 0},           /* cuMemcpy3D_v2 */
                                        {291, 425, NULL, copied_3d, HAS_STREAM},  /* cuMemcpy3DAsync_v2 */
                                        {320, 410, NULL, copied_3d, 0},           /* cuMemcpy3DPeer */
                                        {321, 427, NULL, copied_3d, HAS_STREAM},  /* cuMemcpy3DPeerAsync */
                                        {249, 411, NULL, filled, 1},              /* cuMemsetD8_v2 */
                                        {250, 412, NULL, filled, 2},              /* cuMemsetD16_v2 */
                                        {251, 413, NULL, filled, 4},              /* cuMemsetD32_v2 */
                                        {216, 428, NULL, filled, 1 | HAS_STREAM}, /* cuMemsetD8Async */
                                        {218, 429, NULL, filled, 2 | HAS_STREAM}, /* cuMemsetD16Async */
                                        {220, 430, NULL, filled, 4 | HAS_STREAM}, /* cuMemsetD32Async */
                                        {252, 414, NULL, filled_2d, 1},           /* cuMemsetD2D8_v2 */
                                        {253, 415, NULL, filled_2d, 2},           /* cuMemsetD2D16_v2 */
                                        {254, 416, NULL, filled_2d, 4},           /* cuMemsetD2D32_v2 */
                                        {222, 431, NULL, filled_2d, 1 | HAS_STREAM}, /* cuMemsetD2D8Async */
                                        {224, 432, NULL, filled_2d, 2 | HAS_STREAM}, /* cuMemsetD2D16Async */
                                        {226, 433, NULL, filled_2d, 4 | HAS_STREAM}, /* cuMemsetD2D32Async */
                                        {0}};
