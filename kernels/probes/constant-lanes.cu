__constant__ unsigned table[1024];

__global__ void look_up(unsigned *out, int distinct, int apart, int trips)
{
    const unsigned own = threadIdx.x % distinct * apart;
    unsigned sum = 0;
    for (int k = 0; k < trips; k++)
        sum += table[(own + k) % 256];
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}
