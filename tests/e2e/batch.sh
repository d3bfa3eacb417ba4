# shellcheck shell=bash
# Sourced by the tests of run, merge and submit. Moves to $scratch, which holds two small cases and their times.
# shellcheck source=tests/e2e/lib.sh
source tests/e2e/lib.sh

cp tests/data/batch/*.{ini,cl,clh,csv} "$scratch"
cd "$scratch" || exit 1

# A name that a shell, sbatch, gnuplot, LaTeX, HTML or a spreadsheet would like to act on.
# shellcheck disable=SC1003,SC2016,SC2034
awkward='=a_b'\''"`touch ran`$(touch ran)<i>%j&@x\'

need_tracer() {
    "$memwall" predict fill.ini --profile h100 --set bytes=1Ki >/dev/null 2>stderr && return
    grep -q "Install\|install" stderr && exit 77
    fail "$(cat stderr)"
}

# succeed ARGUMENT...: runs memwall, and keeps what it says in stdout and stderr. No point times out.
succeed() {
    local patience=()
    [[ $1 != run && $1 != submit ]] || patience=(--timeout 1e9)
    "$memwall" "$@" "${patience[@]}" >"$scratch/stdout" 2>"$scratch/stderr" || fail "memwall $*: $(cat "$scratch/stderr")"
}

# column_of CSV NAME: the column's cells on one line, with "|" between. No cell before it may hold a comma.
column_of() {
    awk -F, -v name="$2" 'NR == 1 { for (k = 1; k <= NF; k++) if ($k == name) at = k; next }
        { printf "%s%s", (NR > 2 ? "|" : ""), (at ? $at : "absent") }' "$1"
}

# expect_column CSV NAME CELLS
expect_column() {
    [ "$(column_of "$1" "$2")" = "$3" ] || fail "$2 in $1 is '$(column_of "$1" "$2")', not '$3'"
}

# expect_same_results DIR DIR
expect_same_results() {
    local file
    for file in results summary waterfall accesses code sources levels advice fixes; do
        [ -e "$1/$file.csv" ] || [ -e "$2/$file.csv" ] || continue
        diff "$1/$file.csv" "$2/$file.csv" >&2 || fail "$file.csv differs between $1 and $2"
    done
}
