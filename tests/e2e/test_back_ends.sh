#!/usr/bin/env bash
# OpenCL is loaded only to measure, so everything else works on a machine whose loader is missing or broken.
source tests/e2e/lib.sh

if ldd "$memwall" | grep -E 'LLVM|OpenCL'; then fail "the program links what it should load"; fi

echo "not a library" >"$scratch/libOpenCL.so.1"
export LD_LIBRARY_PATH=$scratch${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
"$memwall" predict tests/data/traces/strided.csv --profile h100 >"$scratch/rows"
expect_text "$scratch/rows" strided
expect_failure 0 "apt-get install ocl-icd-" "$memwall" devices
expect_failure 1 "apt-get install ocl-icd-" "$memwall" measure size-copy --set bytes=4096
