constexpr int DIM = 64, HOT = 64, COPIES = 32;

/* Words are numbered by frequency. Each row of a block takes one token. */
__global__ void accumulate(const int *__restrict__ words, const float *__restrict__ delta, float *table)
{
    const int token = blockIdx.x * blockDim.y + threadIdx.y;
    float *row = table + words[token] * DIM;
    atomicAdd(row + threadIdx.x, delta[token * DIM + threadIdx.x]);
}

__global__ void accumulate_in_copies(const int *__restrict__ words, const float *__restrict__ delta, float *table,
                                     float *copies)
{
    const int token = blockIdx.x * blockDim.y + threadIdx.y, word = words[token];
    float *row = word < HOT ? copies + (blockIdx.x % COPIES * HOT + word) * DIM : table + word * DIM;
    atomicAdd(row + threadIdx.x, delta[token * DIM + threadIdx.x]);
}
