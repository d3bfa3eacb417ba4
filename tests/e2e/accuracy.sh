#!/usr/bin/env bash
# The model's error on one set of recorded times meets its targets, and is no worse than experiments/results/accuracy.csv.
# usage: accuracy.sh MEMWALL PROFILE SET vendor|estimated
source tests/e2e/lib.sh
if [ "$4" = vendor ]; then
    needs_vendor_code
else
    needs_tracer
    export MEMWALL_CUDA=none
fi

experiments/accuracy.sh "$memwall" "$scratch/out" "$2" "$3" >"$scratch/now.csv" 2>"$scratch/said" ||
    fail "$(tail "$scratch/said")"
cat "$scratch/now.csv"

# The slack is for other versions of LLVM, which compile a few kernels differently.
awk -F, -v slack=0.004 -v code="$4" '
    function require(holds, what) { if (!holds) { print $1 " " $2 ": " what; failed = 1 } }
    $1 == "profile" { next }
    NR == FNR && $10 != code { next }
    NR == FNR { points[$1, $2] = $3; error[$1, $2] = $4; covered[$1, $2] = $11; next }
    {
        sets++
        require($10 == code, "the code is " $10)
        require($3 == points[$1, $2], $3 " points, not " points[$1, $2])
        require($4 <= error[$1, $2] + slack, "the mean error grew from " error[$1, $2] " to " $4)
        require($11 >= covered[$1, $2] - 0.06, "the share inside the intervals fell from " covered[$1, $2] " to " $11)
        if ($2 == "hard")
            require($4 <= 0.1 + slack && $5 >= 0.88 && $7 <= 0.6, "the mean, the share within 20% or the worst point slipped")
        else if ($2 == "cuda" || $2 == "triton")
            require(code != "vendor" || $4 <= 0.12, "the mean error is over 12%")
        else
            require($5 >= ($2 == "patterns" ? 0.9 : 0.8), "only " $5 " of the points are within 20%")
    }
    END { exit failed || sets != 1 }' experiments/results/accuracy.csv "$scratch/now.csv" || fail "the model got worse"
