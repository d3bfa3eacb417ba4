/* Each work-item sums a run of a table, and may count itself in a bin. */
kernel void uneven(global const uint *restrict length, global const uint *restrict start, global const uint *restrict bin,
                   global const float *restrict table, global uint *restrict bins, global float *restrict sums, uint counts)
{
    const uint i = get_global_id(0);
    float sum = 0;
    for (uint j = 0; j < length[i]; j++)
        sum += table[start[i] + j];
    if (counts)
        atomic_inc(bins + bin[i]);
    sums[i] = sum;
}
