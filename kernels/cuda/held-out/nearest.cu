constexpr int MAX_K = 32;

__global__ void nearest(const float *__restrict__ distances, int *__restrict__ neighbours, int points,
                        int candidates, int k)
{
    const int point = blockIdx.x * blockDim.x + threadIdx.x;
    if (point >= points)
        return;
    float best[MAX_K];
    int which[MAX_K];
    for (int j = 0; j < k; j++)
        best[j] = INFINITY, which[j] = -1;

    for (int c = 0; c < candidates; c++) {
        const float d = distances[(size_t)c * points + point];
        if (d >= best[k - 1])
            continue;
        int j = k - 1;
        for (; j > 0 && best[j - 1] > d; j--)
            best[j] = best[j - 1], which[j] = which[j - 1];
        best[j] = d, which[j] = c;
    }
    for (int j = 0; j < k; j++)
        neighbours[(size_t)j * points + point] = which[j];
}
