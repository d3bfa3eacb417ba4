#!/usr/bin/env bash
# The installer's decisions, on a PATH where the package tools are stand-ins that install nothing.
source tests/e2e/lib.sh

installer=$PWD/scripts/install-dependencies.sh
mkdir "$scratch/bin"
for tool in bash env grep; do ln -s "$(command -v $tool)" "$scratch/bin"; done

stand_in() {
    printf '#!%s\n%s\n' "$BASH" "$2" >"$scratch/bin/$1"
    chmod +x "$scratch/bin/$1"
}

# install_with INSTALLED_PACKAGES [OPTIONS]: leaves apt-get's calls in $scratch/calls.
install_with() {
    : >"$scratch/calls"
    INSTALLED=" $1 " CALLS=$scratch/calls PATH=$scratch/bin "$installer" "${@:2}" 2>"$scratch/said"
}

install_with ""
expect_text "$scratch/said" "not Debian or Ubuntu"
expect_text "$scratch/said" libgsl-dev

# shellcheck disable=SC2016  # the stand-ins expand these
{
    stand_in apt-get 'echo "$*" >>"$CALLS"'
    stand_in apt-cache '[[ $2 == *-19* ]] || echo "  Candidate: 1.0"'
    stand_in dpkg-query '[[ $INSTALLED == *" $4 "* ]] && echo installed || echo not-installed'
}
stand_in id 'echo 0'

install_with "cmake"
expect_text "$scratch/calls" "llvm-18-dev clang-18 libclc-18 gnuplot-nox"
if grep -E 'cmake|cunit|pocl' "$scratch/calls"; then fail "it installs more than the quickstart lacks"; fi

install_with "clang-15" --tests
expect_text "$scratch/calls" "llvm-15-dev libclc-15 gnuplot-nox libcunit1-dev"

stand_in llvm-config 'echo 16.0.6'
install_with "llvm-18 llvm-16"
expect_text "$scratch/calls" "llvm-16-dev clang-16"

install_with "$(PATH=$scratch/bin "$installer" --list | xargs)"
[ ! -s "$scratch/calls" ] || fail "it ran apt-get with nothing missing"

stand_in id 'echo 1000'
install_with ""
expect_text "$scratch/said" "Cannot install without root or sudo"
[ ! -s "$scratch/calls" ] || fail "it ran apt-get without root"

# shellcheck disable=SC2016
stand_in sudo 'echo "sudo $*" >>"$CALLS"'
install_with ""
grep -q '^sudo .*apt-get .*install' "$scratch/calls" || fail "it did not use sudo"

# NVIDIA's tools. With --all, whatever this machine has does not count.
for tool in dirname sort; do ln -s "$(command -v $tool)" "$scratch/bin"; done
export XDG_DATA_HOME="$scratch/my data"
own=$XDG_DATA_HOME/memwall/nvidia
installer=$PWD/scripts/install-nvidia-tools.sh
install_with "" --all
expect_text "$scratch/said" "Going on without NVIDIA's tools, since micromamba is not installed"

# shellcheck disable=SC2016
stand_in micromamba 'echo "$*" >>"$CALLS"; exit 1'
install_with "" --all
expect_text "$scratch/calls" "create --yes --quiet --prefix $own --override-channels --channel conda-forge cuda-version=13.0"
expect_text "$scratch/calls" "cuda-cccl cuda-cupti cuda-nvcc-impl cuda-nvcc-tools cuda-nvdisasm cuda-nvrtc cuda-nvvm-impl cuda-nvvm-tools"
expect_text "$scratch/said" "since micromamba failed"

mkdir -p "$own"/{bin,conda-meta,lib,nvvm/{lib64,libdevice}}
touch "$own"/{bin/{nvcc,ptxas},lib/lib{cupti,nvrtc}.so.13,nvvm/{lib64/libnvvm.so.4,libdevice/libdevice.10.bc}}
install_with "" --all
grep -qx 'install .* cuda-version=13.0 cuda-nvdisasm' "$scratch/calls" || fail "not just nvdisasm: $(cat "$scratch/calls")"

mkdir -p "$scratch/toolkit/bin"
touch "$scratch/toolkit/bin/nvdisasm"
CUDA_HOME=$scratch/toolkit install_with ""
[ ! -s "$scratch/calls" ] || fail "it installed a tool that another toolkit has"
