#include <cstdint>
#include <cuda_fp16.h>

constexpr int TILE = 64, DEPTH = 32, PITCH = DEPTH + 8;

__device__ __forceinline__ void copy_16(half *to, const half *from)
{
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"((uint32_t)__cvta_generic_to_shared(to)), "l"(from));
}

__device__ __forceinline__ void load_matrices(uint32_t (&r)[4], const half *row)
{
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
                 : "r"((uint32_t)__cvta_generic_to_shared(row)));
}

__device__ __forceinline__ void multiply(float (&c)[4], const uint32_t (&a)[4], uint32_t b0, uint32_t b1)
{
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
                 "{%0, %1, %2, %3};"
                 : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

/* A block of four warps makes 64 by 64 of C. B is stored by columns. */
__global__ void __launch_bounds__(128) gemm_mma(const half *a, const half *b, half *c, int n, int k)
{
    __shared__ __align__(16) half as[2][TILE][PITCH], bs[2][TILE][PITCH];
    const int lane = threadIdx.x % 32, row = threadIdx.x / 64 * 32, column = threadIdx.x / 32 % 2 * 32;
    a += (size_t)blockIdx.y * TILE * k;
    b += (size_t)blockIdx.x * TILE * k;
    const auto fetch = [&](int step) {
        for (int half_tile = 0; half_tile < 2; half_tile++) {
            const int r = half_tile * 32 + threadIdx.x / 4, d = threadIdx.x % 4 * 8;
            copy_16(&as[step % 2][r][d], a + r * k + step * DEPTH + d);
            copy_16(&bs[step % 2][r][d], b + r * k + step * DEPTH + d);
        }
        asm volatile("cp.async.commit_group;");
    };

    float sums[2][4][4] = {};
    fetch(0);
    for (int step = 0; step < k / DEPTH; step++) {
        asm volatile("cp.async.wait_group 0;");
        __syncthreads();
        if (step + 1 < k / DEPTH)
            fetch(step + 1);
#pragma unroll
        for (int d = 0; d < DEPTH; d += 16) {
            uint32_t left[2][4], right[2][4];
            for (int i = 0; i < 2; i++) {
                load_matrices(left[i], &as[step % 2][row + 16 * i + lane % 16][d + lane / 16 * 8]);
                load_matrices(right[i], &bs[step % 2][column + 16 * i + lane % 16][d + lane / 16 * 8]);
            }
            for (int i = 0; i < 2; i++)
                for (int j = 0; j < 4; j++)
                    multiply(sums[i][j], left[i], right[j / 2][j % 2], right[j / 2][j % 2 + 2]);
        }
    }

    c += (size_t)(blockIdx.y * TILE + row + lane / 4) * n + blockIdx.x * TILE + column + lane % 4 * 2;
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            *reinterpret_cast<half2 *>(c + 8 * i * n + 8 * j) =
                __floats2half2_rn(sums[i / 2][j][i % 2 * 2], sums[i / 2][j][i % 2 * 2 + 1]);
}
