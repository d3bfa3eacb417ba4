#!/usr/bin/env bash
# STREAM's CUDA kernels: what they touch, and their launches on the mock of NVIDIA's driver.
source tests/e2e/lib.sh
needs_vendor_code

# Without useful_bytes the tracer counts them. A thread takes four floats, so the last is left with three.
cp -r kernels/stream/cuda "$scratch"
sed -i /^useful_bytes/d "$scratch"/cuda/*.ini
"$memwall" predict "$scratch"/cuda/{copy,mul,add,triad,dot,nstream}.ini --set T=float --set n=4099 --exact -p h100 -f csv >"$scratch/rows.csv"
counted=$("$memwall" query --bare "select printf('%d', useful_bytes / 4) from rows" "$scratch/rows.csv" | xargs)
[ "$counted" = "8198 8198 12297 12297 8200 16396" ] || fail "the kernels moved these floats: $counted"

# Only CUDA reaches the mock, so it needs no --cuda. It computes nothing, and the verification must notice.
export MOCK_CUDA_LOG=$scratch/launches
expect_failure 1 "Validation failed on a[]" "$memwall" stream --device mock -s 4099 -n 2 --host-clock --csv
expect_text "$scratch/stderr" "Using CUDA device Mock H100"
launched=$(grep -Eo 'copy|mul|add|triad|dot_product' "$MOCK_CUDA_LOG" | xargs)
[ "$launched" = "copy mul add triad dot_product copy mul add triad dot_product" ] || fail "wrong launches: $launched"
