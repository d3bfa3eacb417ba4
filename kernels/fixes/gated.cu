__device__ float4 affine(float4 v, float gain, float shift)
{
    return make_float4(v.x * gain + shift, v.y * gain + shift, v.z * gain + shift, v.w * gain + shift);
}

__device__ float4 gated(float4 v, float4 g)
{
    return make_float4(fmaxf(v.x, 0) * g.x, fmaxf(v.y, 0) * g.y, fmaxf(v.z, 0) * g.z, fmaxf(v.w, 0) * g.w);
}

__global__ void rescale(const float4 *__restrict__ raw, float4 *__restrict__ scaled, float gain, float shift)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    scaled[i] = affine(raw[i], gain, shift);
}

__global__ void apply_gate(const float4 *__restrict__ scaled, const float4 *__restrict__ gate,
                           float4 *__restrict__ out)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = gated(scaled[i], gate[i]);
}

__global__ void rescale_and_gate(const float4 *__restrict__ raw, const float4 *__restrict__ gate,
                                 float4 *__restrict__ out, float gain, float shift)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = gated(affine(raw[i], gain, shift), gate[i]);
}
