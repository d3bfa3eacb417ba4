kernel void expand(global const uchar *restrict codes, global short *restrict samples)
{
    const int i = get_global_id(0), code = ~codes[i];
    const int size = ((((code & 15) << 3) + 132) << (code >> 4 & 7)) - 132;
    samples[i] = code & 128 ? -size : size;
}

kernel void expand_eight(global const uchar8 *restrict codes, global short8 *restrict samples)
{
    const int i = get_global_id(0);
    const int8 code = ~convert_int8(codes[i]);
    const int8 size = ((((code & 15) << 3) + 132) << (code >> 4 & 7)) - 132;
    samples[i] = convert_short8((code & 128) != 0 ? -size : size);
}
