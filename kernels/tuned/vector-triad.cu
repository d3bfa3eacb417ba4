__global__ void triad(double2 *__restrict__ sum, const double2 *__restrict__ base, const double2 *__restrict__ step,
                      double factor)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    const double2 b = base[i], s = step[i];
    sum[i] = make_double2(b.x + factor * s.x, b.y + factor * s.y);
}
