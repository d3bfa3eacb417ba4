constexpr int QUADS = 128, DOCUMENTS = 32, BAND = 64;

/* A block of 8 warps scores one tile of documents against one query. */
__device__ void score_tile(const float4 *__restrict__ corpus, const float4 *__restrict__ queries,
                           float *__restrict__ scores, int tile, int query)
{
    const int lane = threadIdx.x % 32;
    for (int d = threadIdx.x / 32; d < DOCUMENTS; d += 8) {
        const int document = tile * DOCUMENTS + d;
        float sum = 0;
#pragma unroll
        for (int k = 0; k < QUADS; k += 32) {
            const float4 a = corpus[(size_t)document * QUADS + k + lane], b = queries[query * QUADS + k + lane];
            sum += a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
        }
        for (int reach = 16; reach > 0; reach /= 2)
            sum += __shfl_xor_sync(0xffffffff, sum, reach);
        if (lane == 0)
            scores[query * gridDim.x * DOCUMENTS + document] = sum;
    }
}

__global__ void score(const float4 *__restrict__ corpus, const float4 *__restrict__ queries,
                      float *__restrict__ scores)
{
    score_tile(corpus, queries, scores, blockIdx.x, blockIdx.y);
}

__global__ void score_in_bands(const float4 *__restrict__ corpus, const float4 *__restrict__ queries,
                               float *__restrict__ scores)
{
    const int block = blockIdx.y * gridDim.x + blockIdx.x, in_band = BAND * gridDim.y;
    score_tile(corpus, queries, scores, block / in_band * BAND + block % BAND, block % in_band / BAND);
}
