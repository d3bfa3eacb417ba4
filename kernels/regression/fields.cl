/* Stencils and changes of layout, on grids of side n. */

/* An acoustic wave, eighth order in space; the new field replaces the oldest. */
kernel void wave(global const float *restrict now, global float *restrict other, global const float *restrict speed, int n)
{
    const int x = get_global_id(0), y = get_global_id(1), at = y * n + x;
    if (x < 4 || y < 4 || x >= n - 4 || y >= n - 4)
        return;
    const float weights[] = {1.6f, -0.2f, 0.0254f, -0.0018f};
    float curve = -5.69f * now[at];
    for (int d = 1; d <= 4; d++)
        curve += weights[d - 1] * (now[at - d] + now[at + d] + now[at - d * n] + now[at + d * n]);
    other[at] = 2 * now[at] - other[at] + speed[at] * curve;
}

/* Conway's game on a torus, a byte for each cell. */
kernel void life(global const uchar *restrict in, global uchar *restrict out, int n)
{
    const int x = get_global_id(0), y = get_global_id(1);
    int alive = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            alive += in[((y + dy) & (n - 1)) * n + ((x + dx) & (n - 1))];
    out[y * n + x] = alive == 3 || (alive == 4 && in[y * n + x]);
}

/* Unrolls each 3 by 3 patch into a column, with `step` between patches. */
kernel void patches(global const float *restrict image, global float *restrict columns, int n, int step)
{
    const int x = get_global_id(0), y = get_global_id(1), side = get_global_size(0);
    for (int k = 0; k < 9; k++)
        columns[(k * side + y) * side + x] = image[(y * step + k / 3) * n + x * step + k % 3];
}

/* From rows to Z order. */
kernel void to_morton(global const float *restrict in, global float *restrict out, int n)
{
    const uint x = get_global_id(0), y = get_global_id(1);
    uint2 bits = (uint2)(x, y);
    bits = (bits | bits << 8) & 0x00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f;
    bits = (bits | bits << 2) & 0x33333333;
    bits = (bits | bits << 1) & 0x55555555;
    out[bits.x | bits.y << 1] = in[y * n + x];
}

/* Swaps the first two axes of a tensor whose rows hold `width` floats. */
kernel void swap_axes(global const float *restrict in, global float *restrict out, int outer, int inner, int width)
{
    const int i = get_global_id(0), row = i / width;
    out[(row % inner * outer + row / inner) * width + i % width] = in[i];
}
