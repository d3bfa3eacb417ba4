/* Each group copies runs of a table. It takes them from a counter, or else by its id. */
kernel void queue(global uint *next, global const uint *starts, global const float *in, global float *out, uint runs)
{
    local uint taken;
    for (uint own = get_group_id(0);; own += get_num_groups(0)) {
        if (get_local_id(0) == 0)
            taken = QUEUE ? atomic_inc(next) : own;
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint run = taken;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (run >= runs)
            return;
        for (uint k = starts[run] + get_local_id(0), end = starts[run + 1]; k < end; k += get_local_size(0))
            out[k] = in[k];
    }
}
