constexpr int TILE = 16;

__global__ void widen(const float *__restrict__ capacity, float *__restrict__ widest, int n)
{
    const int to = blockIdx.x * TILE + threadIdx.x, from = blockIdx.y * TILE + threadIdx.y;
    float best = capacity[from * n + to];
    for (int via = 0; via < n; via++)
        best = fmaxf(best, fminf(capacity[from * n + via], capacity[via * n + to]));
    widest[from * n + to] = best;
}

__global__ void widen_tiled(const float *__restrict__ capacity, float *__restrict__ widest, int n)
{
    __shared__ float first[TILE][TILE], second[TILE][TILE];
    const int x = threadIdx.x, y = threadIdx.y, to = blockIdx.x * TILE + x, from = blockIdx.y * TILE + y;
    float best = capacity[from * n + to];
    for (int base = 0; base < n; base += TILE) {
        first[y][x] = capacity[from * n + base + x];
        second[y][x] = capacity[(base + y) * n + to];
        __syncthreads();
        for (int via = 0; via < TILE; via++)
            best = fmaxf(best, fminf(first[y][via], second[via][x]));
        __syncthreads();
    }
    widest[from * n + to] = best;
}
