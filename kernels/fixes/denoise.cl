#define BAND 128

kernel void denoise(global const float4 *restrict noisy, global float4 *restrict clean)
{
#ifdef IN_BANDS
    const uint group = get_group_id(1) * get_num_groups(0) + get_group_id(0), in_band = BAND * get_num_groups(1);
    const uint tile = group / in_band * BAND + group % BAND, frame = group % in_band / BAND;
#else
    const uint tile = get_group_id(0), frame = get_group_id(1);
#endif
    const size_t size = get_global_size(0), at = frame * size + tile * get_local_size(0) + get_local_id(0);
    clean[at] = 0.1f * (noisy[at] + noisy[at + 4 * size]) + 0.2f * (noisy[at + size] + noisy[at + 3 * size]) +
                0.4f * noisy[at + 2 * size];
}
