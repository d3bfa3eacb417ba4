constexpr int SEGMENTS = 256;

#ifdef IN_GLOBAL
__device__ float curve[SEGMENTS + 1];
#else
__constant__ float curve[SEGMENTS + 1];
#endif

__global__ void to_kelvin(const unsigned short *__restrict__ readings, float *__restrict__ kelvin, int count)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        const int segment = readings[i] >> 8;
        const float along = (readings[i] & 255) / 256.0f;
        kelvin[i] = curve[segment] + along * (curve[segment + 1] - curve[segment]);
    }
}
