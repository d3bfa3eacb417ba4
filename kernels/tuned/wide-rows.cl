kernel void look_up(global const uint *restrict ids, global const float4 *restrict table,
                    global float4 *restrict rows)
{
    rows[get_global_id(0)] = table[ids[get_group_id(0)] * get_local_size(0) + get_local_id(0)];
}
