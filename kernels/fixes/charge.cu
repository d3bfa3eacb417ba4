__device__ void add_to(double *cell, double amount)
{
#ifdef NATIVE
    atomicAdd(cell, amount);
#else
    unsigned long long *bits = (unsigned long long *)cell;
    unsigned long long before = *bits;
    for (;;) {
        const double sum = __longlong_as_double(before) + amount;
        const unsigned long long found = atomicCAS(bits, before, __double_as_longlong(sum));
        if (found == before)
            break;
        before = found;
    }
#endif
}

__global__ void spread(const double *__restrict__ x, const double *__restrict__ q, double *rho, int particles)
{
    const int p = blockIdx.x * blockDim.x + threadIdx.x;
    if (p >= particles)
        return;
    const int cell = (int)x[p];
    const double beyond = x[p] - cell;
    add_to(&rho[cell], q[p] * (1 - beyond));
    add_to(&rho[cell + 1], q[p] * beyond);
}
