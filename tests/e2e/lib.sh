# shellcheck shell=bash
# Sourced by each end-to-end test, whose first argument is the program. Gives $memwall and an empty $scratch.
set -euo pipefail

# shellcheck disable=SC2034  # for the tests
memwall=$(realpath "$1")
export MEMWALL_CACHE=${MEMWALL_CACHE:-$(dirname "$memwall")/cache} # also when run by hand
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# expect_text FILE TEXT
expect_text() {
    grep -qF -- "$2" "$1" || fail "no '$2' in $1: $(head -c 4000 "$1")"
}

# expect_failure STATUS TEXT COMMAND...: the command exits with STATUS and says TEXT on stderr.
expect_failure() {
    local wanted=$1 text=$2 status=0
    shift 2
    "$@" >"$scratch/stdout" 2>"$scratch/stderr" || status=$?
    [ "$status" = "$wanted" ] || fail "status $status, not $wanted, from: $* ($(cat "$scratch/stderr"))"
    expect_text "$scratch/stderr" "$text"
}

# Skips the test in a build that cannot run kernels on the model.
needs_tracer() {
    "$memwall" trace size-copy --set bytes=4096 --groups 1 >/dev/null 2>"$scratch/stderr" && return
    expect_text "$scratch/stderr" 'built without LLVM'
    exit 77
}

# Skips the test unless all of NVIDIA's tools are at hand.
needs_vendor_code() {
    needs_tracer
    "$memwall" explain size-copy --set bytes=4096 --profile h100 >"$scratch/stdout"
    grep -qF "The code is the vendor's" "$scratch/stdout" && return
    tr '\n' ' ' <"$scratch/stdout" | grep -qF "cannot find NVIDIA's" || fail "no vendor's code: $(cat "$scratch/stdout")"
    exit 77
}

# expect_value SQL WANTED FILE: over the table `rows`.
expect_value() {
    local found
    found=$("$memwall" query --bare "$1" "rows=$3")
    [ "$found" = "$2" ] || fail "'$found', not '$2', from: $1 ($(head -c 2000 "$3"))"
}
