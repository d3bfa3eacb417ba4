#!/usr/bin/env bash
# The tutorial's commands run as they are printed, and find what its text says.
source tests/e2e/lib.sh
needs_tracer
/usr/bin/python3 -c 'import pyopencl' 2>/dev/null || exit 77

experiments/tutorial.sh "$memwall" "$scratch" >"$scratch/said" 2>&1 || fail "$(tail "$scratch/said")"
for words in '10 launches took' 'Limited by DRAM bandwidth' '32.0 (4.0)' 'Pack the elements of particles' 'times faster.' '12 of 12 within 20%'; do
    expect_text "$scratch/said" "$words"
done
expect_text "$scratch/out/tutorial/gain.csv" "array, measured"
[ -s "$scratch/out/tutorial/gain.png" ] || fail "no chart"
