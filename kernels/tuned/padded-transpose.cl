#define SIDE 64
#define ROWS 8

kernel __attribute__((reqd_work_group_size(SIDE, ROWS, 1))) void
flip(global const float *restrict source, global float *restrict target, uint width, uint height)
{
    local float block[SIDE][SIDE + 1];
    const uint x = get_local_id(0), y = get_local_id(1);
    const uint left = get_group_id(0) * SIDE, top = get_group_id(1) * SIDE;
#pragma unroll
    for (uint r = 0; r < SIDE; r += ROWS)
        block[y + r][x] = source[(top + y + r) * width + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint r = 0; r < SIDE; r += ROWS)
        target[(left + y + r) * height + top + x] = block[x][y + r];
}
