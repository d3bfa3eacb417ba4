// Transposes an n by n matrix through shared memory, in blocks of 32 by 8 threads. It has one flaw.
__global__ void transpose(const float *__restrict__ in, float *__restrict__ out, size_t n)
{
    __shared__ float tile[32][32];
    const size_t left = blockIdx.x * 32, top = blockIdx.y * 32;
    const int x = threadIdx.x;
    for (int y = threadIdx.y; y < 32; y += 8)
        tile[y][x] = in[(top + y) * n + left + x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 8)
        out[(left + y) * n + top + x] = tile[x][y];
}
