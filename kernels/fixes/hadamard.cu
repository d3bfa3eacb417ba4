constexpr int SIDE = 32;

__device__ int slot(int row, int col)
{
#ifdef SWIZZLE
    col ^= row & 7;
#endif
    return row * SIDE + col;
}

__device__ void butterfly(float4 *tile, int first, int second)
{
    const float4 a = tile[first], b = tile[second];
    tile[first] = make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
    tile[second] = make_float4(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w);
}

/* A block is 32 lines by the 16 butterflies of a line. */
__global__ void hadamard(const float4 *__restrict__ pixels, float4 *__restrict__ coefficients)
{
    __shared__ float4 tile[SIDE * SIDE];
    const int line = threadIdx.x, pair = threadIdx.y;
    const size_t start = (size_t)blockIdx.x * SIDE * SIDE;
    for (int row = pair; row < SIDE; row += SIDE / 2)
        tile[slot(row, line)] = pixels[start + row * SIDE + line];
    __syncthreads();
    for (int gap = 1; gap < SIDE; gap *= 2) {
        const int low = 2 * pair - (pair & (gap - 1));
        butterfly(tile, slot(line, low), slot(line, low + gap));
        __syncthreads();
        butterfly(tile, slot(low, line), slot(low + gap, line));
        __syncthreads();
    }
    for (int row = pair; row < SIDE; row += SIDE / 2)
        coefficients[start + row * SIDE + line] = tile[slot(row, line)];
}
