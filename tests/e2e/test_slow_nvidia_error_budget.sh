#!/usr/bin/env bash
# The budget's parts make up its total, and only an OpenCL kernel has estimated code.
source tests/e2e/lib.sh
needs_vendor_code

experiments/error-budget.sh "$memwall" "$scratch/out" 2 >"$scratch/budget.csv" 2>"$scratch/said" || fail "$(tail "$scratch/said")"
found=$("$memwall" query --bare "
    select printf('%d %d', count(*), count(compiler)) from budget
    where abs((1 + sampling) * (1 + timing) - 1 - total) < 0.001" "$scratch/budget.csv")
[ "$found" = "2 1" ] || fail "$(cat "$scratch/budget.csv")"
