#define TAPS 7
#define WIDTH (BX * TX)
#define HEIGHT (BY * TY)

__constant__ float filter[TAPS * TAPS];

// A thread computes TY neighbouring rows in each of TX columns, which lie BX apart. The input has a halo.
__global__ void __launch_bounds__(BX *BY) convolve(const float *__restrict__ in, float *__restrict__ out, int n, int pitch)
{
    const int left = blockIdx.x * WIDTH, top = blockIdx.y * HEIGHT;
    const float *corner = in + top * pitch + left;
#if TILED
    __shared__ float tile[HEIGHT + TAPS - 1][WIDTH + TAPS - 1];
    for (int y = threadIdx.y; y < HEIGHT + TAPS - 1; y += BY)
        for (int x = threadIdx.x; x < WIDTH + TAPS - 1; x += BX)
            tile[y][x] = corner[y * pitch + x];
    __syncthreads();
#define PIXEL(y, x) tile[y][x]
#else
#define PIXEL(y, x) corner[(y) * pitch + (x)]
#endif
#pragma unroll
    for (int column = 0; column < TX; column++) {
        const int x = threadIdx.x + column * BX, y = threadIdx.y * TY;
        float sum[TY] = {};
#pragma unroll
        for (int i = 0; i < TAPS; i++)
#pragma unroll
            for (int j = 0; j < TAPS; j++)
#pragma unroll
                for (int row = 0; row < TY; row++)
                    sum[row] += filter[i * TAPS + j] * PIXEL(y + row + i, x + j);
#pragma unroll
        for (int row = 0; row < TY; row++)
            out[(top + y + row) * n + left + x] = sum[row];
    }
}
