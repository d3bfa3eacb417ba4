#!/usr/bin/env bash
# NVIDIA reads a `constant` argument as global memory. That changes the time, but not the useful bytes.
# shellcheck source=tests/e2e/lib.sh
source tests/e2e/lib.sh
needs_vendor_code

point=(hard/const-lut --set variant=in_constant --set n=1024 --profile h100)
"$memwall" trace "${point[@]}" -o "$scratch/saved.mwt" 2>/dev/null
"$memwall" predict "${point[@]}" --format csv >"$scratch/vendor.csv"
"$memwall" predict "$scratch/saved.mwt" --profile h100 --format csv >"$scratch/saved.csv"
MEMWALL_CUDA=none "$memwall" predict "${point[@]}" --format csv >"$scratch/estimated.csv"
for way in vendor saved estimated; do
    expect_text "$scratch/$way.csv" ",$((1024 * (8 + 1) * 4)),"
done
expect_text "$scratch/saved.csv" ,vendor,
