__global__ void forces(const float4 *__restrict__ positions, const int *__restrict__ neighbours,
                       const int *__restrict__ counts, float4 *__restrict__ out, int atoms, float cutoff2)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= atoms)
        return;
    const float4 me = positions[i];
    float4 f = {0, 0, 0, 0};
    for (int k = 0; k < counts[i]; k++) {
        const float4 other = positions[neighbours[(size_t)k * atoms + i]];
        const float dx = me.x - other.x, dy = me.y - other.y, dz = me.z - other.z;
        const float r2 = dx * dx + dy * dy + dz * dz + 0.5f;
        if (r2 < cutoff2) {
            const float inverse2 = 1.0f / r2, inverse6 = inverse2 * inverse2 * inverse2;
            const float push = 48.0f * inverse6 * (inverse6 - 0.5f) * inverse2;
            f.x += dx * push, f.y += dy * push, f.z += dz * push;
            f.w += 4.0f * inverse6 * (inverse6 - 1.0f);
        }
    }
    out[i] = f;
}
