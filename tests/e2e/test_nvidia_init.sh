#!/usr/bin/env bash
# A new user's way with a .cu file: init, flags and explain, through nvcc and through NVRTC.
# shellcheck source=tests/e2e/lib.sh
source tests/e2e/lib.sh
folder="$scratch/my kérnels \$HOME"
mkdir -p "$folder/include"
cd "$scratch"
cat >"$folder/include/fetch.cuh" <<'END'
template <typename T> __device__ T fetch(const T *from, int i)
{
    return from[i * STRIDE];
}
END
cat >"$folder/scale.cu" <<'END'
#include <cstdint>
#include <fetch.cuh>
struct range { int32_t first, n; };
__constant__ float gains[4];
template <typename T> __global__ void __launch_bounds__(128) scale(const T *in, T *out, range r)
{
    extern __shared__ float staged[];
    const int i = r.first + blockIdx.x * blockDim.x + threadIdx.x;
    staged[threadIdx.x] = gains[i % 4];
    if (i < r.n)
        out[i] = fetch(in, i) * staged[threadIdx.x ^ 1];
}
END
kernel=$folder/scale.cu

if ! "$memwall" init "$kernel" --entry 'scale<double>' --options '-Iinclude -DSTRIDE=1' -o case.ini 2>notes; then
    expect_text notes 'from conda-forge'
    exit 77
fi
for line in 'grid = items / 128' 'shared = 512' 'in = double[items]' 'r.n = items' 'r_first = 0' 'gains = float[4]'; do
    expect_text case.ini "$line"
done
"$memwall" predict case.ini --profile h100 --set items=4096 --format csv >row.csv
expect_text row.csv ",$((4096 * 16)),"
expect_failure 1 'For a template, give the entry' "$memwall" init "$kernel" --options '-Iinclude -DSTRIDE=1'

explain() {
    "$memwall" explain "$kernel" --profile h100 --entry 'scale<float>' --options "-I include $1" --grid 32 \
        --block 128 --shared 512 --arg 'in=float[32Ki]' --arg 'out=float[4Ki]' --arg r.first=0 --arg r.n=4Ki
}
explain -DSTRIDE=8 >explained
expect_text explained '3 | return from[i * STRIDE];'
expect_text explained '11 | out[i] = fetch'
expect_failure 1 'fetch.cuh:3: error: identifier "STRIDE" is undefined' explain ''

# An nvcc that does not work gives way to NVRTC.
mkdir broken
printf '#!/bin/sh\nexit 1\n' >broken/nvcc
chmod +x broken/nvcc
[ -z "${MEMWALL_CUDA:-}" ] || export CUDA_HOME=$MEMWALL_CUDA
unset MEMWALL_CUDA
PATH=$scratch/broken:$PATH
if ! explain -DSTRIDE=8 >again 2>notes; then
    expect_text notes 'A .ptx file needs no tools'
    exit 0
fi
expect_text again '3 | return from[i * STRIDE];'
expect_text again '11 | out[i] = fetch'
echo '#include <vector>' >host.cu
expect_failure 1 'The compiler was NVRTC, which takes no host code' "$memwall" init host.cu
