#!/usr/bin/env bash
# The sampler's short cuts: tune's rough samples against full ones, a narrow device against --exact, and one thread against two.
source tests/e2e/lib.sh
needs_tracer
export MEMWALL_CUDA=none

variants=(experiments/benchmark/diffuse.ini -p h100 -f csv --set 'rows=1,2,4' --set 'height=1,2,4' --set 'width=32,64,128')
"$memwall" tune "${variants[@]}" >"$scratch/screened.csv"
"$memwall" tune "${variants[@]}" --thorough >"$scratch/thorough.csv"
expect_value "select count(*) from rows where sample = 'full'" 27 "$scratch/thorough.csv"
expect_value "select count(*) in (4, 8, 12) from rows where sample = 'full'" 1 "$scratch/screened.csv"
expect_value "select min(rank) from rows where sample = 'full'" 1 "$scratch/screened.csv"
wrong=$("$memwall" query --bare "
    select params from screened as a join thorough as b using (params)
    where abs(relative_error(a.seconds, b.seconds)) > iif(a.sample = 'full', 0, 0.08)" "$scratch/screened.csv" "$scratch/thorough.csv")
[ -z "$wrong" ] || fail "screening changed the time of $wrong"

# A table that half fits in the L2, where a scale model would find too few hits.
gather=(predict footprint-gather --set bytes=64Mi --set items=768Ki -p h100 -f csv)
"$memwall" "${gather[@]}" --jobs 1 >"$scratch/sampled.csv"
"$memwall" "${gather[@]}" --jobs 2 | cmp - "$scratch/sampled.csv" || fail "two threads changed the result"
"$memwall" "${gather[@]}" --exact >"$scratch/exact.csv"
[ "$("$memwall" query --bare "
    select a.sampled_share < 0.05 and abs(relative_error(a.seconds, b.seconds)) < 0.03 from sampled as a, exact as b" \
    "$scratch/sampled.csv" "$scratch/exact.csv")" = 1 ] || fail "the gather is not as --exact has it: $(cat "$scratch"/{sampled,exact}.csv)"
