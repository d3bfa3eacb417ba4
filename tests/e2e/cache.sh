# shellcheck shell=bash
# For the tests of the cache: an empty one, and a look at what a command had to start.
# shellcheck source=tests/e2e/lib.sh
source tests/e2e/lib.sh
export MEMWALL_CACHE=$scratch/cache

# Runs memwall with the cache, and leaves its words in `said`. The loader lists all that any process loads.
cached() {
    rm -f "$scratch"/loaded.*
    LD_DEBUG=files LD_DEBUG_OUTPUT=$scratch/loaded "$memwall" "$@" >"$scratch/said" 2>&1 || fail "$(cat "$scratch/said")"
    sed -i '/^\[[0-9]* s\]/d' "$scratch/said" # progress
}

was_hot() {
    local logs=("$scratch"/loaded.*)
    [ ${#logs[@]} = 1 ] && ! grep -q 'libLLVM\|libnvvm\|libnvrtc' "${logs[@]}"
}

# The command compiles, and then says the same without compiling.
expect_cold_then_hot() {
    cached "$@"
    ! was_hot || fail "nothing was compiled for: $*"
    mv "$scratch/said" "$scratch/said-cold"
    cached "$@"
    was_hot || fail "compiled again for: $*"
    cmp "$scratch/said-cold" "$scratch/said"
}

# expect_sectors WANTED ARGUMENT...: the sectors in a request, cold and hot.
expect_sectors() {
    expect_cold_then_hot predict "${@:2}" --format csv
    grep -v '^memwall: ' "$scratch/said" >"$scratch/row.csv"
    expect_value 'SELECT cast(sectors_per_request AS int) FROM rows' "$1" "$scratch/row.csv"
}
