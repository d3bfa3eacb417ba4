#!/usr/bin/env bash
# Runs each launch of launches.csv on an NVIDIA GPU, and saves the buffers that it changed. It also saves the PTX of
# each .cu file, so that trace.kernel.outputs needs no nvcc. Run it in the project's root.
# usage: tests/data/outputs/record.sh build/tests/record_outputs
set -euo pipefail

recorder=${1:?needs the program record_outputs} here=tests/data/outputs
tail -n +2 $here/launches.csv | while IFS=, read -r name params _; do
    read -ra settings <<<"$params"
    rm -f "$here/$name".*
    "$recorder" "$here/$(dirname "$name")" "kernels/$name.ini" "${settings[@]}"
    if [ -f "kernels/$name.cu" ]; then
        nvcc -ptx -arch=sm_90 -o "$here/$name.ptx" "kernels/$name.cu"
        sed -i -E 's|//.*||; s/\s+/ /g; s/^ | $//g; /^$/d' "$here/$name.ptx"
    fi
done
