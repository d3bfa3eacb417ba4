#!/usr/bin/env bash
# Installs the Debian or Ubuntu packages that memwall needs, if they are missing. Where it cannot install, it
# names them and succeeds, since they may be there by other means: CMake stops if one is really absent.
set -euo pipefail

usage() {
    echo "usage: $0 [--list] [--nvidia] [--tests | --ci]
  --nvidia  also NVIDIA's compilers, from conda-forge, if micromamba is installed
  --tests   also what tests/run.sh needs
  --ci      both, and what the optional tests need: LaTeX, and Slurm, whose packages start system services
  --list    name the system's packages and install nothing"
}

readonly compiler_packages=(gcc libc6-dev cmake ninja-build pkg-config)
readonly library_packages=(libinih-dev libjansson-dev libgsl-dev zlib1g-dev liblzma-dev libarchive-dev
    liblz4-dev libzstd-dev libicu-dev libcsv-dev libxxhash-dev libsqlite3-dev ocl-icd-opencl-dev)
readonly test_packages=(libcunit1-dev pocl-opencl-icd oclgrind liboclgrind-dev g++ shellcheck xz-utils zstd bzip2
    man-db poppler-utils python3-pyopencl clpeak python3-numpy python3-pip python3-setuptools python3-wheel)
readonly ci_packages=(slurmctld slurmd slurm-client munge texlive-latex-base)
readonly llvm_versions=(19 18 17 16 15 14) # those that the tracer supports
readonly lint_version=14                   # other versions format and warn differently

is_installed() {
    dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed >/dev/null
}

is_available() {
    [[ $(LC_ALL=C apt-cache policy "$1" 2>/dev/null) == *"Candidate: "[0-9]* ]]
}

# newest_that TEST PACKAGE: the newest supported version for which PACKAGE-VERSION passes the test.
newest_that() {
    local version
    for version in "${llvm_versions[@]}"; do
        if "$1" "$2-$version"; then echo "$version" && return; fi
    done
    return 1
}

# The tracer reads clang's output with LLVM, so the two must be of one version. That is the one that the build
# would find (the default llvm-config, then the newest), else an installed clang's, else the newest on offer.
llvm_version() {
    local default version
    default=$(llvm-config --version 2>/dev/null || true)
    for version in "${llvm_versions[@]}"; do
        if [ "${default%%.*}" = "$version" ]; then echo "$version" && return; fi
    done
    newest_that is_installed llvm || newest_that is_installed clang || newest_that is_available llvm ||
        echo "${llvm_versions[0]}"
}

wanted_packages() {
    local llvm
    llvm=$(llvm_version)
    printf '%s\n' "${compiler_packages[@]}" "${library_packages[@]}" "llvm-$llvm-dev" "clang-$llvm" "libclc-$llvm"
    # Any flavour of gnuplot will do, and the flavours conflict.
    if $list_only || ! command -v gnuplot >/dev/null; then echo gnuplot-nox; fi
    if $with_nvidia && ! $for_tests; then echo g++; fi # nvcc preprocesses with it
    if $for_ci; then printf '%s\n' "${ci_packages[@]}"; fi
    if $for_tests; then
        printf '%s\n' "${test_packages[@]}"
        if is_installed "clang-tidy-$lint_version" || is_available "clang-tidy-$lint_version" ||
            ! is_available libc6; then
            printf '%s\n' "clang-format-$lint_version" "clang-tidy-$lint_version"
        fi
    fi
}

missing_packages() {
    local package
    for package in $(wanted_packages); do
        is_installed "$package" || echo "$package"
    done
}

apt_get() {
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@"
}

install_missing() {
    local missing
    mapfile -t missing < <(missing_packages)
    [ ${#missing[@]} -gt 0 ] || return 0
    if [ "$(id -u)" != 0 ] && ! { command -v sudo >/dev/null && sudo true; }; then
        echo "Cannot install without root or sudo. Ask for: apt-get install ${missing[*]}" >&2
        return 0
    fi
    # One broken third-party source fails the update, yet the packages are usually still to be had.
    apt_get update || echo "apt-get update failed; trying with the package lists at hand" >&2
    mapfile -t missing < <(missing_packages) # the fresh lists decide the LLVM version
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing ${missing[*]}" >&2
    apt_get install -y --no-install-recommends "${missing[@]}" >/dev/null
}

for_tests=false
for_ci=false
with_nvidia=false
list_only=false
for argument in "$@"; do
    case $argument in
    --tests) for_tests=true ;;
    --ci) for_tests=true for_ci=true with_nvidia=true ;;
    --nvidia) with_nvidia=true ;;
    --list) list_only=true ;;
    -h | --help) usage && exit 0 ;;
    *) usage >&2 && exit 2 ;;
    esac
done

if $list_only; then
    wanted_packages
elif command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; then
    install_missing
else
    mapfile -t packages < <(wanted_packages)
    echo "This is not Debian or Ubuntu, so nothing is installed. memwall needs your system's equivalents of:" >&2
    echo "  ${packages[*]}" >&2
    echo "LLVM and clang may be of any one version from ${llvm_versions[-1]} to ${llvm_versions[0]}." >&2
fi
if $with_nvidia && ! $list_only; then "$(dirname "$0")/install-nvidia-tools.sh"; fi
