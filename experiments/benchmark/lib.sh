# shellcheck shell=bash
# What the benchmarks by the clock share. Each takes the program as its first argument, starts with an empty cache of
# compiled kernels, and prints CSV: figure,value,unit,target. They need GNU time.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C

case ${1:-} in
-h | --help) sed -n '2,/^# shellcheck/{/^# shellcheck/!s/^# //p}' "$0" && exit 0 ;;
'') grep -o -m 1 'usage: .*' "$0" >&2 && exit 2 ;;
esac
memwall=$1
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export MEMWALL_CACHE=$scratch/cache

die() {
    echo "$(basename "$0"): $*" >&2
    exit 1
}

step=${STEP:-1} divisor=${DIVISOR:-1}
[[ $step =~ ^[1-9][0-9]*$ ]] || die "STEP must be a whole number above 0"
if ! [[ $divisor =~ ^[1-9][0-9]{0,4}$ ]] || ((16384 % divisor != 0)); then
    die "DIVISOR must be a power of two, at most 16384"
fi

# clock KIND POINT COMMAND...: adds a row to the table `runs`, and leaves what it printed in $scratch/{output,messages}.
echo kind,point,microseconds,kib >"$scratch/runs.csv"
clock() {
    local began=${EPOCHREALTIME/./}
    command time -o "$scratch/kib" -f %M "${@:3}" </dev/null >"$scratch/output" 2>"$scratch/messages" ||
        die "'${*:3}' failed: $(head -n 20 "$scratch/messages")"
    echo "$1,\"${2//\"/\"\"}\",$((${EPOCHREALTIME/./} - began)),$(<"$scratch/kib")" >>"$scratch/runs.csv"
}

# clock_point KIND POINT PROGRAM COMMAND [OPTION...]: a point is a case, a tab, and its NAME=VALUE words.
clock_point() {
    local settings
    read -ra settings <<<"${2#*$'\t'}"
    clock "$@" "${2%%$'\t'*}" "${settings[@]/#/--set=}" --profile h100
}

# points_of CSV...: the point of each row.
points_of() {
    "$memwall" query --bare 'select "case", params from points' "${@/#/points=}"
}

# every N: those lines of the input, from the first.
every() {
    sed -n "1~$1p"
}

# The patterns and the validation suite.
suite_points() {
    points_of "$root/experiments/results/h100/reference.csv"
    points_of "$root/experiments/results/h100/validation.csv" | sed 's|^|validation/|'
}

# figure NAME FORMAT UNIT TARGET SELECT: one row of the output.
figure() {
    "$memwall" query --bare "with runs as (select *, microseconds / 1e6 as seconds from raw)
        select printf('$1,$2,$3,$4', ($5))" "raw=$scratch/runs.csv"
}

# median KIND: as SQL.
median() {
    echo "(select median(seconds) from runs where kind = '$1')"
}

echo figure,value,unit,target
