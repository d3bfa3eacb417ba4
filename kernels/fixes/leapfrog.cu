__global__ void __launch_bounds__(256, 8) drift(double *position, const double *velocity, double dt, int count)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        position[i] += dt * velocity[i];
}
