#define BX 16
#define HEIGHT (BY * TM)
#define WIDTH (BX * TN)

// A block of BX x BY threads computes a tile of c, DEPTH products at a time. A thread has TM x TN of its elements.
__global__ void __launch_bounds__(BX *BY)
    matmul(const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c, int n, int k)
{
    __shared__ float left[HEIGHT][DEPTH + 1], right[DEPTH][WIDTH];
    const int thread = threadIdx.y * BX + threadIdx.x, row = blockIdx.y * HEIGHT, column = blockIdx.x * WIDTH;
    float sum[TM][TN] = {};
    for (int start = 0; start < k; start += DEPTH) {
        for (int at = thread; at < HEIGHT * DEPTH; at += BX * BY)
            left[at / DEPTH][at % DEPTH] = a[(row + at / DEPTH) * k + start + at % DEPTH];
        for (int at = thread; at < DEPTH * WIDTH; at += BX * BY)
            right[at / WIDTH][at % WIDTH] = b[(start + at / WIDTH) * n + column + at % WIDTH];
        __syncthreads();
#pragma unroll 8
        for (int d = 0; d < DEPTH; d++)
#pragma unroll
            for (int i = 0; i < TM; i++)
#pragma unroll
                for (int j = 0; j < TN; j++)
                    sum[i][j] += left[threadIdx.y + i * BY][d] * right[d][threadIdx.x + j * BX];
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < TM; i++)
#pragma unroll
        for (int j = 0; j < TN; j++)
            c[(row + threadIdx.y + i * BY) * n + column + threadIdx.x + j * BX] = sum[i][j];
}
