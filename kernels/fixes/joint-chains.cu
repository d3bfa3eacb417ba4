constexpr int CHAINS = 64, JOINTS = 16;

__device__ int place(int chain, int joint)
{
#ifdef SWIZZLE
    return chain * JOINTS + (joint ^ (chain & 7));
#else
    return chain * JOINTS + joint;
#endif
}

__device__ float4 compose(float4 a, float4 b)
{
    return make_float4(a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                       a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z);
}

__global__ void pose_chains(const float4 *__restrict__ relative, float4 *__restrict__ absolute)
{
    __shared__ float4 tile[CHAINS * JOINTS];
    const int base = blockIdx.x * CHAINS * JOINTS, chain = threadIdx.x;
    for (int k = 0; k < JOINTS; k++) {
        const int i = k * CHAINS + threadIdx.x;
        tile[place(i / JOINTS, i % JOINTS)] = relative[base + i];
    }
    __syncthreads();
    float4 rotation = tile[place(chain, 0)];
    for (int joint = 1; joint < JOINTS; joint++) {
        rotation = compose(rotation, tile[place(chain, joint)]);
        tile[place(chain, joint)] = rotation;
    }
    __syncthreads();
    for (int k = 0; k < JOINTS; k++) {
        const int i = k * CHAINS + threadIdx.x;
        absolute[base + i] = tile[place(i / JOINTS, i % JOINTS)];
    }
}
