__global__ void accelerate(const float4 *bodies, float4 *acceleration, int n, float softening)
{
    extern __shared__ float4 tile[];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const float4 me = bodies[i];
    float3 a = {0, 0, 0};

    for (int first = 0; first < n; first += blockDim.x) {
        tile[threadIdx.x] = bodies[first + threadIdx.x];
        __syncthreads();
#pragma unroll 8
        for (int j = 0; j < blockDim.x; j++) {
            const float4 other = tile[j];
            const float dx = other.x - me.x, dy = other.y - me.y, dz = other.z - me.z;
            const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
            const float pull = other.w * inverse * inverse * inverse;
            a.x += dx * pull, a.y += dy * pull, a.z += dz * pull;
        }
        __syncthreads();
    }
    acceleration[i] = make_float4(a.x, a.y, a.z, 0);
}
