__global__ void log_loss(const float *__restrict__ logits, const float *__restrict__ labels, float *total,
                         int count)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    float loss = 0;
    if (i < count) {
        const float z = logits[i];
        loss = fmaxf(z, 0) - z * labels[i] + log1pf(expf(-fabsf(z)));
    }
#ifdef BY_WARP
    for (int offset = 16; offset > 0; offset /= 2)
        loss += __shfl_down_sync(0xffffffff, loss, offset);
    if (threadIdx.x % 32 == 0)
        atomicAdd(total, loss);
#else
    if (i < count)
        atomicAdd(total, loss);
#endif
}
