#define QUADS 32
#define ROWS 16

/* Edges repeat their last value. Each row's neighbours to the left and right have arrays of their own, so that no
 * access to local memory has a stride. */
kernel __attribute__((reqd_work_group_size(QUADS, ROWS, 1))) void
diffuse(global const float4 *restrict heat, global float4 *restrict next, float rate)
{
    local float4 tile[ROWS + 2][QUADS];
    local float lefts[ROWS][QUADS + 1], rights[ROWS][QUADS + 1];
    const int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0), height = get_global_size(1);
    const int i = get_local_id(0), j = get_local_id(1), at = y * width + x;
    global const float *cells = (global const float *)heat;

    const float4 here = heat[at];
    float4 halo = here;
    if ((j == 0 && y > 0) || (j == ROWS - 1 && y < height - 1))
        halo = heat[j == 0 ? at - width : at + width];
    float beside = i == 0 ? here.x : here.w;
    if ((i == 0 && x > 0) || (i == QUADS - 1 && x < width - 1))
        beside = cells[i == 0 ? 4 * at - 1 : 4 * at + 4];

    tile[j + 1][i] = here;
    lefts[j][i + 1] = here.w;
    rights[j][i] = here.x;
    if (j == 0 || j == ROWS - 1)
        tile[j == 0 ? 0 : ROWS + 1][i] = halo;
    if (i == 0)
        lefts[j][0] = beside;
    if (i == QUADS - 1)
        rights[j][QUADS] = beside;
    barrier(CLK_LOCAL_MEM_FENCE);

    const float4 west = (float4)(lefts[j][i], here.xyz), east = (float4)(here.yzw, rights[j][i + 1]);
    next[at] = here + rate * (west + east + tile[j][i] + tile[j + 2][i] - 4 * here);
}
