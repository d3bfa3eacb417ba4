kernel void to_rgba(global const uchar *restrict luma, global const uchar *restrict blue,
                    global const uchar *restrict red, global uchar4 *restrict rgba, int width)
{
    const int row = get_global_id(ROW), column = get_global_id(COLUMN);
    const int coarse = row / 2 * (width / 2) + column / 2;
    const float y = 1.164f * (luma[row * width + column] - 16);
    const float u = blue[coarse] - 128, v = red[coarse] - 128;
    const float4 colour = (float4)(y + 1.793f * v, y - 0.213f * u - 0.533f * v, y + 2.112f * u, 255);
    rgba[row * width + column] = convert_uchar4_sat(colour);
}
