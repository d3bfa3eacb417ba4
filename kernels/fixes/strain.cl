kernel void vertical_strain(global const float4 *restrict displacement, global float4 *restrict strain, float per_metre)
{
    const int width = get_global_size(0), plane = width * get_global_size(1);
#ifdef BAND // in rows of groups
    const int turn = get_group_id(2) * get_num_groups(1) + get_group_id(1), planes = get_num_groups(2);
    const int z = turn / BAND % planes;
    const int y = (turn / (BAND * planes) * BAND + turn % BAND) * get_local_size(1) + get_local_id(1);
#else
    const int z = get_global_id(2), y = get_global_id(1);
#endif
    const int at = z * plane + y * width + get_global_id(0);
    global const float4 *u = displacement + at;
    strain[at] = per_metre * (75.0f / 64 * (u[3 * plane] - u[2 * plane]) - 25.0f / 384 * (u[4 * plane] - u[plane]) +
                              3.0f / 640 * (u[5 * plane] - u[0]));
}
