kernel void evaluate(global const uint *restrict segment, global const float *restrict along,
                     global const float4 *restrict cubics, global float *restrict values, uint count)
{
    const uint i = get_global_id(0);
    if (i < count) {
        const float4 c = cubics[segment[i]];
        const float t = along[i];
        values[i] = ((c.w * t + c.z) * t + c.y) * t + c.x;
    }
}
