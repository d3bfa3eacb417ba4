#!/usr/bin/env bash
# With no GPU, a sample of the project's OpenCL kernels get the SASS that was recorded for NVIDIA's driver.
# shellcheck source=tests/e2e/lib.sh
source tests/e2e/lib.sh
needs_vendor_code

experiments/driver-code/compare.sh "$(dirname "$memwall")" 7 >"$scratch/table"
awk -F'|' '$2 ~ /project/ { passed = $3 >= 40 && $7 >= 0.95 * $3 } END { exit !passed }' "$scratch/table" ||
    fail "under 95% match: $(cat "$scratch/table")"
