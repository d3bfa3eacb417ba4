#!/bin/bash
# Reads Nsight Compute's counters for each point of each case, and writes CSV. See docs/measuring.md.
set -euo pipefail

usage() {
    echo "usage: $0 [--build DIR] [--metrics A,B] [--only-metrics A,B] [--raw FILE]" \
        "(CASE [--set NAME=VALUES]...)..." >&2
    exit 2
}

here=$(dirname "$(realpath "$0")")
build=$here/../../build
metrics=gpu__time_duration.sum,dram__bytes_read.sum,dram__bytes_write.sum
metrics+=,lts__t_sectors.sum,lts__t_sectors_lookup_hit.sum,lts__t_sectors_lookup_miss.sum
for operation in ld st red atom; do
    metrics+=,l1tex__t_requests_pipe_lsu_mem_global_op_$operation.sum
    metrics+=,l1tex__t_sectors_pipe_lsu_mem_global_op_$operation.sum
done
extra=
raw=
while [[ ${1-} == -* ]]; do
    [ $# -ge 2 ] || usage
    case $1 in
    --build) build=$2 ;;
    --metrics) extra+=,$2 ;;
    --only-metrics) metrics=gpu__time_duration.sum extra+=,$2 ;;
    --raw) raw=$2 ;;
    *) usage ;;
    esac
    shift 2
done
[ $# -gt 0 ] || usage

command -v ncu >/dev/null || { echo "$0 needs ncu, from NVIDIA's CUDA toolkit" >&2; exit 1; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
raw=${raw:-$work/ncu.csv}
: >"$raw"

# profile CASE [--set NAME=VALUES]...: adds to the points and to the raw CSV, which keeps its first header.
profile() {
    # Replaying the kernel alone would save and restore memory between passes, and so disturb the caches. Replaying
    # the program gives each pass its own warm-up.
    if ! ncu --cache-control none --clock-control none --replay-mode application --profile-from-start off \
        --metrics "$metrics$extra" --csv --page raw --print-units base --log-file "$work/log" \
        "$build/memwall" launch --format csv --output "$work/launched" "$@" >&2; then
        cat "$work/log" >&2
        exit 1
    fi
    tail -n +2 "$work/launched" >>"$work/points"
    if [ -s "$raw" ]; then sed '/^"ID",/,+1d' "$work/log"; else cat "$work/log"; fi >"$work/rows"
    cat "$work/rows" >>"$raw"
}

while [ $# -gt 0 ]; do
    words=1
    while [ "${*:words+1:1}" = --set ]; do words=$((words + 2)); done
    [ $# -ge $words ] || usage
    profile "${@:1:words}"
    shift $words
done
"$here/table.sh" "$build/memwall" "$work/points" "$raw" "${extra#,}"
