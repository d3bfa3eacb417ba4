__global__ void parity(const unsigned char *left, const unsigned char *right, unsigned char *check, size_t bytes)
{
    const size_t step = (size_t)gridDim.x * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < bytes; i += step)
        check[i] = left[i] ^ right[i];
}

__global__ void parity_of_vectors(const uint4 *left, const uint4 *right, uint4 *check, size_t bytes)
{
    const size_t step = (size_t)gridDim.x * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < bytes / 16; i += step) {
        const uint4 a = left[i], b = right[i];
        check[i] = make_uint4(a.x ^ b.x, a.y ^ b.y, a.z ^ b.z, a.w ^ b.w);
    }
}
