constexpr int TILE = 64, DEPTH = 16, EACH = 4;

__global__ void __launch_bounds__(256) sgemm(const float *a, const float *b, float *c, int n, int k)
{
    __shared__ __align__(16) float as[DEPTH][TILE], bs[DEPTH][TILE];
    const int t = threadIdx.x, row = t / 16 * EACH, column = t % 16 * EACH;
    a += (size_t)blockIdx.y * TILE * k;
    b += blockIdx.x * TILE;
    c += (size_t)blockIdx.y * TILE * n + blockIdx.x * TILE;

    float sums[EACH][EACH] = {};
    for (int first = 0; first < k; first += DEPTH) {
        const float4 v = *reinterpret_cast<const float4 *>(&a[t / 4 * k + first + t % 4 * 4]);
        as[t % 4 * 4][t / 4] = v.x, as[t % 4 * 4 + 1][t / 4] = v.y;
        as[t % 4 * 4 + 2][t / 4] = v.z, as[t % 4 * 4 + 3][t / 4] = v.w;
        *reinterpret_cast<float4 *>(&bs[t / 16][column]) =
            *reinterpret_cast<const float4 *>(&b[(size_t)(first + t / 16) * n + column]);
        __syncthreads();
#pragma unroll
        for (int d = 0; d < DEPTH; d++)
            for (int i = 0; i < EACH; i++)
                for (int j = 0; j < EACH; j++)
                    sums[i][j] += as[d][row + i] * bs[d][column + j];
        __syncthreads();
    }
    for (int i = 0; i < EACH; i++)
        *reinterpret_cast<float4 *>(&c[(row + i) * n + column]) =
            make_float4(sums[i][0], sums[i][1], sums[i][2], sums[i][3]);
}
