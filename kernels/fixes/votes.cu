constexpr int CLASSES = 24, THREADS = 128;

__global__ void vote(const unsigned char *__restrict__ labels, const float *__restrict__ weights,
                     int *__restrict__ winner, int queries, int neighbours)
{
    const int q = blockIdx.x * THREADS + threadIdx.x;
    float score[CLASSES];
    for (int c = 0; c < CLASSES; c++)
        score[c] = 0;
    for (int k = 0; k < neighbours; k++)
        score[labels[k * queries + q]] += weights[k * queries + q];
    int best = 0;
    float most = 0;
    for (int c = 0; c < CLASSES; c++)
        if (score[c] > most) {
            most = score[c];
            best = c;
        }
    winner[q] = best;
}

__global__ void vote_in_shared(const unsigned char *__restrict__ labels, const float *__restrict__ weights,
                               int *__restrict__ winner, int queries, int neighbours)
{
    const int q = blockIdx.x * THREADS + threadIdx.x;
    __shared__ float score[CLASSES][THREADS];
    for (int c = 0; c < CLASSES; c++)
        score[c][threadIdx.x] = 0;
    for (int k = 0; k < neighbours; k++)
        score[labels[k * queries + q]][threadIdx.x] += weights[k * queries + q];
    int best = 0;
    float most = 0;
    for (int c = 0; c < CLASSES; c++)
        if (score[c][threadIdx.x] > most) {
            most = score[c][threadIdx.x];
            best = c;
        }
    winner[q] = best;
}
