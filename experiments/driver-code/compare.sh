#!/usr/bin/env bash
# Compiles OpenCL kernels with no GPU, and prints for each set how many have the SASS that was recorded for the driver.
# Run it in the project's root. BUILD must hold the tests. It takes two minutes, or 1/EVERY of that.
# usage: experiments/driver-code/compare.sh BUILD [EVERY]    EVERY: take only one kernel in so many
set -euo pipefail

build=${1:?usage: $0 BUILD [EVERY]} every=${2:-1}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

experiments/driver-code/list.sh "$build" "$work"
sed -i -n "1p; 2~${every}p" "$work/index.csv"
"$build/tests/describe_kernels" "$work" own >"$work/own.csv"
"$build/memwall" query --format markdown "
    with pairs as (
        select \"set\", driver.rowid as place, own.widths is driver.widths as widths,
            own.in_flight is driver.in_flight as in_flight, own.spill_bytes is driver.spill_bytes as spills
        from own join driver using (\"set\", path, entry) where own.options is driver.options)
    select \"set\", count(*) as kernels, sum(widths) as \"same widths\", sum(in_flight) as \"same loads in flight\",
        sum(spills) as \"same spills\", sum(widths and in_flight and spills) as \"all three\"
    from pairs group by 1 order by min(place)" own="$work/own.csv" driver=experiments/results/h100/driver-code.csv
