kernel void currents(global const int *row_start, global const int *node, global const float *conductance,
                     global const float *voltage, global float *current)
{
    const int row = get_global_id(0), end = row_start[row + 1];
    float sum = 0;
    for (int k = row_start[row]; k < end; k++)
        sum += conductance[k] * voltage[node[k]];
    current[row] = sum;
}

kernel void currents_by_warp(global const int *row_start, global const int *node, global const float *conductance,
                             global const float *voltage, global float *current)
{
    local float sums[128];
    const int id = get_local_id(0), lane = id % 32, row = get_global_id(0) / 32, end = row_start[row + 1];
    float sum = 0;
    for (int k = row_start[row] + lane; k < end; k += 32)
        sum += conductance[k] * voltage[node[k]];
    sums[id] = sum;
    for (int reach = 16; reach > 0; reach /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < reach)
            sums[id] += sums[id + reach];
    }
    if (lane == 0)
        current[row] = sums[id];
}
