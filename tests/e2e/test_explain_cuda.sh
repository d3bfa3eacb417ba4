#!/usr/bin/env bash
# What explain and the report say of CUDA and Triton kernels, from recorded PTX.
# shellcheck source=tests/e2e/lib.sh
source tests/e2e/lib.sh
out=$scratch/out

# explain ARGUMENT...: on one line, so that wrapping does not matter.
explain() {
    "$memwall" explain -p h100 "$@" | tr -s ' \n' ' ' >"$out"
    if grep -qiE 'work-item|group|private' "$out"; then fail "OpenCL's words: $(cat "$out")"; fi
}

# flawed KERNEL [BLOCK [GRID]]: writes its case, and names the file.
flawed() {
    printf '%s\n' '[case]' "kernel = $PWD/tests/data/explain/flawed.ptx" "entry = $1" "grid = ${3:-4Ki}" \
        "block = ${2:-256}" 'shared = 128' '[args]' 'keys = int[32Mi] of random(4096)' 'data = float[8Mi]' >"$scratch/$1.ini"
    echo "$scratch/$1.ini"
}

explain examples/cuda/transpose-ptx.ini --set n=2048 --draw
expect_text "$out" 'Limited by shared memory banks'
expect_text "$out" '11 | out[(left + y) * n + top + x] = tile[x][y]; load tile[x][y] 32.0 (1.0) 16 MiB 16 MiB shared'
expect_text "$out" 'Pad tile from 32 to 33 elements a row'
expect_text "$out" 'The code is estimated'
expect_text "$out" 'In shared memory, a number is the lane'

# Two fields in one statement are not a loop's copies, so one fix covers all three accesses.
explain "$(flawed drift)" --fixes -f csv
expect_text "$out" 'Split data into an array for each field'
[ "$(grep -o ',h100,' "$out" | wc -l)" = 1 ] || fail "not one fix: $(cat "$out")"

# The user's own header, and not the toolkit's within it.
explain "$(flawed row_sums)"
expect_text "$out" 'helpers.cuh: 3 | return __ldg(p + i); load keys 32.0 (4.0)'
expect_text "$out" 'flawed.cu: 24 | data[ID] = sum;'
expect_text "$out" 'Per-thread chunks, helpers.cuh:3'
explain "$scratch/row_sums.ini" -f json
expect_text "$out" '/helpers.cuh"'

explain "$(flawed votes)"
expect_text "$out" 'Move counts to 16 KiB of shared memory, as [k][threadIdx.x]'
explain "$(flawed lookup)"
expect_text "$out" 'Declare weights __device__ instead of __constant__'

# refused TEXT KERNEL [BLOCK [GRID]]
refused() {
    expect_failure 1 "$1" "$memwall" explain -p h100 "$(flawed "${@:2}")"
}
refused 'flawed.cu:44: thread 255 of block 4095 reads keys[33554432], which is out of bounds' past_buffer
refused 'flawed.cu:50: thread 64 of block 0 writes byte 256 of tile, which is out of bounds' past_tile 128 1
refused "writes byte 128 of room, which is out of bounds: it has 128 bytes, as the launch's 'shared'" past_dynamic 64 1
refused 'CUDA allows at most 1024 threads in a block' drift 2048 1
refused 'at most 65535 blocks along y and z' drift 32 '1, 65536'

# A reduction is in Triton's library, which only a comment leads back from.
explain kernels/triton/add-rms-norm.ini --set width=4096
grep -qE '\| scale = tl.rsqrt\(tl.sum[^|]* store shared memory' "$out" || fail "not the reduction's line: $(cat "$out")"
explain kernels/triton/bias-grad.ini --set slab=8192
expect_text "$out" 'times as many programs'

"$memwall" run examples/cuda/transpose-ptx.ini --set n=2048 -p h100 --predict-only --chart none --timeout 1e9 \
    -o "$scratch/results" >/dev/null 2>&1
expect_text "$scratch/results/report.html" 'shared memory banks'
expect_text "$scratch/results/report.html" 'The code is estimated'
[ "$(grep -c '>shared load of tile' "$scratch/results/report.html")" = 1 ] || fail "unrolled copies do not share a row"
