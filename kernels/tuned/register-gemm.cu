constexpr int TILE = 128, DEPTH = 8, QUADS = TILE / 4;

/* C is A's transpose times B, so both operands are read along their rows. Sizes across are in float4s. */
__global__ void __launch_bounds__(256, 2) product(const float4 *__restrict__ a, const float4 *__restrict__ b,
                                                  float4 *__restrict__ c, int a_quads, int b_quads, int depth)
{
    __shared__ float4 as[2][DEPTH][QUADS], bs[2][DEPTH][QUADS];
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32, x = threadIdx.x % 16, y = threadIdx.x / 16;
    a += warp * a_quads + blockIdx.y * QUADS + lane;
    b += warp * b_quads + blockIdx.x * QUADS + lane;
    float sums[8][8] = {};
    float4 next_a = *a, next_b = *b;
    for (int done = 0, side = 0; done < depth; done += DEPTH, side ^= 1) {
        as[side][warp][lane] = next_a;
        bs[side][warp][lane] = next_b;
        __syncthreads();
        if (done + DEPTH < depth) {
            next_a = *(a += DEPTH * a_quads);
            next_b = *(b += DEPTH * b_quads);
        }
#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
            const float4 a0 = as[side][k][y], a1 = as[side][k][y + 16];
            const float4 b0 = bs[side][k][x], b1 = bs[side][k][x + 16];
            const float down[8] = {a0.x, a0.y, a0.z, a0.w, a1.x, a1.y, a1.z, a1.w};
            const float across[8] = {b0.x, b0.y, b0.z, b0.w, b1.x, b1.y, b1.z, b1.w};
#pragma unroll
            for (int i = 0; i < 8; i++)
#pragma unroll
                for (int j = 0; j < 8; j++)
                    sums[i][j] += down[i] * across[j];
        }
    }
#pragma unroll
    for (int i = 0; i < 8; i++) {
        float4 *row = c + (blockIdx.y * TILE + i / 4 * 64 + 4 * y + i % 4) * b_quads + blockIdx.x * QUADS;
        row[x] = make_float4(sums[i][0], sums[i][1], sums[i][2], sums[i][3]);
        row[x + 16] = make_float4(sums[i][4], sums[i][5], sums[i][6], sums[i][7]);
    }
}
