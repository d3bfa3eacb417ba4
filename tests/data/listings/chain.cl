// The source of chain-gfxNNN.s: the options of trace/kernel/vendor/amdgpu.c, and the debugging sections cut off.
kernel void chain(global uint4 *data, constant uint *table, global uint *counter)
{
    local uint tile[256];
    uint frame[80];
    const size_t id = get_global_id(0);
    const uint first = table[get_group_id(0)];
    uint left;
    do {
        const uint4 x = data[id];
        const ushort y = ((global ushort *)counter)[id + 9];
        frame[x.y & 63] = x.x + x.z + x.w;
        tile[get_local_id(0)] = y + first;
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint z = tile[x.x & 255];
        frame[7] = z;
        const uint w = frame[z & 63];
        left = atomic_add(counter, w);
        atomic_or(counter + 1, z);
    } while (left);
}
