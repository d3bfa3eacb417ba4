// The other files here are this kernel, as CUDA 13.0 compiles it:
//   targets="-gencode arch=compute_80,code=compute_80 -gencode arch=compute_90a,code=compute_90a
//            -gencode arch=compute_100f,code=compute_100f -gencode arch=compute_90,code=sm_90"
//   for mode in none speed size; do nvcc -fatbin $targets --compress-mode=$mode twice.cu -o $mode.fatbin; done
//   nvcc -fatbin -gencode arch=compute_90,code=sm_90 --compress-mode=size twice.cu -o sass.fatbin
//   nvcc -ptx -arch=sm_90 twice.cu && ptxas -arch=sm_90 -lineinfo twice.ptx -o lines.cubin && rm twice.ptx
extern "C" __global__ void twice(float *a)
{
    a[threadIdx.x] *= 2;
}
