#!/usr/bin/env bash
# The advice against an H100's recorded times: the first fix for each hard case, the gains of pairs for the other
# issues, and silence on tuned kernels.
# shellcheck source=tests/e2e/lib.sh
source tests/e2e/lib.sh
needs_vendor_code
fixes=$scratch/fixes.csv

experiments/first-fixes.sh "$memwall" >"$scratch/first" 2>/dev/null
awk -F'|' 'NR > 2 { rows++; bad += $3 != $4 || $7 + 0 > 30 || $7 + 0 < -30 } END { exit !(rows == 11 && !bad) }' "$scratch/first" ||
    fail "$(cat "$scratch/first")"

experiments/fixes.sh "$memwall" h100 experiments/results/h100/fixes.csv vorticity blend ensemble lens-blur circuit retrieval \
    gated parity thermocouple bit-errors frame-difference equaliser log-loss strain >"$scratch/pairs" 2>/dev/null
expect_text "$scratch/pairs" '14 of the 14 '

# The model is a quarter or more out on these kernels' own times, so only their advice is checked.
for expected in 'ledger:retries' 'shop-totals:hot rows' 'long-rows:uneven rows'; do
    "$memwall" explain "fixes/${expected%:*}-before" -p h100 --fixes -f csv >"$fixes" 2>/dev/null
    expect_value "select fault from rows where rowid = 1 and gain > 3 and example != ''" "${expected#*:}" "$fixes"
done

for kernel in kernels/tuned/*.ini; do
    "$memwall" explain "$kernel" -p h100 >"$scratch/out" 2>/dev/null
    grep -qE '^  Nothing' "$scratch/out" || fail "$kernel: $(cat "$scratch/out")"
done
