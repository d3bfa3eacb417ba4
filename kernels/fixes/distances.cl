#define TILE 16

/* A probe is a row of `probes`, and a site is a column of `sites`. */
kernel void distances(global const float *probes, global const float *sites, global float *apart, int dims)
{
    const int site = get_global_id(0), probe = get_global_id(1), count = get_global_size(0);
    float sum = 0;
    for (int d = 0; d < dims; d++)
        sum += fabs(probes[probe * dims + d] - sites[d * count + site]);
    apart[probe * count + site] = sum;
}

kernel void distances_in_tiles(global const float *probes, global const float *sites, global float *apart, int dims)
{
    local float near_probes[TILE][TILE], near_sites[TILE][TILE];
    const int site = get_global_id(0), probe = get_global_id(1), count = get_global_size(0);
    const int x = get_local_id(0), y = get_local_id(1);
    float sum = 0;
    for (int first = 0; first < dims; first += TILE) {
        near_probes[y][x] = probes[probe * dims + first + x];
        near_sites[y][x] = sites[(first + y) * count + site];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int d = 0; d < TILE; d++)
            sum += fabs(near_probes[y][d] - near_sites[d][x]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    apart[probe * count + site] = sum;
}
