#define DIRECT 0
#define SHARED 1
#define PADDED 2

// A block of TILE x ROWS threads turns one tile. With `down`, consecutive blocks go down the input instead of across it.
__global__ void transpose(const float *__restrict__ in, float *__restrict__ out, int height, int width, int down)
{
    const int run = (down ? height : width) / TILE, fast = blockIdx.x % run * TILE, slow = blockIdx.x / run * TILE;
    const int top = down ? fast : slow, left = down ? slow : fast, x = threadIdx.x;
#if STAGING == DIRECT
#pragma unroll
    for (int k = 0; k < TILE; k += ROWS) {
        const int y = threadIdx.y + k;
        out[(left + x) * height + top + y] = in[(top + y) * width + left + x];
    }
#else
    __shared__ float tile[TILE][TILE + (STAGING == PADDED)];
#pragma unroll
    for (int k = 0; k < TILE; k += ROWS)
        tile[threadIdx.y + k][x] = in[(top + threadIdx.y + k) * width + left + x];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < TILE; k += ROWS)
        out[(left + threadIdx.y + k) * height + top + x] = tile[x][threadIdx.y + k];
#endif
}
