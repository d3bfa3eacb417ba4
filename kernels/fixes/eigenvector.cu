constexpr int N = 8;

__global__ void __launch_bounds__(256, MIN_BLOCKS)
    dominant(const float *__restrict__ matrices, float *__restrict__ vectors, int count, int rounds)
{
    const int m = blockIdx.x * blockDim.x + threadIdx.x;
    if (m >= count)
        return;
    float a[N][N], v[N];
#pragma unroll
    for (int r = 0; r < N; r++) {
        v[r] = 1;
#pragma unroll
        for (int c = 0; c < N; c++)
            a[r][c] = matrices[(size_t)(r * N + c) * count + m];
    }
    for (int round = 0; round < rounds; round++) {
        float next[N], squares = 0;
#pragma unroll
        for (int r = 0; r < N; r++) {
            next[r] = 0;
#pragma unroll
            for (int c = 0; c < N; c++)
                next[r] += a[r][c] * v[c];
            squares += next[r] * next[r];
        }
        const float scale = rsqrtf(squares);
#pragma unroll
        for (int r = 0; r < N; r++)
            v[r] = next[r] * scale;
    }
#pragma unroll
    for (int r = 0; r < N; r++)
        vectors[(size_t)r * count + m] = v[r];
}
