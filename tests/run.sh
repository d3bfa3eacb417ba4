#!/usr/bin/env bash
# Installs what is missing, then builds, lints and tests everything, or only the stages named.
set -euo pipefail
cd "$(dirname "$0")/.."

usage() {
    echo "usage: tests/run.sh [STAGE...]
  quick       format, layers and all but the slow tests; it runs only when named
  build       build/memwall and the tests, with warnings as errors
  format      clang-format
  shellcheck  every script
  ruff        all the Python: its lints and its format
  mypy        the types of the Python outside tests/
  layers      includes run one way
  test        every test; it installs Triton for some, in build-triton/
  must-fail   a failed CUnit assertion fails the run
  minimal     a build without LLVM and OpenCL, in build-minimal/
  sanitize    the tests under ASan and UBSan, in build-asan/, but not e2e.slow*
  tidy        clang-tidy"
}

readonly all_stages=(build format shellcheck ruff mypy layers test must-fail minimal sanitize tidy)
readonly lint_version=14
readonly python_linters=(ruff=0.16.9 mypy=2.3.0)
readonly python_test_packages=(python=3.11 numpy pandas triton=3.6.0 cuda-version=13.0)
cores=$(nproc)

# sources FIND-TESTS: the project's files, separated by NULs, with or without git.
sources() {
    find . \( -path './build*' -o -path ./out -o -path ./.git -o -path ./tests/data \) -prune -o \
        -type f \( "$@" \) -print0
}

run_ctest() {
    (cd "$1" && ctest --parallel "$cores" --output-on-failure --no-tests=error "${@:2}")
}

# Other versions format and warn differently, so they cannot stand in.
has_linter() {
    command -v "$1-$lint_version" >/dev/null && return
    echo "skipped: $1-$lint_version is not installed"
    skipped+=("$1")
    return 1
}

# has_from_conda NAME FOLDER FILE PACKAGE...: installs the packages in the folder, unless it has that file.
has_from_conda() {
    [ -e "$2/$3" ] && return
    if ! command -v micromamba >/dev/null; then
        echo "skipped: micromamba, which installs ${*:4}, is not installed"
        skipped+=("$1")
        return 1
    fi
    micromamba create --yes --quiet --no-pyc --prefix "$PWD/$2" --override-channels --channel conda-forge "${@:4}" ||
        exit 1
}

# Debian has no ruff, and each release of a linter finds other faults.
has_python_linter() {
    has_from_conda "$1" build-python "bin/$1" "${python_linters[@]}"
}

stage_build() {
    scripts/build.sh build -DMEMWALL_TESTS=ON -DMEMWALL_WERROR=ON
}

stage_format() {
    has_linter clang-format || return 0
    sources -name '*.[ch]' | xargs -0 "clang-format-$lint_version" --dry-run --Werror
}

stage_shellcheck() {
    sources -name '*.sh' -o -name '*.bash' -o -path ./.ci/run -o -name prerm |
        xargs -0 shellcheck --external-sources
}

stage_ruff() {
    has_python_linter ruff || return 0
    sources -name '*.py' | xargs -0 -r build-python/bin/ruff check
    sources -name '*.py' | xargs -0 -r build-python/bin/ruff format --diff
}

stage_mypy() {
    has_python_linter mypy || return 0
    sources -name '*.py' ! -path './tests/*' | xargs -0 -r build-python/bin/mypy
}

stage_layers() {
    scripts/check-layers.sh
}

stage_test() {
    stage_build
    # Debian has no Triton. Without this folder, the tests that need it are skipped.
    has_from_conda triton build-triton bin/python3 "${python_test_packages[@]}" || true
    run_ctest build
}

stage_quick() {
    stage_format
    stage_layers
    stage_build
    run_ctest build --exclude-regex '^e2e\.slow|\.pocl$|^measure\.validation$'
}

stage_must-fail() {
    stage_build
    local log
    if log=$(run_ctest build --build-config MustFail --tests-regex '^must_fail$' 2>&1); then
        echo "a failed assertion did not fail the run: $log" >&2
        return 1
    fi
    # It must have failed for that reason, and no other.
    grep -F 'CU_ASSERT_EQUAL(answer,5)' <<<"$log"
}

stage_minimal() {
    scripts/build.sh build-minimal -DMEMWALL_WERROR=ON -DMEMWALL_LLVM=OFF -DMEMWALL_OPENCL=OFF \
        -DCMAKE_BUILD_TYPE=Debug
    build-minimal/memwall predict tests/data/traces/strided.csv --profile h100
    { build-minimal/memwall predict size-copy --profile h100 2>&1 || true; } | grep -F 'built without LLVM'
    build-minimal/memwall devices 2>&1 | grep -F 'built without OpenCL'
}

stage_sanitize() {
    # -O1 builds in half the time of -O3, and the tests run nearly as fast.
    scripts/build.sh build-asan -DMEMWALL_TESTS=ON -DMEMWALL_SANITIZE=ON -DCMAKE_BUILD_TYPE=Sanitize
    # The leak check can misread the thread-local storage of a library that was loaded late, and crash.
    ASAN_OPTIONS=intercept_tls_get_addr=0 run_ctest build-asan --exclude-regex '^e2e\.slow'
}

stage_tidy() {
    has_linter clang-tidy || return 0
    stage_build
    # A third of the analyser's usual budget of paths for a function: the whole costs CI over two minutes more.
    local budget=(-Xclang -analyzer-config -Xclang max-nodes=75000)
    # A process for each file: given several, the analyser loses track of va_start after the first.
    sources -name '*.c' |
        xargs -0 -n 1 -P "$cores" "clang-tidy-$lint_version" -p build --quiet "${budget[@]/#/--extra-arg=}" 2>&1 |
        sed '/^[0-9]* warnings\? generated\.$/d'
}

stages=("$@")
[ $# -gt 0 ] || stages=("${all_stages[@]}")
for stage in "${stages[@]}"; do
    case $stage in -h | --help) usage && exit 0 ;; esac
    declare -F "stage_$stage" >/dev/null || { usage >&2 && exit 2; }
done

scripts/install-dependencies.sh --tests
skipped=()
trap '[ $? = 0 ] || echo "FAILED: tests/run.sh $stage" >&2' EXIT
for stage in "${stages[@]}"; do
    echo "== $stage"
    started=$SECONDS
    "stage_$stage"
    echo "== $stage took $((SECONDS - started)) s"
done
echo "Passed in $SECONDS s${skipped[*]:+, without ${skipped[*]}}"
