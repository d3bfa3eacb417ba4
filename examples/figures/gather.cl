kernel void gather(global const uint *index, global const T *table, global T *out)
{
    const size_t i = get_global_id(0);
    out[i] = table[index[i]];
}
