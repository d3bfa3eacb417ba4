// Each work-item marches through `planes` planes, and keeps its column in registers. The input has a halo: one point
// in y and z, and 32 in x, which keeps its rows aligned. `tile` holds a plane of the group with its halo.
kernel void stencil(global const float *restrict in, global float *restrict out, local float *tile, int nx, int ny,
                    int planes)
{
    const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2) * planes;
    const int row = nx + 64, plane = row * (ny + 2);
    int at = (z + 1) * plane + (y + 1) * row + x + 32;
    float below = in[at - plane], here = in[at];
    for (int k = 0; k < planes; k++, at += plane) {
        const float above = in[at + plane];
#if TILED
        const int lx = get_local_id(0), ly = get_local_id(1), bx = get_local_size(0), by = get_local_size(1);
        const int pitch = bx + 2, mine = (ly + 1) * pitch + lx + 1;
        tile[mine] = here;
        if (lx == 0)
            tile[mine - 1] = in[at - 1];
        if (lx == bx - 1)
            tile[mine + 1] = in[at + 1];
        if (ly == 0)
            tile[mine - pitch] = in[at - row];
        if (ly == by - 1)
            tile[mine + pitch] = in[at + row];
        barrier(CLK_LOCAL_MEM_FENCE);
        const float around = tile[mine - 1] + tile[mine + 1] + tile[mine - pitch] + tile[mine + pitch];
        barrier(CLK_LOCAL_MEM_FENCE);
#else
        const float around = in[at - 1] + in[at + 1] + in[at - row] + in[at + row];
#endif
        out[((z + k) * ny + y) * nx + x] = 0.4f * here + 0.1f * (around + below + above);
        below = here;
        here = above;
    }
}
