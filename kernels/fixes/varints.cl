kernel void reserve(global const uint *restrict numbers, global uint *restrict offsets, global uint *used,
                    uint count)
{
    const uint i = get_global_id(0);
    const uint bytes = i < count ? (38 - clz(numbers[i] | 1)) / 7 : 0;
#ifdef BY_GROUP
    local uint wanted, base;
    if (get_local_id(0) == 0)
        wanted = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint within = atomic_add(&wanted, bytes);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        base = atomic_add(used, wanted);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < count)
        offsets[i] = base + within;
#else
    if (i < count)
        offsets[i] = atomic_add(used, bytes);
#endif
}
