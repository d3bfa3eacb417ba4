__device__ inline float4 operator+(const float4 &a, const float4 &b)
{
    return make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}

__global__ void embed(const int *tokens, const float4 *words, const float4 *places, float4 *out, int count,
                      int context, int quads)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count * quads)
        return;
    const int token = i / quads, d = i % quads;
    out[i] = words[(size_t)tokens[token] * quads + d] + places[token % context * quads + d];
}
