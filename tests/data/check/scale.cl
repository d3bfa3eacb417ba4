kernel void scale(global const float *in, global const float *gain, global float *out, global uint *counts)
{
    local float tile[2048];
    const size_t i = get_global_id(0), own = get_local_id(0);
    tile[own] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = tile[own ^ 1];
    sum += in[i + 32];
    if (get_group_id(0) == 0)
        sum *= gain[own];
    out[i] = sum;
}
