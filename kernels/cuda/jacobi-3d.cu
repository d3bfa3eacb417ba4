__global__ void jacobi(const double *__restrict__ u, const double *__restrict__ f, double *__restrict__ next, int n,
                       double h2)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int j = blockIdx.y * blockDim.y + threadIdx.y;
    const int k = blockIdx.z * blockDim.z + threadIdx.z;
    if (i < 1 || j < 1 || k < 1 || i >= n - 1 || j >= n - 1 || k >= n - 1)
        return;
    const size_t plane = (size_t)n * n, at = k * plane + j * n + i;
    next[at] = (u[at - 1] + u[at + 1] + u[at - n] + u[at + n] + u[at - plane] + u[at + plane] + h2 * f[at]) / 6.0;
}
