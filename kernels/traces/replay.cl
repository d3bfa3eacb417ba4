/* Replays a trace's global accesses. Each warp walks its own stretch of `requests`; engine/inputs/replay.c
 * writes them, and names the bits. With `live` at 0 it only walks, which shows what the replay itself costs. */
#define OFFSET_BITS 48
#define IS_LISTED (1ul << 56)
#define WAITS (1ul << 57)
#define INACTIVE ((OFFSET)-1)
#define IN_FLIGHT 4

/* An operation is an access (0 load, 1 store, 2 atomic) times 8, plus the logarithm of its width. OPERATIONS has
 * a bit for each that the trace uses, so that the others cost nothing. */
#define IS(code) ((OPERATIONS >> (code) & 1) && operation == (code))

static uint4 access(global uchar *at, uint operation, uint value)
{
    uint4 loaded = 0;
    if (IS(0))
        loaded.x = *at;
    if (IS(1))
        loaded.x = *(global ushort *)at;
    if (IS(2))
        loaded.x = *(global uint *)at;
    if (IS(3))
        loaded.xy = *(global uint2 *)at;
    if (IS(4))
        loaded = *(global uint4 *)at;
    if (IS(8))
        *at = (uchar)value;
    if (IS(9))
        *(global ushort *)at = (ushort)value;
    if (IS(10))
        *(global uint *)at = value;
    if (IS(11))
        *(global uint2 *)at = (uint2)(value, ~value);
    if (IS(12))
        *(global uint4 *)at = (uint4)(value, ~value, value * 3, value * 5);
    if (IS(18))
        loaded.x = atomic_add((global uint *)at, value);
    return loaded;
}

kernel void replay(global uchar *memory, global const uint *starts, global const ulong2 *requests,
                   global const OFFSET *lists, uint live, uint zero)
{
    const uint lane = get_local_id(0) % LANES;
    const size_t warp = get_group_id(0) * WARPS + get_local_id(0) / LANES;
    const uint end = starts[warp + 1];
    uint4 sum = 0, pending[IN_FLIGHT] = {0};
    for (uint first = starts[warp]; first < end; first += IN_FLIGHT) {
#pragma unroll
        for (uint k = 0; k < IN_FLIGHT; k++) {
            if (first + k >= end)
                break;
            const ulong2 request = requests[first + k];
            OFFSET offset = (OFFSET)(request.x & ((1ul << OFFSET_BITS) - 1)) + lane * (OFFSET)request.y;
            if (request.x & IS_LISTED)
                offset = lists[request.y + lane];
            const bool active = live && offset != INACTIVE;
            sum += pending[k];
            if (request.x & WAITS) { /* `zero` makes the address depend on every earlier load */
                const uint4 all = sum + pending[0] + pending[1] + pending[2] + pending[3];
                offset += (all.x ^ all.y ^ all.z ^ all.w) & zero;
            }
            if (active)
                pending[k] = access(memory + offset, request.x >> OFFSET_BITS & 31, (uint)offset * 2654435761u);
            else
                sum.x += (uint)offset;
        }
    }
    sum += pending[0] + pending[1] + pending[2] + pending[3];
    if ((sum.x ^ sum.y ^ sum.z ^ sum.w) & zero)
        memory[0] = 1;
}
