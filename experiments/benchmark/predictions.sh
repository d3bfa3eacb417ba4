#!/usr/bin/env bash
# How long predictions take, and how that grows. Prints CSV: figure,value,unit. Needs GNU time, and two idle cores.
# usage: experiments/benchmark/predictions.sh MEMWALL [STEP]    STEP times only one point in that many
set -euo pipefail
export LC_ALL=C

memwall=${1:?usage: experiments/benchmark/predictions.sh MEMWALL [STEP]}
step=${2:-1}
experiments=$(dirname "$0")/..
# shellcheck source=experiments/csv.sh
source "$experiments/csv.sh"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# cost ARGUMENT...: the seconds on the clock and the KiB that one `predict` takes, from a cold start.
cost() {
    env time -o "$scratch/cost" -f '%e %M' "$memwall" predict "$@" --profile h100 --format csv >"$scratch/rows"
    cat "$scratch/cost"
}

# least_cost ARGUMENT...: of three runs.
least_cost() {
    for _ in 1 2 3; do cost "$@"; done | sort -n | sed -n 1p
}

time_each_point() {
    {
        columns "$experiments/results/h100/reference.csv" case params
        columns "$experiments/results/h100/validation.csv" case params | sed 's|^|validation/|'
    } | awk -v step="$step" 'NR % step == 0' | while IFS=, read -r name params; do
        read -ra settings <<<"$params"
        cost "$name" "${settings[@]/#/--set=}"
    done | sort -n | awk '
        { seconds[NR] = $1; if ($2 > memory) memory = $2 }
        END {
            printf "sampled: points,%d,\nsampled: median,%.2f,s\n", NR, seconds[int((NR + 1) / 2)]
            printf "sampled: worst,%.2f,s\nsampled: most memory,%.0f,MiB\n", seconds[NR], memory / 1024
        }'
}

# grow LABEL PARAMETER VALUE ARGUMENT...: the cost at ten times that value, over the cost at it.
grow() {
    local small large
    small=$(least_cost "${@:4}" --set "$2=$3")
    large=$(least_cost "${@:4}" --set "$2=10 * $3")
    awk -v label="$1" '{
        printf "%s at ten times: time,%.2f,times\n%s at ten times: memory,%.2f,times\n", label, $3 / $1, label, $4 / $2
    }' <<<"$small $large"
}

# The runs alternate, so that a slow spell of the machine meets both kinds.
compare_cores() {
    local one two
    for _ in 1 2 3 4 5; do
        one=$(cost stride-read --jobs 1)
        mv "$scratch/rows" "$scratch/rows-of-one"
        two=$(cost stride-read --jobs 2)
        cmp "$scratch/rows" "$scratch/rows-of-one" >&2
        awk '{ print $1 / $3 }' <<<"$one $two"
    done | sort -n | awk 'NR == 3 { printf "stride-read on two cores with identical output: speed-up,%.2f,times\n", $1 }'
}

echo figure,value,unit
time_each_point
grow "sampled size-copy" bytes 1Gi size-copy
grow "sampled footprint-gather" items 4Mi footprint-gather --set bytes=1Gi
grow "sampled double-gather" items 204800 double-gather
grow "exact width-triad" n 16Mi width-triad --set T=float --exact
compare_cores
