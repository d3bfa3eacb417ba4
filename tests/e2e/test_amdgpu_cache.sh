#!/bin/bash
# AMD's code is reused for the same processor and the same libclc.
# shellcheck source=tests/e2e/cache.sh
source tests/e2e/cache.sh
needs_tracer
[ -r "${MEMWALL_LIBCLC:-/usr/lib/clc/amdgcn--amdhsa.bc}" ] || exit 77

copy=(predict size-copy --set bytes=4096)
for profile in mi210 rx6900xt; do
    expect_cold_then_hot "${copy[@]}" -p $profile
    expect_text "$scratch/said" vendor
done
MEMWALL_LIBCLC=none expect_cold_then_hot "${copy[@]}" -p mi210
expect_text "$scratch/said" estimated
