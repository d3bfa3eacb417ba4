__device__ inline float fetch(const float *p, size_t i)
{
    return __ldg(p + i);
}
