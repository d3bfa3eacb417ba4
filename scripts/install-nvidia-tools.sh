#!/usr/bin/env bash
# Installs those of NVIDIA's tools that are missing, from conda-forge, in a folder that memwall searches. It needs
# no root. memwall works without them, so where it cannot install it says so and succeeds.
set -euo pipefail

usage() {
    echo "usage: $0 [--all]
  --all  also those that are installed somewhere else"
}

readonly cuda_version=13.0
readonly folder=${XDG_DATA_HOME:-$HOME/.local/share}/memwall/nvidia

# Where cuda/tools.c looks, apart from that folder. A folder on PATH stands for the toolkit above it.
other_toolkits() {
    local bin bins
    IFS=: read -ra bins <<<"$PATH"
    for bin in "${bins[@]}"; do echo "$bin/.."; done
    printf '%s\n' "${MEMWALL_CUDA:-}" "${CUDA_HOME:-}" /usr/local/cuda "${CONDA_PREFIX:-}"
}

# has PATTERN...: whether a toolkit holds such a file.
has() {
    local toolkit pattern
    for toolkit in "${toolkits[@]}"; do
        for pattern in "$@"; do
            if [ -n "$toolkit" ] && (cd "$toolkit" 2>/dev/null && compgen -G "$pattern" >/dev/null); then return; fi
        done
    done
    return 1
}

missing_packages() {
    has bin/nvcc || printf '%s\n' cuda-nvcc-impl cuda-cccl # with the headers, which NVRTC needs too, and CUB
    has bin/ptxas || echo cuda-nvcc-tools
    has bin/nvdisasm || echo cuda-nvdisasm
    has {lib64,lib,'lib/*-linux-gnu'}/'libnvrtc.so.*' || echo cuda-nvrtc
    has {nvvm/lib64,lib64,lib,'lib/*-linux-gnu'}/'libnvvm.so.*' || echo cuda-nvvm-impl
    has {nvvm,lib/nvidia-cuda-toolkit}/'libdevice/libdevice.*.bc' || echo cuda-nvvm-tools
    has {extras/CUPTI/lib64,lib64,lib,'lib/*-linux-gnu'}/'libcupti.so.*' || echo cuda-cupti
}

case $* in
'') mapfile -t toolkits < <(other_toolkits) ;;
--all) toolkits=() ;;
-h | --help) usage && exit 0 ;;
*) usage >&2 && exit 2 ;;
esac
toolkits+=("$folder")

mapfile -t missing < <(missing_packages | sort -u)
[ ${#missing[@]} -gt 0 ] || exit 0
if ! command -v micromamba >/dev/null; then
    echo "Going on without NVIDIA's tools, since micromamba is not installed. On conda-forge they are: ${missing[*]}" >&2
    exit 0
fi
verb=create
[ ! -d "$folder/conda-meta" ] || verb=install
echo "Installing ${missing[*]} in $folder, under NVIDIA's licence" >&2
micromamba "$verb" --yes --quiet --prefix "$folder" --override-channels --channel conda-forge \
    "cuda-version=$cuda_version" "${missing[@]}" >&2 || echo "Going on without them, since micromamba failed" >&2
