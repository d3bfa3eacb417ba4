constexpr int LONGEST = 24;

#ifdef UNROLLED
#define EACH_COLUMN(j) _Pragma("unroll") for (int j = 1; j <= LONGEST; j++) if (j <= query_length)
#else
#define EACH_COLUMN(j) for (int j = 1; j <= query_length; j++)
#endif

// Letter k of word w is words[k * count + w].
__global__ void edit_distance(const unsigned char *__restrict__ words,
                              const unsigned char *__restrict__ query, int *__restrict__ distances, int count,
                              int word_length, int query_length)
{
    const int w = blockIdx.x * blockDim.x + threadIdx.x;
    if (w >= count || query_length > LONGEST)
        return;
    int row[LONGEST + 1], left = query_length;
    EACH_COLUMN(j)
    {
        row[j] = j;
    }
    for (int k = 0; k < word_length; k++) {
        const unsigned char letter = words[(size_t)k * count + w];
        int diagonal = k;
        left = k + 1;
        EACH_COLUMN(j)
        {
            const int above = row[j];
            left = min(min(left, above) + 1, diagonal + (letter != query[j - 1]));
            row[j] = left;
            diagonal = above;
        }
    }
    distances[w] = left;
}
