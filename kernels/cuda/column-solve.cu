constexpr int MAX_LEVELS = 96;

__global__ void diffuse(const double *__restrict__ mixing, const double *__restrict__ field,
                        double *__restrict__ out, int columns, int levels)
{
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= columns)
        return;
    double upper[MAX_LEVELS], right[MAX_LEVELS];
    double below = 0, last_upper = 0, last_right = 0;
    for (int z = 0; z < levels; z++) {
        const size_t at = (size_t)z * columns + column;
        const double above = z + 1 < levels ? mixing[at] : 0;
        const double pivot = 1.0 / (1 + below + above - below * last_upper);
        upper[z] = last_upper = above * pivot;
        right[z] = last_right = (field[at] + below * last_right) * pivot;
        below = above;
    }
    double value = 0;
    for (int z = levels - 1; z >= 0; z--)
        out[(size_t)z * columns + column] = value = right[z] + upper[z] * value;
}
