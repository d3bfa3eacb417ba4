#define GROUP 256

kernel void difference(global const int *now, global const int *earlier, global uint *total)
{
    const size_t pixel = get_global_id(0);
    atomic_add(total, abs(now[pixel] - earlier[pixel]));
}

kernel void difference_by_group(global const int *now, global const int *earlier, global uint *total)
{
    local uint part[GROUP];
    const size_t pixel = get_global_id(0);
    const int id = get_local_id(0);
    part[id] = abs(now[pixel] - earlier[pixel]);
    for (int active = GROUP / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < active)
            part[id] += part[id + active];
    }
    if (id == 0)
        atomic_add(total, part[0]);
}
