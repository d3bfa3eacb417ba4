constexpr int SIGNALS = 64, LENGTH = 64;

/* A block has a thread for each of its signals. */
template <int PAD> __global__ void envelope(const float *__restrict__ in, float *__restrict__ out, float decay)
{
    __shared__ float rows[SIGNALS][LENGTH + PAD];
    const size_t start = (size_t)blockIdx.x * SIGNALS * LENGTH;
    for (int s = 0; s < SIGNALS; s++)
        rows[s][threadIdx.x] = in[start + s * LENGTH + threadIdx.x];
    __syncthreads();
    float level = 0;
    for (int t = 0; t < LENGTH; t++) {
        level = fmaxf(fabsf(rows[threadIdx.x][t]), level * decay);
        rows[threadIdx.x][t] = level;
    }
    __syncthreads();
    for (int s = 0; s < SIGNALS; s++)
        out[start + s * LENGTH + threadIdx.x] = rows[s][threadIdx.x];
}
