#!/usr/bin/env bash
# Why does an FPGA kernel with eight ports read at 12 GB/s? Writes the tables and charts behind README.md.
# usage: run.sh [OUTPUT_FOLDER [PUBLISHED_FOLDER]]    (default: out/fpga-ports)
# PUBLISHED_FOLDER holds FPGAMemBench's two files, or a folder fpgamembench with them.
set -euo pipefail

case ${1:-} in -*) sed -n '2,4s/^# //p' "$0" && exit 0 ;; esac
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../../.." && pwd)
memwall=${MEMWALL:-$root/build/memwall}
out=${1:-$root/out/fpga-ports}
published=${2:-}
mkdir -p "$out"

# add_row TABLE LABEL_COLUMNS LABELS DESIGN SETTING...: appends the design's totals to $out/TABLE.csv.
add_row() {
    local table=$out/$1.csv totals settings=("${@:5}")
    totals=$("$memwall" fpga "$here/$4.ini" --summary --format csv "${settings[@]/#/--set=}")
    [ -f "$table" ] || echo "$2,$(sed -n '1s/^design,//p' <<<"$totals")" >"$table"
    echo "$3,$(sed -n '2s/^[^,]*,//p' <<<"$totals")" >>"$table"
}

# chart TABLE TITLE OPTION...
chart() {
    "$memwall" plot "$out/$1.csv" --title "$2" "${@:3}"
}

explain_the_report() {
    "$memwall" fpga "$here/reported.ini" | tee "$out/reported.txt"
    "$memwall" fpga "$here/reported.ini" --format csv >"$out/reported.csv"
}

# The same symptoms from another cause: the kernel's own pace.
explain_it_otherwise() {
    local rival=("$here/reported.ini" --set fetch.interval=2 --set in.bank=spread --set out.bank=spread)
    echo "With an interval of 2 and no interleaving:"
    "$memwall" fpga "${rival[@]}" | tee "$out/rival.txt"
    "$memwall" fpga "${rival[@]}" --format csv >"$out/rival.csv"
}

try_changes() {
    add_row changes change unchanged reported
    add_row changes change "deeper channel" reported sums.depth=4096
    add_row changes change "350 MHz clock" reported design.clock_mhz=350
    add_row changes change "no interleaving" reported in.bank=spread out.bank=spread
    add_row changes change "no unused fields" reported in.stride_bytes=12
    add_row changes change "a 64 B port per bank" reported in.count=2 in.width_bytes=64 in.stride_bytes=64 \
        in.bank=spread out.every=16
    chart changes "Predicted effect of each change, Arria 10" --style bar -x change -y read_gbps \
        --x-title "" --y-title "Useful reads (GB/s)"
}

count_ports() {
    local clock placement ports
    for clock in 267 220; do
        for placement in spread interleaved; do
            for ports in 2 4 6 8 10 12 14; do
                add_row ports ports,setup "$ports,$placement at $clock MHz" streams "design.clock_mhz=$clock" \
                    {in,out}.count=$((ports / 2)) {in,out}.bank=$placement
            done
        done
    done
    chart ports "Modelled copy on an Arria 10" -x ports -y peak_percent --series setup \
        --x-title "64-byte ports, half of them writing" --y-title "Share of 34.1 GB/s (%)"
}

vary_width() {
    local alignment width
    for alignment in "aligned=0" "4 B off=4"; do
        for width in 4 8 16 32 64 128; do
            add_row width width_bytes,alignment "$width,${alignment%=*}" streams "in.width_bytes=$width" \
                "in.offset_bytes=${alignment#*=}"
        done
    done
    chart width "Modelled reads by one port, Arria 10" -x width_bytes -y gbps --series alignment --log x \
        --x-title "Width of the port" --y-title "Useful reads (GB/s)"
}

compare_with_published() {
    [ ! -d "$published/fpgamembench" ] || published=$published/fpgamembench
    "$memwall" fpga --published "$published" --summary --format markdown | tee "$out/errors.md"
    "$memwall" fpga --published "$published" --format csv >"$out/published.csv"
    chart published "Arria 10: the model against FPGAMemBench" --style points -x published_gbps -y predicted_gbps \
        --series role --x-title "Published (GB/s)" --y-title "Model (GB/s)"
}

compare_with_a_gpu() {
    echo "The same accesses, predicted on an H100:"
    "$memwall" predict "$here/records.ini" --profile h100 | tee "$out/gpu-predicted.txt"
    if [[ $("$memwall" devices --format csv 2>/dev/null) == *,gpu,* ]]; then
        echo "And measured on this machine's GPU:"
        "$memwall" measure "$here/records.ini" | tee "$out/gpu-measured.txt"
    fi
}

rm -f "$out"/{changes,ports,width}.csv
explain_the_report
explain_it_otherwise
try_changes
count_ports
vary_width
[ -z "$published" ] || compare_with_published
compare_with_a_gpu
echo "Tables and charts are in $out"
