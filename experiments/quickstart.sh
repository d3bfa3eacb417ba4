#!/usr/bin/env bash
# Builds memwall, explains a CUDA kernel and the double gather, and charts predicted against observed bandwidth.
# usage: experiments/quickstart.sh [OUTPUT_FOLDER]    (default: out/quickstart)
# With MEMWALL set to a program, it uses that one, and installs and builds nothing.
set -euo pipefail

case ${1:-} in -*) sed -n '2,4s/^# //p' "$0" && exit 0 ;; esac
root=$(cd "$(dirname "$0")/.." && pwd)
out=${1:-$root/out/quickstart}
memwall=${MEMWALL:-$root/build/memwall}

readonly gib=$((1 << 30))
patterns=(width-copy run-gather banks)
readonly large_patterns=(stride-read footprint-gather double-gather) # with buffers of up to 16 GiB
options=()

step() {
    printf '\n== %s\n' "$*"
}

# The index, memory, largest buffer and built-in profile of the first GPU that runs the patterns, if any does.
first_gpu() {
    "$memwall" devices --format csv 2>/dev/null | "$memwall" query --bare "
        select \"index\", memory_bytes, max_buffer_bytes, profile from devices
        where type = 'gpu' and opencl = 'yes' limit 1" \
        devices=- 2>/dev/null || true
}

# size_for MEMORY_BYTES MAX_BUFFER_BYTES: a smaller card gets fewer patterns, on buffers that it can hold.
size_for() {
    if (($2 >= 16 * gib && $1 >= 20 * gib)); then
        patterns+=("${large_patterns[@]}")
        return
    fi
    local bytes=$gib
    while ((bytes > $2 || 5 * bytes > $1)); do bytes=$((bytes / 2)); done
    echo "To fit this card, each buffer is $((bytes >> 20)) MiB."
    options+=(--set "bytes=$bytes" --set "n=$bytes / sizeof(\${T})")
}

# use_gpu INDEX MEMORY_BYTES MAX_BUFFER_BYTES [PROFILE]
use_gpu() {
    local profile=${4:-$out/gpu.ini}
    if [ -z "${4:-}" ] && [ ! -f "$profile" ]; then
        step "No built-in profile fits this GPU, so calibrating one (a few minutes)"
        "$memwall" calibrate --device "$1" -o "$profile"
    fi
    step "Predicting with the profile $profile, and measuring GPU $1"
    size_for "$2" "$3"
    options+=(--device "$1" --profile "$profile")
    observed="measured on this machine's GPU"
}

use_recording() {
    step "OpenCL found no GPU, so predicting for an H100, against times recorded on one"
    echo "If there is a GPU, install its vendor's OpenCL driver; 'memwall devices' should then list it."
    patterns+=("${large_patterns[@]}")
    options+=(--profile h100 --observed "$root/experiments/results/h100/reference.csv")
    observed="recorded on an H100, not measured on this machine"
}

if [ -z "${MEMWALL:-}" ]; then
    step "Building"
    "$root/scripts/install-dependencies.sh"
    "$root/scripts/build.sh" "$root/build"
fi

step "What slows the CUDA kernel in examples/cuda/transpose.cu on an H100?"
"$memwall" explain "$root/examples/cuda/transpose-ptx.ini" --profile h100

step "Why does a double gather get a few percent of the peak on an RX 5700 XT?"
"$memwall" explain double-gather --profile rx5700xt --set items=704000

mkdir -p "$out"
read -ra gpu <<<"$(first_gpu)"
if [ ${#gpu[@]} -gt 0 ]; then use_gpu "${gpu[@]}"; else use_recording; fi
"$memwall" run "${patterns[@]}" "${options[@]}" -o "$out"

step "Done: open $out/report.html"
echo "The observed times were $observed."
