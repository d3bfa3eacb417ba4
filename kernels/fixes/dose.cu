__global__ void score_hits(const int *__restrict__ voxel, const float *__restrict__ energy, float *dose, int hits)
{
    const int hit = blockIdx.x * blockDim.x + threadIdx.x;
    if (hit < hits)
        atomicAdd(dose + voxel[hit], energy[hit]);
}
