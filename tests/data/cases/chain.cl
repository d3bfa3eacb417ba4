kernel void count(global uint *out, uint step)
{
    out[get_global_id(0)] = get_global_id(0) * step;
}

kernel void twice(global const uint *in, global uint *out)
{
    out[get_global_id(0)] = 2 * in[get_global_id(0)];
}

kernel void gather(global const uint *index, global const float *table, global float *out)
{
    out[get_global_id(0)] = table[index[get_global_id(0)]];
}

/* With `to` and `from` the same buffer, the load sees the store. */
kernel void echo(global uint *to, global const uint *from, global float *out)
{
    to[get_global_id(0)] = 1000 + get_global_id(0);
    out[from[get_global_id(0)]] = 0;
}

kernel void next(global const uint *in, global uint *out)
{
    out[get_global_id(0)] = in[get_global_id(0) + 1];
}
