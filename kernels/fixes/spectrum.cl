#define CHANNELS 1000

int channel_of(float energy, float gain)
{
    return clamp((int)(energy * gain), 0, CHANNELS - 1);
}

kernel void count_pulses(global const float *energies, global uint *spectrum, uint pulses, float gain)
{
    for (uint p = get_global_id(0); p < pulses; p += get_global_size(0))
        atomic_inc(&spectrum[channel_of(energies[p], gain)]);
}

kernel void count_pulses_locally(global const float *energies, global uint *spectrum, uint pulses, float gain)
{
    local uint mine[CHANNELS];
    for (int c = get_local_id(0); c < CHANNELS; c += get_local_size(0))
        mine[c] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint p = get_global_id(0); p < pulses; p += get_global_size(0))
        atomic_inc(&mine[channel_of(energies[p], gain)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int c = get_local_id(0); c < CHANNELS; c += get_local_size(0))
        atomic_add(&spectrum[c], mine[c]);
}
