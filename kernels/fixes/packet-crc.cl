/* The packets are interleaved, word by word. */
kernel void packet_crc(global const uint *restrict words, SPACE const uint *restrict remainders,
                       global uint *restrict checks, uint length)
{
    const uint packet = get_global_id(0), packets = get_global_size(0);
    uint crc = ~0u;
    for (uint w = 0; w < length; w++) {
        crc ^= words[w * packets + packet];
        for (int byte = 0; byte < 4; byte++)
            crc = remainders[crc & 255] ^ (crc >> 8);
    }
    checks[packet] = ~crc;
}
