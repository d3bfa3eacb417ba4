constexpr int TILE_X = 32, TILE_Y = 16;

__global__ void heat(const float *t, float *next, int nx, int ny, float alpha)
{
    __shared__ float tile[TILE_Y + 2][TILE_X + 2];
    const int tx = threadIdx.x + 1, ty = threadIdx.y + 1;
    const int x = blockIdx.x * TILE_X + threadIdx.x, y = blockIdx.y * TILE_Y + threadIdx.y;

    tile[ty][tx] = t[y * nx + x];
    if (threadIdx.x == 0) {
        tile[ty][0] = t[y * nx + max(x - 1, 0)];
        tile[ty][TILE_X + 1] = t[y * nx + min(x + TILE_X, nx - 1)];
    }
    if (threadIdx.y == 0) {
        tile[0][tx] = t[max(y - 1, 0) * nx + x];
        tile[TILE_Y + 1][tx] = t[min(y + TILE_Y, ny - 1) * nx + x];
    }
    __syncthreads();

    const float around = tile[ty][tx - 1] + tile[ty][tx + 1] + tile[ty - 1][tx] + tile[ty + 1][tx];
    next[y * nx + x] = tile[ty][tx] + alpha * (around - 4.0f * tile[ty][tx]);
}
