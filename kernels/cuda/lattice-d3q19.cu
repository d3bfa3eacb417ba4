constexpr int Q = 19;

__constant__ int cx[Q] = {0, 1, -1, 0, 0, 0, 0, 1, -1, 1, -1, 1, -1, 1, -1, 0, 0, 0, 0};
__constant__ int cy[Q] = {0, 0, 0, 1, -1, 0, 0, 1, -1, -1, 1, 0, 0, 0, 0, 1, -1, 1, -1};
__constant__ int cz[Q] = {0, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, 1, -1, -1, 1, 1, -1, -1, 1};

__device__ __forceinline__ int wrap(int i, int n)
{
    return i < 0 ? i + n : i >= n ? i - n : i;
}

__global__ void stream_collide(const float *__restrict__ from, float *__restrict__ to, int nx, int ny, int nz,
                               float omega)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y, z = blockIdx.z;
    if (x >= nx)
        return;
    const size_t cells = (size_t)nx * ny * nz;

    float f[Q], rho = 0, ux = 0, uy = 0, uz = 0;
#pragma unroll
    for (int q = 0; q < Q; q++) {
        f[q] = from[q * cells + (wrap(z - cz[q], nz) * ny + wrap(y - cy[q], ny)) * nx + wrap(x - cx[q], nx)];
        rho += f[q];
        ux += cx[q] * f[q];
        uy += cy[q] * f[q];
        uz += cz[q] * f[q];
    }
    ux /= rho, uy /= rho, uz /= rho;

    const float uu = 1.5f * (ux * ux + uy * uy + uz * uz);
#pragma unroll
    for (int q = 0; q < Q; q++) {
        const float w = q == 0 ? 1.0f / 3 : q < 7 ? 1.0f / 18 : 1.0f / 36;
        const float cu = 3.0f * (cx[q] * ux + cy[q] * uy + cz[q] * uz);
        to[q * cells + (z * ny + y) * nx + x] = f[q] + omega * (w * rho * (1 + cu + 0.5f * cu * cu - uu) - f[q]);
    }
}
