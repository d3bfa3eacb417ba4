/* Ways of using a table of `count` elements, beside a streamed input and output. */
kernel void reuse(global const uint *index, global const float *table, global float *out, uint count)
{
    const uint i = get_global_id(0), side = 256;
    if (WAY == 0) /* at random */
        out[i] = table[index[i]];
    else if (WAY == 1) /* over and over, in order */
        out[i] = table[i % count] + index[i];
    else if (WAY == 2) /* once, as in a transposition */
        out[i] = table[i % side * side + i / side] + index[i];
    else /* one coefficient */
        out[i] = table[0] * index[i];
}
