#!/usr/bin/env bash
# The FPGA study runs, and its page gives the figures that it prints.
source tests/e2e/lib.sh

study=experiments/studies/fpga-ports
MEMWALL=$memwall $study/run.sh "$scratch/out" >"$scratch/said"
for chart in changes ports width; do
    [ -s "$scratch/out/$chart-chart.png" ] || fail "no $chart chart"
done
expect_text "$scratch/out/reported.txt" "sums is empty: kernel fetch waits for load in["
while read -r figure; do
    expect_text $study/README.md "| $figure"
done < <(awk -F, 'NR > 1 { printf "%.1f\n", $3 }' "$scratch/out/changes.csv")
expect_text "$scratch/out/rival.txt" "sums is empty: kernel fetch runs at its own pace"

# symptom LABEL DECIMALS SQL: the page's row has that figure of both designs.
symptom() {
    local design row="| $1 |"
    for design in reported rival; do
        row+=" $(printf '%.*f' "$2" "$("$memwall" query --bare "select $3" "rows=$scratch/out/$design.csv")") |"
    done
    expect_text $study/README.md "$row"
}
symptom "reads, GB/s | 12" 1 "sum(gbps) from rows where kind = 'load'"
symptom "writes, MB/s | a few hundred" 0 "1000 * gbps from rows where kind = 'store'"
symptom "stall at the channel's reading end, % | 50" 0 "stall_percent from rows where kind = 'channel read'"
