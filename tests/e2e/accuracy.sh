#!/usr/bin/env bash
# The model's error on one set of recorded times meets its targets, and is no worse than experiments/results/accuracy.csv.
# usage: accuracy.sh MEMWALL PROFILE SET
source tests/e2e/lib.sh
needs_tracer
if [[ $3 == cuda* ]] && ! "$memwall" trace cuda/jacobi-3d --set n=8 >/dev/null 2>"$scratch/said"; then
    expect_text "$scratch/said" "cannot find NVIDIA's"
    exit 77
fi

experiments/accuracy.sh "$memwall" "$scratch/out" "$2" "$3" >"$scratch/now.csv" 2>"$scratch/said" ||
    fail "$(tail "$scratch/said")"
cat "$scratch/now.csv"

# The slack is for other versions of LLVM, which compile a few kernels differently.
awk -F, -v slack=0.004 '
    function require(holds, what) { if (!holds) { print $1 " " $2 ": " what; failed = 1 } }
    $1 == "profile" { next }
    NR == FNR { points[$1, $2] = $3; error[$1, $2] = $4; next }
    {
        sets++
        require($3 == points[$1, $2], $3 " points, not " points[$1, $2])
        require($4 <= error[$1, $2] + slack, "the mean error grew from " error[$1, $2] " to " $4)
        require($5 >= ($2 == "patterns" ? 0.9 : 0.8), "only " $5 " of the points are within 20%")
    }
    END { exit failed || sets != 1 }' experiments/results/accuracy.csv "$scratch/now.csv" || fail "the model got worse"
