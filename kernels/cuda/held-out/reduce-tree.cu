template <unsigned THREADS> __global__ void reduce(const int *in, int *sums, unsigned n)
{
    __shared__ int partial[THREADS];
    const unsigned t = threadIdx.x, i = blockIdx.x * 2 * THREADS + t;
    partial[t] = (i < n ? in[i] : 0) + (i + THREADS < n ? in[i + THREADS] : 0);
    __syncthreads();
    for (unsigned half = THREADS / 2; half > 32; half /= 2) {
        if (t < half)
            partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t < 32) {
        volatile int *last = partial;
        int sum = last[t];
        for (unsigned half = 32; half > 0; half /= 2) {
            sum += last[t + half];
            __syncwarp();
            last[t] = sum;
            __syncwarp();
        }
        if (t == 0)
            sums[blockIdx.x] = sum;
    }
}

template __global__ void reduce<128>(const int *, int *, unsigned);
template __global__ void reduce<512>(const int *, int *, unsigned);
