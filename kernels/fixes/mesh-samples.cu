__global__ void sample_mesh(const int *__restrict__ triangle, const float2 *__restrict__ uniforms,
                            const float4 *__restrict__ corners, float4 *__restrict__ points, int count)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    const int first = 3 * triangle[i];
    const float4 a = corners[first], b = corners[first + 1], c = corners[first + 2];
    const float2 r = uniforms[i];
    const float root = sqrtf(r.x), u = 1 - root, v = root * r.y, w = root - v;
    points[i] = make_float4(u * a.x + v * b.x + w * c.x, u * a.y + v * b.y + w * c.y, u * a.z + v * b.z + w * c.z,
                            u * a.w + v * b.w + w * c.w);
}
