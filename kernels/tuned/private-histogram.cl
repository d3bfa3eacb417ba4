#define BINS 512

kernel __attribute__((reqd_work_group_size(BINS, 1, 1))) void
tally(global const float4 *restrict values, global uint *restrict counts, uint quads)
{
    local uint bins[BINS];
    bins[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint q = get_global_id(0); q < quads; q += get_global_size(0)) {
        const int4 bin = clamp(convert_int4(values[q] * BINS), 0, BINS - 1);
        atomic_inc(&bins[bin.x]);
        atomic_inc(&bins[bin.y]);
        atomic_inc(&bins[bin.z]);
        atomic_inc(&bins[bin.w]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&counts[get_local_id(0)], bins[get_local_id(0)]);
}
