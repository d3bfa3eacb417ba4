/* Blocks of 34 bytes (a half scale and 32 signed bytes) expand to halves, eight for each work-item. */
kernel void expand(global const uchar *restrict packed, global half *restrict out)
{
    const size_t i = get_global_id(0);
    global const uchar *block = packed + i / 4 * 34;
    const float scale = vload_half(0, (global const half *)block);
    uint4 bits;
    for (int k = 0; k < 8; k++)
        vstore_half(scale * (char)block[2 + i % 4 * 8 + k], k, (half *)&bits);
    ((global uint4 *)out)[i] = bits;
}
