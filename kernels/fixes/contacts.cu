// Bodies are numbered from the largest down. Copies of the hot rows follow the last body's row.
__global__ void apply_contacts(const int *__restrict__ body, const float4 *__restrict__ arms,
                               const float4 *__restrict__ forces, float *wrenches, int count, int bodies)
{
    const int c = blockIdx.x * blockDim.x + threadIdx.x;
    if (c >= count)
        return;
    int row = body[c];
#ifdef COPIES
    if (row < HOT)
        row += bodies + blockIdx.x % COPIES * HOT;
#endif
    const float4 r = arms[c], f = forces[c];
    float *wrench = wrenches + 6 * row;
    atomicAdd(wrench + 0, f.x);
    atomicAdd(wrench + 1, f.y);
    atomicAdd(wrench + 2, f.z);
    atomicAdd(wrench + 3, r.y * f.z - r.z * f.y);
    atomicAdd(wrench + 4, r.z * f.x - r.x * f.z);
    atomicAdd(wrench + 5, r.x * f.y - r.y * f.x);
}
