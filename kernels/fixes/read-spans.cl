// An edit is a length above four bits of kind. Kinds 0, 2, 3, 7 and 8 advance along the reference.
uint advance(uint edit)
{
    return (0x18d >> (edit & 15) & 1) * (edit >> 4);
}

kernel void spans(global const int *restrict first_edit, global const uint *restrict edits, global uint *restrict span)
{
    const int read = get_global_id(0), end = first_edit[read + 1];
    uint bases = 0;
    for (int k = first_edit[read]; k < end; k++)
        bases += advance(edits[k]);
    span[read] = bases;
}

kernel void spans_by_warp(global const int *restrict first_edit, global const uint *restrict edits,
                          global uint *restrict span)
{
    local uint partial[256];
    const int id = get_local_id(0), lane = id % 32, read = get_global_id(0) / 32, end = first_edit[read + 1];
    uint bases = 0;
    for (int k = first_edit[read] + lane; k < end; k += 32)
        bases += advance(edits[k]);
    partial[id] = bases;
    for (int reach = 16; reach > 0; reach /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < reach)
            partial[id] += partial[id + reach];
    }
    if (lane == 0)
        span[read] = partial[id];
}
