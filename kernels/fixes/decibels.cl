float level(float power, float lowest)
{
    return fmax(3.0103f * native_log2(power), lowest);
}

kernel void power_of(global const float2 *restrict samples, global float *restrict power)
{
    const int i = get_global_id(0);
    power[i] = dot(samples[i], samples[i]);
}

kernel void to_decibels(global const float *restrict power, global float *restrict levels, float lowest)
{
    const int i = get_global_id(0);
    levels[i] = level(power[i], lowest);
}

kernel void power_in_decibels(global const float2 *restrict samples, global float *restrict levels, float lowest)
{
    const int i = get_global_id(0);
    levels[i] = level(dot(samples[i], samples[i]), lowest);
}
