#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;

/* A block of four warps makes 64 by 64 of C. B is stored by columns. */
__global__ void gemm_wmma(const half *a, const half *b, float *c, int n, int k)
{
    const int warp = threadIdx.x / 32;
    const size_t row = blockIdx.y * 64 + warp / 2 * 32, column = blockIdx.x * 64 + warp % 2 * 32;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left[2];
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right[2];
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[2][2];

    for (int i = 0; i < 4; i++)
        wmma::fill_fragment(sums[i / 2][i % 2], 0.0f);
    for (int d = 0; d < k; d += 16) {
        for (int i = 0; i < 2; i++) {
            wmma::load_matrix_sync(left[i], a + (row + 16 * i) * k + d, k);
            wmma::load_matrix_sync(right[i], b + (column + 16 * i) * k + d, k);
        }
        for (int i = 0; i < 2; i++)
            for (int j = 0; j < 2; j++)
                wmma::mma_sync(sums[i][j], left[i], right[j], sums[i][j]);
    }
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            wmma::store_matrix_sync(c + (row + 16 * i) * n + column + 16 * j, sums[i][j], n, wmma::mem_row_major);
}
