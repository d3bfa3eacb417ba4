// Twice the signed area between the origin and the edge from corner k. A ring repeats its first corner last.
__device__ float wedge(const float2 *corners, int k)
{
    const float2 a = corners[k], b = corners[k + 1];
    return a.x * b.y - b.x * a.y;
}

__global__ void area_by_thread(const int *__restrict__ starts, const float2 *__restrict__ corners,
                               float *__restrict__ areas, int polygons)
{
    const int p = blockIdx.x * blockDim.x + threadIdx.x;
    if (p >= polygons)
        return;
    float twice = 0;
    for (int k = starts[p]; k < starts[p + 1] - 1; k++)
        twice += wedge(corners, k);
    areas[p] = 0.5f * fabsf(twice);
}

__global__ void area_by_warp(const int *__restrict__ starts, const float2 *__restrict__ corners,
                             float *__restrict__ areas, int polygons)
{
    const int p = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (p >= polygons)
        return;
    float twice = 0;
    for (int k = starts[p] + lane; k < starts[p + 1] - 1; k += 32)
        twice += wedge(corners, k);
    for (int offset = 16; offset > 0; offset /= 2)
        twice += __shfl_down_sync(0xffffffff, twice, offset);
    if (lane == 0)
        areas[p] = 0.5f * fabsf(twice);
}
