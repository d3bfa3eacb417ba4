// A rectangle is its left, top, width and height.
uint clipped_area(int4 r, int width, int height)
{
    return max(0, min(r.x + r.z, width) - max(r.x, 0)) * max(0, min(r.y + r.w, height) - max(r.y, 0));
}

kernel void covered(global const int4 *restrict rectangles, global uint *pixels, int width, int height)
{
    atomic_add(pixels, clipped_area(rectangles[get_global_id(0)], width, height));
}

kernel void covered_by_groups(global const int4 *restrict rectangles, global uint *pixels, int width, int height)
{
    local uint areas[256];
    const int id = get_local_id(0);
    areas[id] = clipped_area(rectangles[get_global_id(0)], width, height);
    for (int reach = 128; reach > 0; reach /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < reach)
            areas[id] += areas[id + reach];
    }
    if (id == 0)
        atomic_add(pixels, areas[0]);
}
