#define TILE 128

float3 pull(float4 on, float4 from, float softening)
{
    const float3 d = from.xyz - on.xyz;
    const float inverse = native_rsqrt(d.x * d.x + (d.y * d.y + (d.z * d.z + softening)));
    return d * (from.w * inverse * inverse * inverse);
}

kernel __attribute__((reqd_work_group_size(TILE, 1, 1))) void
gravity(global const float4 *restrict bodies, global float4 *restrict accelerations, float softening)
{
    local float4 others[TILE];
    const uint id = get_global_id(0), items = get_global_size(0);
    const float4 first = bodies[id], second = bodies[items + id];
    float3 on_first = 0, on_second = 0;
    for (uint start = 0; start < 2 * items; start += TILE) {
        others[get_local_id(0)] = bodies[start + get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 16
        for (int k = 0; k < TILE; k++) {
            on_first += pull(first, others[k], softening);
            on_second += pull(second, others[k], softening);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    accelerations[id] = (float4)(on_first, 0);
    accelerations[items + id] = (float4)(on_second, 0);
}
