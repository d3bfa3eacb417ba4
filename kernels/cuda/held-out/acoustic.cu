constexpr int R = 4;

__constant__ float weight[R + 1] = {-8.541667f, 1.6f, -0.2f, 0.02539683f, -0.001785714f};

__global__ void __launch_bounds__(256)
    propagate(const float *__restrict__ now, const float *__restrict__ before, const float *__restrict__ speed,
              float *__restrict__ next, int nx, int ny, int nz)
{
    const int pitch = nx + 2 * R, plane = pitch * (ny + 2 * R);
    int at = (blockIdx.y * blockDim.y + threadIdx.y + R) * pitch + blockIdx.x * blockDim.x + threadIdx.x + R;

    float queue[2 * R + 1];
#pragma unroll
    for (int k = 0; k < 2 * R; k++)
        queue[k + 1] = now[at + k * plane];
    at += R * plane;

    for (int z = 0; z < nz; z++, at += plane) {
#pragma unroll
        for (int k = 0; k < 2 * R; k++)
            queue[k] = queue[k + 1];
        queue[2 * R] = now[at + R * plane];

        float laplacian = weight[0] * queue[R];
#pragma unroll
        for (int k = 1; k <= R; k++)
            laplacian += weight[k] * (queue[R - k] + queue[R + k] + now[at - k] + now[at + k] +
                                      now[at - k * pitch] + now[at + k * pitch]);
        next[at] = 2.0f * queue[R] - before[at] + speed[at] * laplacian;
    }
}
