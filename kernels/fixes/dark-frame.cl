kernel void subtract_black(global const ushort *raw, global ushort *level, ushort black, uint pixels)
{
    for (uint p = get_global_id(0); p < pixels; p += get_global_size(0))
        level[p] = max(raw[p], black) - black;
}

kernel void subtract_black_by_eight(global const ushort8 *raw, global ushort8 *level, ushort black, uint pixels)
{
    for (uint p = get_global_id(0); p < pixels / 8; p += get_global_size(0))
        level[p] = max(raw[p], (ushort8)black) - (ushort8)black;
}
