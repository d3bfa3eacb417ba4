/* Streams that come back to their data, or wait for it more than once. */

/* Changes ARRAYS arrays in place. */
kernel void updating(global T *restrict data)
{
    const size_t i = get_global_id(0), n = get_global_size(0);
    T values[ARRAYS], sum = 0;
    for (int k = 0; k < ARRAYS; k++)
        sum += values[k] = data[i + k * n];
    for (int k = 0; k < ARRAYS; k++)
        data[i + k * n] = 0.25f * values[k] + 0.0625f * sum;
}

/* Follows `hops` arrays of indices that lead straight on, and writes ARRAYS arrays. */
kernel void relaying(global const uint *restrict links, global uint *restrict to, uint hops, uint never)
{
    const size_t i = get_global_id(0), n = get_global_size(0);
    uint at = i;
    for (uint k = 0; k < hops; k++)
        at = links[at];
    for (int k = 0; k < ARRAYS; k++)
        to[i + k * n] = at;
    if (ARRAYS == 0 && at == never)
        to[0] = at;
}

/* A group reads its own block `passes` times, and writes it in the last. */
kernel void revisiting(global const float *from, global float *to, uint length, uint passes)
{
    const size_t first = get_group_id(0) * length;
    float sum = 0;
    for (uint pass = 1; pass < passes; pass++) {
        for (uint k = get_local_id(0); k < length; k += get_local_size(0))
            sum += from[first + k];
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    for (uint k = get_local_id(0); k < length; k += get_local_size(0))
        to[first + k] = from[first + k] * sum;
}

/* Each line that misses the L1 is then read there about ARRAYS times. */
kernel void rereading(global const float *restrict from, global float *restrict to, uint mask, uint step)
{
    const uint i = get_global_id(0) & mask;
    float sum = 0;
    for (uint k = 0; k < ARRAYS; k++)
        sum = sum * 0.5f + from[i + k * step];
    to[i] = sum;
}
