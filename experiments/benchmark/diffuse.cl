/* One step of diffusion on a grid. A work-item walks down `rows` rows, and keeps its column's neighbours in registers. */
kernel void diffuse(global const float *restrict in, global float *restrict out, int nx, int ny, int rows)
{
    const int x = get_global_id(0), top = get_global_id(1) * rows;
    if (x >= nx || top >= ny)
        return;
    const int left = max(x - 1, 0), right = min(x + 1, nx - 1), end = min(top + rows, ny);
    float above = in[max(top - 1, 0) * nx + x], here = in[top * nx + x];
    for (int y = top; y < end; y++) {
        const float below = in[min(y + 1, ny - 1) * nx + x];
        out[y * nx + x] = 0.6f * here + 0.1f * (above + below + in[y * nx + left] + in[y * nx + right]);
        above = here;
        here = below;
    }
}
