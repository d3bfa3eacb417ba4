__global__ void expand(const int *starts, const int *edges, volatile int *levels, int *changed, int nodes, int level)
{
    const int node = blockIdx.x * blockDim.x + threadIdx.x;
    bool found = false;
    if (node < nodes && levels[node] == level)
        for (int e = starts[node]; e < starts[node + 1]; e++) {
            const int other = edges[e];
            if (levels[other] < 0) {
                levels[other] = level + 1;
                found = true;
            }
        }
    if (__any_sync(0xffffffff, found) && threadIdx.x % 32 == 0)
        *changed = 1;
}
