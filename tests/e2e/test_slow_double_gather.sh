#!/usr/bin/env bash
# The question that started the project, answered on one screen.
# shellcheck source=tests/e2e/lib.sh
source tests/e2e/lib.sh
needs_tracer
out=$scratch/out

"$memwall" explain double-gather --profile h100 --set items=704000 >"$out"
awk 'length > 100 || NR > 45 { exit 1 }' "$out" || fail "more than 45 lines of 100 columns: $(cat "$out")"
for words in 'GB/s bus peak' 'that a plain read sustains' 'Limited by DRAM' 'DRAM efficiency' 'fetched but unused' \
    'cache hits' 'latency and launch' '7 | const ulong near = links[k];' 'Private chunks, line 7' \
    'Scattered accesses to links and values'; do
    expect_text "$out" "$words"
done
# Each work-item reads links[k] in order, but a warp's lanes are a whole chunk apart.
grep -qE 'load links\[k\] +32.0 \(8.0\) .* uncoalesced$' "$out" || fail "the first load is not uncoalesced: $(cat "$out")"

"$memwall" explain stream/triad --profile h100 >"$out"
expect_text "$out" "already at the hardware's limit"
