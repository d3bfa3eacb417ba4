#!/usr/bin/env bash
# Each GPU study's main finding.
source tests/e2e/lib.sh

studies=experiments/studies

# gbps ARGUMENT...: of one point.
gbps() {
    "$memwall" predict "$@" --format csv | awk -F, 'NR == 2 { print $5 }'
}

# holds CLAIM CONDITION
holds() {
    awk "BEGIN { exit !($2) }" || fail "$1: not $2"
}

gather=(double-gather -p rx5700xt --set items=704000)
real=$(gbps "${gather[@]}")
holds "the double gather gets about 20 GB/s" "$real >= 15 && $real <= 25"
holds "wasted bytes bind it" "$(gbps "${gather[@]}" --set l1.fetch_bytes=32 --set l2.fetch_bytes=32) > 1.25 * $real"
holds "the access rate does not" "$(gbps "${gather[@]}" --set dram.activate_ns=0 --set dram.row_cycle_ns=0) < 1.05 * $real"

copy=("$studies/vector-types/copy.ini" -p h100)
float4=$(gbps "${copy[@]}" --set T=float4)
holds "float4 beats float" "$float4 > 1.1 * $(gbps "${copy[@]}" --set T=float)"
holds "float16 is too wide" "$float4 > 1.1 * $(gbps "${copy[@]}" --set T=float16)"
arithmetic=("$studies/vector-types/arithmetic.ini" -p h100)
ratio="$(gbps "${arithmetic[@]}" --set T=float4) / $(gbps "${arithmetic[@]}" --set T=float)"
holds "width does nothing for arithmetic" "$ratio > 0.95 && $ratio < 1.05"
cool=("$studies/vector-types/particles.ini" -p mi210 --set work=cool)
holds "one field is faster from its own array" \
    "$(gbps "${cool[@]}" --set layout=arrays) > 3 * $(gbps "${cool[@]}" --set layout=structs)"

for size in 33554432 230686720 2048000000; do
    "$memwall" stream --profile mi210 -s $size --csv
done >"$scratch/stream.csv" 2>/dev/null
holds "all 15 BabelStream figures are within 10%" "15 == $(awk -F, '
    NR == FNR { reported[$1, $2] = 1000 * $4; next }
    ($1, $3) in reported { ratio = $5 / reported[$1, $3]; good += ratio > 0.9 && ratio < 1.1 }
    END { print good }' $studies/babelstream/reported.csv "$scratch/stream.csv")"

# This study also stands for the script that they share.
MEMWALL=$memwall $studies/one-address/run.sh -o "$scratch/out" >/dev/null 2>"$scratch/said" || fail "$(cat "$scratch/said")"
figure() {
    awk -F, -v point="$1" 'index($0, point " predicted,") == 1 { print $4 }' "$scratch/out/points.csv"
}
holds "equal keys are slower without caches" \
    "$(figure search-constant,n=1048576,8800gtx) < 0.9 * $(figure search-per-warp,n=1048576,8800gtx)"
holds "and faster with them" "$(figure search-constant,n=1048576,h100) > $(figure search-per-warp,n=1048576,h100)"
holds "whichever key it is" \
    "$(awk -F, 'NR == 2 { print $2 }' "$scratch/out/keys.csv") > $(awk -F, '/each 32/ { print $3 }' "$scratch/out/search.csv")"
holds "the model puts sorted keys ahead of equal ones, as the page admits" \
    "$(figure search-sorted,n=1048576,8800gtx) > $(figure search-constant,n=1048576,8800gtx)"
holds "a transpose camps" \
    "$(figure "camping,order=rows n=6144,8800gtx") < 0.6 * $(figure "camping,order=rows n=6080,8800gtx")"
expect_text "$scratch/out/README.md" "| all equal | 19 | "
[ -s "$scratch/out/channels.png" ] || fail "no chart of the channels"
expect_failure 2 "goes alone" $studies/one-address/run.sh --update --measure
