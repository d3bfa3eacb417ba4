/* Stages of a pipeline. Each work-item moves 16 bytes. */

kernel void produce(global float4 *out)
{
    out[get_global_id(0)] = (float4)(get_global_id(0)) * (float4)(0.11f, 0.13f, 0.17f, 0.19f);
}

/* The store, which is never made, keeps the load alive. */
kernel void consume(global const float4 *in, global float *found, int backwards)
{
    const size_t group = backwards ? get_num_groups(0) - 1 - get_group_id(0) : get_group_id(0);
    const float4 value = in[group * get_local_size(0) + get_local_id(0)];
    if (value.x + value.y + value.z + value.w < 0)
        *found = 1;
}

kernel void transform(global const float4 *in, global float4 *out)
{
    out[get_global_id(0)] = in[get_global_id(0)].yzwx;
}
