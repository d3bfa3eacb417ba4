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
headers=$here/../../measure/counters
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

for tool in ncu nvidia-smi; do
    command -v $tool >/dev/null || { echo "$0 needs $tool, from NVIDIA's driver and CUDA toolkit" >&2; exit 1; }
done
export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}${CUDA_HOME:-/usr/local/cuda}/lib64
architecture=sm_$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader --id=0 | tr -d .)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
raw=${raw:-$work/ncu.csv}

"$build/memwall-cuda" compile "$work" "$architecture" "$headers" "$@" >"$work/points"

# Replaying the kernel alone would save and restore memory between passes, and so disturb the caches. Replaying
# the program gives each pass its own warm-up.
if ! ncu --cache-control none --clock-control none --replay-mode application --profile-from-start off \
    --metrics "$metrics$extra" --csv --page raw --print-units base --log-file "$raw" \
    "$build/memwall-cuda" run "$work" "$architecture" "$headers" "$@" >&2; then
    cat "$raw" >&2
    exit 1
fi
"$here/table.sh" "$build/memwall" "$work/points" "$raw" "${extra#,}"
