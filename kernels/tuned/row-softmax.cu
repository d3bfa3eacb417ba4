constexpr int EACH = 8;

__global__ void softmax_rows(const float4 *__restrict__ logits, float4 *__restrict__ shares)
{
    const size_t start = (size_t)(blockIdx.x * blockDim.y + threadIdx.y) * 32 * EACH + threadIdx.x;
    float4 v[EACH];
    float top = -INFINITY, sum = 0;
#pragma unroll
    for (int k = 0; k < EACH; k++) {
        v[k] = logits[start + 32 * k];
        top = fmaxf(top, fmaxf(fmaxf(v[k].x, v[k].y), fmaxf(v[k].z, v[k].w)));
    }
    for (int reach = 16; reach > 0; reach /= 2)
        top = fmaxf(top, __shfl_xor_sync(0xffffffff, top, reach));
#pragma unroll
    for (int k = 0; k < EACH; k++) {
        v[k] = make_float4(__expf(v[k].x - top), __expf(v[k].y - top), __expf(v[k].z - top), __expf(v[k].w - top));
        sum += v[k].x + v[k].y + v[k].z + v[k].w;
    }
    for (int reach = 16; reach > 0; reach /= 2)
        sum += __shfl_xor_sync(0xffffffff, sum, reach);
    const float scale = 1 / sum;
#pragma unroll
    for (int k = 0; k < EACH; k++)
        shares[start + 32 * k] = make_float4(v[k].x * scale, v[k].y * scale, v[k].z * scale, v[k].w * scale);
}
