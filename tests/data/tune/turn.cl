/* Turns each tile over, through local memory. Without padding, the lanes of the second pass meet in one bank. */
kernel void turn(global const float *in, global float *out, int passes)
{
    local float tile[TILE][TILE + PAD];
    const size_t x = get_local_id(0), first = get_group_id(0) * TILE * TILE;
    for (int y = 0; y < TILE; y++)
        tile[y][x] = in[first + y * TILE + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int y = 0; y < TILE; y++) {
        float sum = 0;
        for (int k = 0; k < passes; k++)
            sum += tile[x][(y + k) % TILE];
        out[first + y * TILE + x] = sum;
    }
}
