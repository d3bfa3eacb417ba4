#define SHELLS 200
#define PARTNERS 32

kernel void count_shells(global const float4 *restrict atoms, global uint *shells, int count,
                         float per_length)
{
#ifdef PRIVATISED
    local uint counts[SHELLS];
    for (int s = get_local_id(0); s < SHELLS; s += get_local_size(0))
        counts[s] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    global uint *counts = shells;
#endif
    const int i = get_global_id(0);
    if (i < count) {
        const float3 here = atoms[i].xyz;
        for (int j = i + 1; j < min(i + 1 + PARTNERS, count); j++) {
            const float3 apart = atoms[j].xyz - here;
            const uint shell = sqrt(dot(apart, apart)) * per_length;
            if (shell < SHELLS)
                atomic_inc(&counts[shell]);
        }
    }
#ifdef PRIVATISED
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int s = get_local_id(0); s < SHELLS; s += get_local_size(0))
        if (counts[s])
            atomic_add(&shells[s], counts[s]);
#endif
}
