/* Groups take turns over `slices` interleaved slices of 512 KiB, so that an SM's L1 never helps. */
kernel void sum(global const double *restrict data, global double *restrict out, uint slices)
{
    global const double *at = data + get_group_id(0) % slices * 2048 + get_local_id(0);
    double total = 0;
    for (int k = 0; k < 32; k++, at += slices * 2048)
        total += at[0] * at[1024];
    if (total < 0)
        out[0] = total;
}
