#define CURVES 128
#define POINTS 8

#ifdef SWIZZLED
#define POINT(curve, k) tile[curve][(k) ^ ((curve) % POINTS)]
#else
#define POINT(curve, k) tile[curve][k]
#endif

// De Casteljau's steps, done in place, leave the control points of the part after the cut.
kernel void trim(global const float4 *restrict curves, global const float *restrict cuts,
                 global float4 *restrict trimmed, int degree)
{
    local float4 tile[CURVES][POINTS];
    const uint mine = get_local_id(0);
    const size_t first = get_group_id(0) * CURVES * POINTS;
    for (uint at = mine; at < CURVES * POINTS; at += CURVES)
        POINT(at / POINTS, at % POINTS) = curves[first + at];
    barrier(CLK_LOCAL_MEM_FENCE);
    const float t = cuts[get_global_id(0)];
    for (int left = degree; left > 0; left--)
        for (int k = 0; k < left; k++)
            POINT(mine, k) = (1 - t) * POINT(mine, k) + t * POINT(mine, k + 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint at = mine; at < CURVES * POINTS; at += CURVES)
        trimmed[first + at] = POINT(at / POINTS, at % POINTS);
}
